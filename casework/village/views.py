from django.http import HttpResponse

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.village.forms import VillageForm
from casework.village.models import OfficeChange, Village
from casework.village.settings import setting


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
        in_words = ("no", "yes")[value] if isinstance(value, bool) else value
        OfficeChange.objects.create(by=by, text=f'"{form[name].label}" set to: {in_words}')
    return "Saved. Letters from now on use these details."


@allow(*village_details.by)
def details(request: SignedInRequest) -> HttpResponse:
    return village_details.page(request, "office")
