"""Forms for placing a site, settling a change of parcel, and loading a map layer."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, cast

from django import forms

from casework.acts.forms import ActForm, AsShownForm
from casework.cases.fields import ParcelsField
from casework.cases.subjects import Subject
from casework.documents.uploads import UploadField
from casework.forms import PastDayField, ProseField, radios
from maps.files import MOST_UNPACKED_MB, TYPES
from ordinance.names import NAMES
from permits.applications.models import Application
from permits.land.matching import Wanted, column_fields, usual_matches
from permits.land.models import Layer, features_in_use
from permits.land.proposals import proposal_for


class DegreesField(forms.DecimalField):
    """A latitude or longitude within Wisconsin, which catches a swapped pair or a lost minus sign."""

    widget = forms.TextInput
    LATITUDE, LONGITUDE = ("Latitude", 42, 48, "45.1244"), ("Longitude", -93, -86, "-92.6735")

    def __init__(self, label: str, least: int, most: int, example: str, **kwargs: Any) -> None:
        message = f"Enter decimal degrees in Wisconsin, such as {example}."
        errors = dict.fromkeys(("invalid", "min_value", "max_value"), message)
        super().__init__(
            label=label,
            min_value=least,
            max_value=most,
            help_text=f"Such as {example}.",
            error_messages=errors,
            **kwargs,
        )

    def clean(self, value: Any) -> Decimal | None:
        degrees: Decimal | None = super().clean(str(value or "").replace("−", "-").strip(" °"))
        return degrees and round(degrees, 6)


class PlaceForm(ActForm[Application]):
    template = "permits/land/place.html"
    button = "Save the place"
    latitude = DegreesField(*DegreesField.LATITUDE)
    longitude = DegreesField(*DegreesField.LONGITUDE)

    def prepare(self) -> None:
        practice = self.pick(self.subject.practices.all()) if self.item else None
        self.about = str(practice or self.subject.case.site.address)
        self.chosen = {"practice": practice}
        location = self.subject.locations.filter(practice=practice).first()
        self.initial = {"latitude": location.latitude, "longitude": location.longitude} if location else {}


class WhichParcelForm(ActForm[Subject]):
    button = "Save"
    candidates = forms.MultipleChoiceField(
        label="Is it one of these?", widget=forms.CheckboxSelectMultiple, required=False
    )
    parcels = ParcelsField(required=False)
    on_none = forms.BooleanField(label="It is on no parcel, as in a road or the river", required=False)

    def prepare(self) -> None:
        site = self.subject.case.site
        self.about = site.doubt
        likely = features_in_use(Layer.Kind.PARCELS).filter(name__in=site.ties.values("parcel__number"))
        choices = {
            parcel.name: ", ".join(filter(None, [parcel.name, parcel.address, parcel.owner]))
            for parcel in likely.defer("shape").order_by("name")
        }
        if choices:
            cast(forms.ChoiceField, self.fields["candidates"]).choices = list(choices.items())
        else:
            del self.fields["candidates"]

    def clean(self) -> dict[str, Any]:
        answers = super().clean()
        answers["parcels"] = sorted({*answers.pop("candidates", ()), *answers.get("parcels", ())})
        return answers


class ParcelChangeForm(AsShownForm[Application]):
    """A later file may restate the change while this is open, so it accepts only what it showed."""

    button = "Save"
    accepts = forms.BooleanField(label="Accept this, and enter it on the case", required=False)
    takes_over = forms.BooleanField(
        label="A buyer maintains the practices on their lot",
        help_text=f"If you do not check this, the {NAMES.inspector} gets a task to find out who does.",
        required=False,
    )
    on = PastDayField("Day of the sale", help_text="If you do not know it, leave today's.", required=False)
    note = ProseField(
        "What did you do about it?", rows=2, required=False, help_text="Needed only if you do not accept it."
    )

    @classmethod
    def runs_alone(cls, inputs: Mapping[str, Any]) -> bool:
        return True  # an owner may have moved

    def prepare(self) -> None:
        change = self.pick(self.subject.parcel_changes.filter(settled_on=None))
        proposal = proposal_for(self.subject, change)
        obstacle = proposal.obstacle
        follows = obstacle or f"If you accept it: {' '.join(proposal.in_words())}"
        self.about, self.chosen = f"{change}\n\n{follows}", {"change": change}
        self.initial = {"accepts": True, "takes_over": proposal.upkeep_follows_the_land}
        if obstacle:
            self.button = "Mark it as done"
            self.fields["note"].help_text = ""
            del self.fields["accepts"]
        if obstacle or not (proposal.sales and change.last_known):
            del self.fields["takes_over"], self.fields["on"]

    def shown(self) -> dict[str, str]:
        return {"What the county's file shows": self.about}


# What each column is for, and its usual names. The first are those of Wisconsin's statewide schema.
PARCEL_COLUMNS = {
    "name": Wanted("Parcel number", ("PARCELID", "PIN", "PARCELNO")),
    "other_number": Wanted("Parcel number, where that one is not it", ("TAXPARCELID", "TAXPARCELI")),
    "owner": Wanted("Owner", ("OWNERNME1", "OWNER", "OWNERNAME")),
    "second_owner": Wanted("Second owner", ("OWNERNME2",)),
    "mailing_address": Wanted("Mailing address", ("PSTLADRESS", "MAILADDR")),
    "address": Wanted("Site address", ("SITEADRESS", "SITEADDR", "ADDRESS")),
    "acres": Wanted("Acres", ("GISACRES", "DEEDACRES", "ACRES")),
}
COLUMN_NAMES = ("NAME", "FULLNAME", "GNIS_NAME", "MUNAME", "HYDGRPDCD", "WETLAND_TYPE", "WETLAND_TY")
NAME_COLUMN = {"name": Wanted("What to call each one", COLUMN_NAMES)}


class LayerForm(forms.Form):
    kind = radios("What does it show?", Layer.Kind.choices, initial=Layer.Kind.PARCELS)
    file = UploadField(
        "File",
        types=TYPES,
        help_text=(
            "A zipped shapefile or file geodatabase, a GeoPackage, GeoJSON or KML, in any projection. Up to "
            f"200 MB, and {MOST_UNPACKED_MB:,} MB unpacked."
        ),
    )


class ColumnsForm(forms.Form):
    """Which layer of an uploaded file to load, and what its columns hold."""

    def __init__(self, kind: str, layers: list[dict[str, Any]], data: Any = None) -> None:
        super().__init__(data)
        self.wanted = PARCEL_COLUMNS if kind == Layer.Kind.PARCELS else NAME_COLUMN
        likeliest = max(
            layers, key=lambda layer: (len(usual_matches(self.wanted, layer["columns"])), layer["count"])
        )
        self.fields["part"] = forms.ChoiceField(
            label="Layer in the file",
            choices=[(layer["name"], f"{layer['name']} ({layer['count']:,} shapes)") for layer in layers],
            initial=likeliest["name"],
        )
        columns = [column for layer in layers for column in layer["columns"]]
        self.fields |= column_fields(self.wanted, columns, usual_matches(self.wanted, likeliest["columns"]))
        self.fields["name"].required = kind == Layer.Kind.PARCELS
        self.fields["mends"] = forms.BooleanField(
            label="Mend any outline that crosses itself", required=False
        )
        if kind == Layer.Kind.PARCELS and features_in_use(kind).exists():
            self.fields["smaller"] = forms.BooleanField(
                label="It is meant to be much smaller than the file in use", required=False
            )
