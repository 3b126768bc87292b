from itertools import chain

from django.db.models import F
from django.db.models.lookups import Exact
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from permits.applications.models import State
from permits.fees.models import rate_on
from somerset.core.accounts.access import PUBLIC, SIGNED_IN, SignedInRequest, allow
from somerset.core.accounts.models import Role
from somerset.core.acts.next_step import owed_by, urgency, work_on
from somerset.core.acts.offshoots import offshoots_of
from somerset.core.cases.models import Case, Invitation
from somerset.core.clocks.models import office_calendar
from somerset.core.localtime import today
from somerset.core.notices.models import Notice
from somerset.core.pages import page_of
from somerset.core.reading import remembering
from somerset.core.village.models import Village
from somerset.portal.demo.people import PASSWORD, PEOPLE


@allow(PUBLIC)
def home(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("work" if request.user.offices else "my_applications")
    demo = {"people": PEOPLE, "password": PASSWORD} if Village.current().is_demo else {}
    return render(request, "portal/welcome.html", {"rate": rate_on(today()), **demo})


@allow(SIGNED_IN)
@remembering()
def my_applications(request: SignedInRequest) -> HttpResponse:
    mine = Case.objects.of_party(request.user).exclude(state=State.DISCARDED)
    to_do_first = (Exact(F("party_step"), "").asc(), F("party_due_on").asc(nulls_last=True), "-id")
    page, roles = page_of(request, mine.order_by(*to_do_first)), {Role.APPLICANT}
    offshoots = offshoots_of(page, request.user, roles)
    theirs = owed_by(roles, work_on(*{*page, *chain(*offshoots.values())}))
    families = {case: {each.pk for each in (case, *offshoots[case])} for case in page}
    owed = {case: [each for each in theirs if each.case_id in families[case]] for case in page}
    invitations = Invitation.objects.filter(email=request.user.email.lower())
    context = {
        "invitations": invitations.select_related("case", "by"),
        "page": page,
        "to_do": sorted(
            ((case, work[0], len(work) - 1) for case, work in owed.items() if work),
            key=lambda row: urgency(row[1]),
        ),
        "others": [case for case, work in owed.items() if not work],
        "calendar": office_calendar(),
    }
    return render(request, "portal/my_applications.html", context)


@allow(PUBLIC)
def demo_mail(request: HttpRequest) -> HttpResponse:
    """Open to all in the demo, so that a visitor can follow a sign-up link. A live portal has no such
    page."""
    if not Village.current().is_demo:
        raise Http404
    notices = Notice.objects.select_related("letter").defer("letter__html").reverse()
    if to := request.GET.get("to", "").strip().replace("\0", ""):
        notices = notices.filter(to__icontains=to)
    return render(request, "portal/demo_mail.html", {"page": page_of(request, notices, 25), "to": to})
