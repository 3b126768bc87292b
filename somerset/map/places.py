"""What the map and its list show to one member of staff."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from django import forms
from django.db.models import F, FloatField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast, Coalesce
from django.http import QueryDict

from casework.accounts.models import User
from casework.cases.models import Case, Site, Stage
from casework.cases.models.case import COMPLAINT, may_open, reads_notes
from casework.searching import has_words
from permits.applications.models import Application, State
from permits.applications.state_machine import BUILDING
from permits.land.models import Layer, Location, features_in_use
from permits.maintenance.models import InventoryLine, concerns, practice_kinds

GROUPS = {"problem": "Complaints and violations", "site": "Sites", "pond": "Ponds"}
URGENT = ("poor", "overdue")  # the concerns that change a pond's mark


class Place(NamedTuple):
    """One mark on the map, and one line of its list."""

    group: str
    id: int  # of a case, or of a pond
    name: str
    address: str
    status: str
    is_urgent: bool
    latitude: float | None
    longitude: float | None


class MapFilterForm(forms.Form):
    """The map's search and filters. One that is not valid is ignored."""

    q = forms.CharField(label="Name, number or address", max_length=200, required=False)
    show = forms.MultipleChoiceField(required=False)
    only = forms.ChoiceField(
        label="Which ponds",
        choices=lambda: [("", "All"), *((name, words) for name, (words, _) in concerns().items())],
        required=False,
    )
    kind = forms.ChoiceField(label="Kind of pond", choices=[("", "Any"), *practice_kinds()], required=False)
    closed = forms.BooleanField(label="Closed cases too", required=False)

    def __init__(self, user: User, asked: QueryDict) -> None:
        groups = GROUPS | {"parcels": "Parcels"}
        if not user.reads_office_notes:
            groups["problem"] = "Violations"
        asked = asked.copy()
        # A form with every box cleared still sends its empty search.
        asked.setlistdefault("show", [] if "only" in asked and "q" in asked else list(groups))
        super().__init__(asked)
        cast(forms.ChoiceField, self.fields["show"]).choices = list(groups.items())
        self.is_valid()
        self.user, self.shown = user, asked.getlist("show")

    def cases(self, group: str) -> QuerySet[Case]:
        """Return the cases of one group that match, and that this user may see there."""
        cases = Case.objects.visible_to(self.user).filter(before_village=True).exclude(state=State.STRUCK)
        cases = cases.matching(self.cleaned_data.get("q", ""))
        if not self.cleaned_data.get("closed"):
            cases = cases.exclude(stage=Stage.CLOSED)
        if group == "problem":
            complaints = Case.objects.filter(reads_notes(self.user, "pk"), kind=COMPLAINT)
            return cases & (complaints | Case.objects.filter(kind="violation"))
        # A renewal stands in for its permit once it is issued.
        renewals = Application.objects.exclude(renews=None)
        return (
            cases.filter(kind="application")
            .exclude(pk__in=renewals.exclude(state__in=BUILDING).values("case"))
            .exclude(pk__in=renewals.filter(state__in=BUILDING).values("renews__case"))
        )

    def ponds(self) -> QuerySet[InventoryLine]:
        asked = self.cleaned_data
        lines = InventoryLine.objects.filter(
            may_open(self.user, "case"), *has_words("search_text", asked.get("q", ""))
        )
        lines = lines.filter(kind=asked["kind"]) if asked.get("kind") else lines
        return lines.filter(concerns()[asked["only"]][1]) if asked.get("only") else lines


def _degrees(name: str) -> Coalesce:
    """Return a case's latitude or longitude: where it was placed, or else its parcel's middle."""
    placed = Location.objects.filter(application__case=OuterRef("pk"))
    numbers = Site.parcels.through.objects.filter(site=OuterRef(OuterRef("site"))).values("parcel__number")
    parcels = features_in_use(Layer.Kind.PARCELS).filter(name__in=numbers)
    return Coalesce(
        Cast(Subquery(placed.order_by(F("practice").asc(nulls_first=True)).values(name)[:1]), FloatField()),
        Subquery(parcels.order_by("-acres", "pk").values(name)[:1]),
    )


def _of_cases(group: str, cases: QuerySet[Case], most: int | None) -> Iterator[Place]:
    columns = ("pk", "number", "title", "site__address", "status", "stage")
    rows = cases.order_by("-pk").values_list(*columns, _degrees("latitude"), _degrees("longitude"))
    for pk, number, title, address, status, stage, *at in rows[:most]:
        name = f"{number}: {title}" if number else title
        yield Place(group, pk, name, "" if address in title else address, status, stage == Stage.STOPPED, *at)


def _of_ponds(lines: QuerySet[InventoryLine], most: int | None) -> Iterator[Place]:
    labels = {name: label for name, (label, _) in concerns().items()}
    flagged = lines.annotate(**{name: which for name, (_, which) in concerns().items()})
    for row in flagged.values("pk", "name", "place", "is_built", "latitude", "longitude", *labels)[:most]:
        usual = "Nothing needs attention" if row["is_built"] else "Not built yet"
        status = ". ".join(label for name, label in labels.items() if row[name]) or usual
        is_urgent, at = any(row[name] for name in URGENT), (row["latitude"], row["longitude"])
        yield Place("pond", row["pk"], row["name"], row["place"], status, is_urgent, *at)


def places(filters: MapFilterForm, most: int | None = None) -> Iterator[Place]:
    """Yield what matches, with at most so many of each group. A group is read only once it is reached."""
    for group in (group for group in GROUPS if group in filters.shown):
        yield from (
            _of_ponds(filters.ponds(), most)
            if group == "pond"
            else _of_cases(group, filters.cases(group), most)
        )


def lots_of_sites(filters: MapFilterForm) -> list[str]:
    """Return the parcel numbers of the sites that match."""
    sites = filters.cases("site").values("site") if "site" in filters.shown else []
    return list(Site.parcels.through.objects.filter(site__in=sites).values_list("parcel__number", flat=True))
