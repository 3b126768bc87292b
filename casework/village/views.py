from django import forms
from django.core.validators import URLValidator
from django.http import HttpResponse

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.village.models import OfficeChange, Village
from casework.village.settings import setting


class VillageForm(forms.ModelForm):
    payment_url = forms.URLField(
        label="Online payment page",
        max_length=300,
        required=False,
        assume_scheme="https",
        validators=[URLValidator(["https"])],
        help_text="The Village's own, if it has one. Invoices link to it.",
    )

    class Meta:
        model = Village
        fields = [
            "name",
            "address",
            "phone",
            "email",
            "payment_instructions",
            "payment_url",
            "strict_deemed_approval",
        ]
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("address", "payment_instructions")}


@setting(
    "village",
    "The Village's details",
    by=(Role.CLERK,),
    form=VillageForm,
    start=lambda: {"instance": Village.current()},
)
def village_details(by: User, form: VillageForm) -> str:
    form.instance.save(update_fields=form.changed_data)
    for name in form.changed_data:
        value = form.cleaned_data[name]
        shown = ("no", "yes")[value] if isinstance(value, bool) else value
        OfficeChange.objects.create(by=by, text=f'"{form[name].label}" set to: {shown}')
    return "Saved. Letters from now on use these details."


@allow(*village_details.by)
def details(request: SignedInRequest) -> HttpResponse:
    return village_details.page(request, "office")
