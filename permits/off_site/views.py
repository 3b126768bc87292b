"""The register of regional facilities."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE, Role, User
from casework.village.models import OfficeChange
from casework.village.settings import setting
from ordinance.names import section
from permits.off_site.forms import FacilityForm
from permits.off_site.models import Facility


@allow(*OFFICE)
def facilities(request: SignedInRequest) -> HttpResponse:
    register = Facility.objects.prefetch_related("treatments__application__case")
    return render(request, "permits/off_site/facilities.html", {"facilities": register})


@setting(
    "facilities",
    "Regional facility",
    by=(Role.INSPECTOR, Role.ENGINEER),
    form=FacilityForm,
    rows=Facility.objects.all,
    changes=True,
)
def save_facility(by: User, form: FacilityForm) -> str:
    saved = form.save()
    changes = "; ".join(
        f"{form[name].label}: {form.cleaned_data[name] or 'none'}" for name in form.changed_data
    )
    OfficeChange.objects.create(by=by, text=f'Regional facility "{saved}" saved. {changes}')
    return "Saved."


@allow(*save_facility.by)
def facility(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    """Add a facility, or change one."""
    intro = (
        "A site may rely on it only once it has a system plan, is in place, has room, has a maintainer and "
        f"has its easements recorded ({section('7(e)(2)')})."
    )
    chosen = get_object_or_404(Facility, pk=pk) if pk else None
    return save_facility.page(request, "facilities", chosen, intro=intro)
