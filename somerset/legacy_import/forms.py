"""The upload form, and a form for one row of each kind of table. A field's label is its column's heading."""

from typing import Any

from django import forms

from casework.cases.fields import ParcelsField
from casework.cell_days import CellDay
from casework.documents.uploads import UploadField
from casework.forms import AmountField
from casework.words import day
from permits.guarantees.models import Instrument
from permits.land.forms import DegreesField
from standards.questions.answers import plain

MOST_ROWS_ON_THE_PAGE = 300


class ImportForm(forms.Form):
    file = UploadField(
        "File",
        types=("csv", "xlsx", "txt", "tsv"),
        most_mb=5,
        help_text=f"CSV or Excel, up to {MOST_ROWS_ON_THE_PAGE} rows at a time.",
    )


def _text(label: str, most: int = 200, *, required: bool = False) -> forms.CharField:
    return forms.CharField(label=label, max_length=most, required=required)


def _dollars(label: str) -> AmountField:
    return AmountField(label, min_value=0, max_value=10**9, required=False)


class RowForm(forms.Form):
    """A row of either table, which names its case by the permit number."""

    number = forms.RegexField(
        r"^[^\W_][\w ./#-]*$",
        label="Permit No",
        max_length=20,
        strip=True,
        error_messages={
            "invalid": (
                "Use only letters, digits, spaces and . / # - in a number, and start with a letter or digit."
            )
        },
    )
    DATE_ORDER: tuple[tuple[str, str], ...] = ()  # pairs of dates: the first cannot be after the second
    NEEDS: dict[str, tuple[str, ...]] = {}  # by a field: the others that must be filled in with it

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.error_messages["required"] = "It is empty."

    def clean(self) -> None:
        values = dict(self.cleaned_data)
        for earlier, later in self.DATE_ORDER:
            if values.get(earlier) and values.get(later) and values[earlier] > values[later]:
                self.add_error(later, f'It is before "{self[earlier].label}", {day(values[earlier])}.')
        for name, others in self.NEEDS.items():
            for other in others:
                if values.get(name) and other in values and not values[other] and other not in self.errors:
                    self.add_error(other, f'It is needed, because "{self[name].label}" is given.')

    def clean_number(self) -> str:
        return " ".join(self.cleaned_data["number"].upper().split())


class RegisterRowForm(RowForm):
    """A row of the old register: one application, and the dates of what became of it."""

    title = _text("Project", required=True)
    applicant = _text("Applicant", required=True)
    email = forms.EmailField(label="Email", max_length=254, required=False)
    address = _text("Address")
    parcels = ParcelsField(required=False)
    acres = AmountField("Acres", places=4, unit="acres", required=False)
    land_use = _text("Land Use")
    received_on = CellDay("Received", required=True)
    asked_on = CellDay("Info Requested")
    answered_on = CellDay("Info Received")
    issued_on = CellDay("Issued")
    denied_on = CellDay("Denied")
    final_on = CellDay("Final Inspection")
    withdrawn_on = CellDay("Withdrawn")
    parcels.label = "Parcel"
    DATE_ORDER = (
        *(
            ("received_on", later)
            for later in ("asked_on", "issued_on", "denied_on", "final_on", "withdrawn_on")
        ),
        ("asked_on", "answered_on"),
        *(
            (earlier, later)
            for earlier in ("asked_on", "answered_on")
            for later in ("issued_on", "denied_on")
        ),
        ("issued_on", "final_on"),
    )
    NEEDS = {"answered_on": ("asked_on",)}

    def clean(self) -> None:
        values = dict(self.cleaned_data)
        super().clean()
        if values.get("withdrawn_on") and any(
            values.get(name) for name in ("issued_on", "denied_on", "final_on")
        ):
            self.add_error("withdrawn_on", "A withdrawn application has no decision. Keep one.")
        if values.get("denied_on") and (values.get("issued_on") or values.get("final_on")):
            self.add_error(
                "denied_on", "A denied application cannot also be issued or pass final inspection. Keep one."
            )


class SiteRowForm(RowForm):
    """A row that adds any of a practice, the agreement and a guarantee to a case."""

    practice = _text("Practice")
    location = _text("Location", 2000)
    drainage_acres = AmountField("Drainage Acres", places=4, unit="acres", required=False)
    schedule = _text("Maintenance Schedule", 20_000)
    latitude = DegreesField(*DegreesField.LATITUDE, required=False)
    longitude = DegreesField(*DegreesField.LONGITUDE, required=False)
    party = _text("Responsible Party")
    party_address = _text("Mailing Address", 300)
    party_email = forms.EmailField(label="Responsible Email", max_length=254, required=False)
    signed_on = CellDay("Agreement Signed")
    recorded_on = CellDay("Agreement Recorded")
    document_number = _text("Document No", 40)
    report_months = forms.IntegerField(
        label="Months Between Reports", min_value=1, max_value=60, required=False
    )
    inspection_months = forms.IntegerField(
        label="Months Between Inspections", min_value=1, max_value=120, required=False
    )
    reported_on = CellDay("Last Report")
    inspected_on = CellDay("Last Passed Inspection")
    kind = _text("Guarantee Kind")
    issuer = _text("Issuer")
    instrument_number = _text("Instrument No", 60)
    construction = _dollars("Construction Amount")
    maintenance = _dollars("Maintenance Amount")
    posted_on = CellDay("Guarantee Posted")
    expires_on = CellDay("Guarantee Expires", past=False)

    PARTS = {
        "practice": ("practice", "location", "drainage_acres", "schedule", "latitude", "longitude"),
        "agreement": (
            "party",
            "party_address",
            "party_email",
            "signed_on",
            "recorded_on",
            "document_number",
            "report_months",
            "inspection_months",
            "reported_on",
            "inspected_on",
        ),
        "guarantee": (
            "kind",
            "issuer",
            "instrument_number",
            "construction",
            "maintenance",
            "posted_on",
            "expires_on",
        ),
    }
    DATE_ORDER = (("signed_on", "recorded_on"), ("posted_on", "expires_on"))
    NEEDS = (
        dict.fromkeys(PARTS["practice"], ("practice",))
        | dict.fromkeys(PARTS["agreement"], ("party", "party_address"))
        | dict.fromkeys(PARTS["guarantee"], ("kind", "issuer", "posted_on"))
        | {
            "latitude": ("practice", "longitude"),
            "longitude": ("latitude",),
            "recorded_on": ("party", "signed_on", "document_number"),
            "document_number": ("recorded_on",),
        }
    )

    def clean_kind(self) -> str:
        kinds = {
            plain(words): kind.value for kind in Instrument.Kind for words in (kind.value, kind.label)
        } | {"": ""}
        if (kind := kinds.get(plain(self.cleaned_data["kind"]))) is None:
            raise forms.ValidationError(f"Write one of: {', '.join(map(str, Instrument.Kind.labels))}.")
        return kind

    def clean(self) -> None:
        super().clean()
        values = self.cleaned_data
        if values.get("kind") and not (
            values.get("construction") or values.get("maintenance") or self.errors
        ):
            self.add_error("construction", "A guarantee needs an amount.")
        if values.get("kind") == Instrument.Kind.LETTER_OF_CREDIT and not (
            values.get("expires_on") or self.errors
        ):
            self.add_error("expires_on", "A letter of credit always has one.")
