"""A member's pages: the Plan Commission's next meeting, and the summary and the packet of each matter."""

from django.db.models import Q
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from appeals.models import Appeal, Hearing, Meeting
from appeals.summary import summary_of
from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import STAFF
from casework.cases.models import Case
from casework.cases.views import find_case
from casework.localtime import today
from casework.query_cache import query_cache
from permits.land.site_map import has_place

MOST_MATTERS, LATER_MEETINGS = 20, 3


@allow(*STAFF)
@query_cache()
def next_meeting(request: SignedInRequest) -> HttpResponse:
    """Show the next meeting with the matters that it hears, and any that were heard and await a vote."""
    meeting, *later = list(Meeting.objects.filter(day__gte=today())[: 1 + LATER_MEETINGS]) or [None]
    hearings = Hearing.objects.filter(state=Hearing.State.SET, meeting=meeting)
    theirs = Appeal.objects.filter(case__in=Case.objects.worked_by(request.user)).exclude(
        kind=Appeal.Kind.REVIEW
    )
    before_it = Q(pk__in=hearings.values("appeal")) | Q(state=Appeal.State.HEARD)
    matters = theirs.filter(before_it).select_related("case__site", "source__site")[:MOST_MATTERS]
    context = {
        "meeting": meeting,
        "later": later,
        "matters": [(appeal, summary_of(appeal)) for appeal in matters],
    }
    return render(request, "appeals/next_meeting.html", context)


def _appeal_for_staff(request: SignedInRequest, pk: int) -> Appeal:
    """Return a matter whose papers this user may read. They hold the applicant's file, so they are for staff
    who are free to act on the case."""
    case, roles = find_case(request, pk)
    if not roles & set(STAFF):
        raise Http404
    return get_object_or_404(Appeal, case=case)


@allow(*STAFF)
@query_cache()
def summary(request: SignedInRequest, pk: int) -> HttpResponse:
    """Show the packet's first page as a web page, which is easier to read on a tablet."""
    appeal = _appeal_for_staff(request, pk)
    context = {
        "case": appeal.case,
        "subject": appeal,
        "summary": summary_of(appeal),
        "site_map": has_place(appeal.case.site) and reverse("case_map", args=[pk]),
    }
    return render(request, "appeals/summary.html", context)


@allow(*STAFF)
def packet(request: SignedInRequest, pk: int) -> FileResponse:
    """Download the hearing packet."""
    from appeals.packet import packet_of  # imported late: pypdf is large, and seldom needed

    appeal = _appeal_for_staff(request, pk)
    return FileResponse(packet_of(appeal), as_attachment=True, filename=f"{appeal.case.number} Packet.pdf")
