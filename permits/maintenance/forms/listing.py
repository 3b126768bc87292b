"""What is asked about a practice, its owner and the Village's authority over it."""

import re
from typing import Any

from django import forms

from casework.acts.forms import ActForm
from casework.cases.fields import ParcelsField
from casework.documents.uploads import UploadField
from casework.forms import AmountField, LinesField, PastDayField, ProseField, radios
from casework.localtime import today
from casework.people.forms import NamesPeople, PersonField
from casework.people.models import key_of_name
from drawings.marks import crosses_itself
from permits.applications.models import Application
from permits.land.forms import DegreesField
from permits.maintenance.models import Authority, Responsibility, practice_kinds
from permits.maintenance.responsibility import authority_over

MOST_CORNERS = 500


class YearField(forms.IntegerField):
    def __init__(self) -> None:
        super().__init__(label="Year built", required=False, widget=forms.TextInput({"inputmode": "decimal"}))

    def validate(self, value: int | None) -> None:
        if value is not None and not 1900 <= value <= today().year + 5:
            raise forms.ValidationError("Enter a year, such as 1998.")


class OldDayField(PastDayField):
    """A past day that may be as old as the ponds that predate the Chapter."""

    earliest_year = 1900


class OutlineField(LinesField):
    """A practice's outline, one corner on each line. It cleans to corners as GeoJSON has them, with the
    longitude first."""

    def clean(self, value: Any) -> list[Any]:
        corners = [re.split(r"[,\s]+", line) for line in super().clean(value)]
        if corners and (not 3 <= len(corners) <= MOST_CORNERS or any(len(corner) != 2 for corner in corners)):
            raise forms.ValidationError(
                f"Give 3 to {MOST_CORNERS} corners, one on each line, such as 45.1244, -92.6735."
            )
        north, east = DegreesField(*DegreesField.LATITUDE), DegreesField(*DegreesField.LONGITUDE)
        outline = [[float(east.clean(x) or 0), float(north.clean(y) or 0)] for y, x in corners]
        if outline and crosses_itself(outline):
            raise forms.ValidationError(
                "The outline crosses itself. List its corners in turn around its edge."
            )
        return outline


def kind_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label="Kind", choices=[("", "Not known, or another"), *practice_kinds()], required=False
    )


class PlaceFields(ActForm[Application]):
    address = forms.CharField(label="Site address, or where it is", max_length=200, required=False)
    parcels = ParcelsField(
        {
            "address": "address",
            "latitude": "latitude",
            "longitude": "longitude",
            "owner": "owner",
            "mailing_address": "owner_address",
        },
        required=False,
    )


class ListingForm(PlaceFields, NamesPeople[Application]):
    button = "Add it to the inventory"
    name = forms.CharField(label="Name of the pond or practice", max_length=200)
    kind = kind_field()
    latitude = DegreesField(*DegreesField.LATITUDE, required=False)
    longitude = DegreesField(*DegreesField.LONGITUDE, required=False)
    drainage_acres = AmountField("Area that drains to it, in acres", places=4, unit="acres", required=False)
    year_built = YearField()
    person = PersonField("Who owns it?", name="owner", address="owner_address", email="owner_email")
    owner = forms.CharField(max_length=200, required=False, help_text="Leave it empty if nobody knows.")
    owner_address = ProseField("Their mailing address", rows=2, max_length=300, required=False)
    owner_email = forms.EmailField(label="Their e-mail address", max_length=254, required=False)
    is_the_villages = forms.BooleanField(label="It is the Village's own", required=False)
    field_order = ["name", "kind", "parcels"]
    sections = {"parcels": "Where it is", "drainage_acres": "What is known of it", "person": "Who owns it"}

    def clean(self) -> dict[str, Any]:
        answers = self.cleaned_data
        if not self.errors and (answers["latitude"] is None) != (answers["longitude"] is None):
            self.add_error("longitude", "Enter both the latitude and the longitude, or neither.")
        if not self.errors and not (answers["address"] or answers["parcels"] or answers["latitude"]):
            self.add_error("address", "Enter an address, a parcel number, or the latitude and longitude.")
        return super().clean()


class ListedPlaceForm(PlaceFields):
    button, guarded = "Save", True
    title = forms.CharField(label="Name of the site", max_length=200)
    field_order = ["title"]

    def prepare(self) -> None:
        case = self.subject.case
        self.initial = {
            "title": case.title,
            "address": case.site.address,
            "parcels": case.site.parcel_numbers,
        }


class DescribePracticeForm(NamesPeople[Application]):
    template = "permits/maintenance/inventory/describe.html"
    button, guarded = "Save", True
    kind = kind_field()
    year_built = YearField()
    person = PersonField("Does it have an owner of its own?", name="owner", address="", email="")
    owner = forms.CharField(label="Who owns it, if not the site's owner", max_length=200, required=False)
    design = ProseField(
        "Design figures", required=False, help_text="One on each line, such as: Normal water level 872.5 ft."
    )
    drawing = UploadField("Add a drawing", required=False)
    outline = OutlineField("Outline", help_text="Each corner's latitude and longitude, on a line of its own.")

    def prepare(self) -> None:
        practice = self.pick(self.subject.current_practices)
        self.initial = vars(practice) | {"outline": "\n".join(f"{y}, {x}" for x, y in practice.outline)}
        self.initial["owner"] = str(practice.owned_by or "")
        self.about, self.chosen = str(practice), {"practice": practice}
        self.next_url, self.line = practice.get_absolute_url(), getattr(practice, "line", None)


class ResponsiblePartyForm(NamesPeople[Application]):
    """Its boxes start empty, so that nothing of the earlier party's is left standing in them."""

    button = "Save"
    kind = radios("What are they?", Responsibility.Kind.choices, initial=Responsibility.Kind.OWNER)
    person = PersonField()
    name = forms.CharField(max_length=200)
    address = ProseField("Mailing address", rows=3, max_length=300)
    email = forms.EmailField(label="E-mail address", max_length=254, required=False)

    def prepare(self) -> None:
        if (party := self.subject.responsibilities.last()) is None:
            return
        self.initial = {"kind": party.kind}
        self.about = f"{party.person.details} is responsible now."
        is_the_same = key_of_name(self.data.get("name", party.name)) == party.person.name_key
        if self.is_bound and is_the_same and not self.data.get("person"):
            # A program that corrects the party's details sends only those that change.
            details = party.person.addressee._asdict()
            kept = {box for box in details if self.data.get(box) is None}
            # On the page, a box that is left as empty as it began takes nothing off their record.
            if self.data.get("person") == "" and self.data.get("address") and not self.data.get("email"):
                kept.add("email")
            self.revise(**{box: details[box] for box in kept})


class AuthorityForm(ActForm[Application]):
    button, guarded = "Save", True
    basis = radios("What lets the Village require its upkeep?", Authority.Basis.choices)
    words = forms.CharField(
        label="What letters should call it",
        max_length=300,
        required=False,
        help_text="As it would follow “under”, such as: the developer's agreement of May 4, 1998.",
    )
    document_number = forms.CharField(
        label="Its document number, if it is recorded", max_length=40, required=False
    )
    recorded_on = OldDayField("Day it was recorded", required=False, initial=None)
    document = UploadField("A copy", required=False)
    report_months = forms.IntegerField(
        label="If it requires the owner to report, the months between reports",
        min_value=1,
        max_value=120,
        required=False,
    )
    inspection_months = forms.IntegerField(
        label="Months between the Village's inspections", min_value=1, max_value=120
    )

    def prepare(self) -> None:
        self.initial = vars(authority_over(self.subject)).copy()
