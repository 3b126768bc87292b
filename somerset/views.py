"""The home page, and an applicant's list of cases."""

from itertools import chain

from django.db.models import F, Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from casework.accounts.access import PUBLIC, SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import Role
from casework.cases.models import Case, Invitation
from casework.cases.related_cases import related_cases_of
from casework.cases.tasks import owed_by, tasks_on
from casework.deadlines.models import office_calendar
from casework.localtime import today
from casework.pages import page_of
from casework.query_cache import query_cache
from permits.applications.models import State
from permits.fees.rates import rate_on


@allow(PUBLIC)
def home(request: HttpRequest) -> HttpResponse:
    """Send someone who is signed in to their own work, and welcome anyone else."""
    if request.user.is_authenticated and request.user.offices == [Role.COMMISSION]:
        return redirect("next_meeting")
    if request.user.is_authenticated:
        return redirect("work" if request.user.offices else "my_applications")
    return render(request, "somerset/welcome.html", {"rate": rate_on(today())})


@allow(SIGNED_IN)
@query_cache()
def my_applications(request: SignedInRequest) -> HttpResponse:
    """List an applicant's cases, first those that need something from them."""
    cases = Case.objects.of_party(request.user).exclude(state=State.DISCARDED)
    cases = cases.alias(
        first_due=Min("tasks__due_on", filter=Q(tasks__role=Role.APPLICANT, tasks__listed=True))
    )
    to_do_first = (F("first_due").asc(nulls_last=True), "before_village", "-id")
    page, roles = page_of(request, cases.order_by(*to_do_first)), {Role.APPLICANT}
    related_cases = related_cases_of(page, request.user, roles)
    their_work = owed_by(roles, tasks_on(*{*page, *chain(*related_cases.values())}))
    families = {case: {member.pk for member in (case, *related_cases[case])} for case in page}
    owed = {case: [item for item in their_work if item.case_id in families[case]] for case in page}
    invitations = Invitation.objects.filter(email=request.user.email.lower())
    context = {
        "invitations": invitations.select_related("case", "by"),
        "page": page,
        "to_do": sorted(
            ((case, work[0], len(work) - 1) for case, work in owed.items() if work),
            key=lambda row: their_work.index(row[1]),
        ),
        "others": [case for case, work in owed.items() if not work],
        "calendar": office_calendar(),
    }
    return render(request, "somerset/my_applications.html", context)
