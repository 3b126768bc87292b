"""The form that asks for a title letter."""

from django import forms

from casework.cases.fields import PARCEL
from casework.forms import ProseField
from permits.land.models import Layer, features_in_use
from somerset.title_letters.queries import cases_on


def _county_listing(parcel: str) -> str:
    """Return a sentence on what the county's file says of a parcel, or nothing if no file is loaded."""
    parcels = features_in_use(Layer.Kind.PARCELS)
    if listing := parcels.filter(name=parcel).first():
        return f"The county lists it as {listing.address or 'having no address'}, owned by {listing.owner}. "
    return "The county's file does not have it. " if parcels.exists() else ""


class TitleLetterForm(forms.Form):
    parcel = forms.CharField(label="Parcel number", max_length=40, help_text="Such as 181-1020-10-000.")
    asked_by = forms.CharField(label="Who is asking?", max_length=200)
    address = ProseField("Their mailing address", rows=3, max_length=300, required=False)
    reference = forms.CharField(label="Their file number", max_length=60, required=False)
    checked = forms.BooleanField(
        label="I have checked the parcel number", required=False, widget=forms.HiddenInput
    )

    def clean_parcel(self) -> str:
        if not (typed := PARCEL.fullmatch(self.cleaned_data["parcel"])):
            raise forms.ValidationError("Enter one parcel number. It has 12 digits, such as 181-1020-10-000.")
        return "-".join(typed.groups())

    def clean(self) -> None:
        """Ask staff to confirm a parcel that has no case. A wrong digit would otherwise get a clean bill."""
        parcel = self.cleaned_data.get("parcel")
        if parcel and not self.cleaned_data.get("checked") and not cases_on(parcel).exists():
            self.fields["checked"].widget = forms.CheckboxInput()
            self.add_error(
                "checked",
                f"No case is filed under {parcel}, so the letter will say that nothing is on record. "
                f"{_county_listing(parcel)}Check the number, and check this box to go on.",
            )
