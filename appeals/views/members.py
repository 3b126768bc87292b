"""A member's pages: the Plan Commission's next meeting, and the summary and the packet of each matter."""

from django.db.models import F, Min, OuterRef, Q, Subquery
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from appeals.models import Appeal, Hearing, Meeting
from appeals.summary import question_of, summary_of
from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import STAFF, Role
from casework.cases.models import Case, Task, Weight
from casework.cases.views import find_case
from casework.localtime import today
from casework.query_cache import query_cache
from permits.land.site_map import has_place

MOST_MATTERS, LATER_MEETINGS = 20, 3


@allow(*STAFF)
@query_cache()
def next_meeting(request: SignedInRequest) -> HttpResponse:
    """Show the next meeting, and the matters that await a hearing or a vote, the soonest first.

    A meeting is passed over once every hearing that it was called for is called off."""
    is_on = Q(hearings=None) | Q(hearings__state__in=set(Hearing.State) - {Hearing.State.MOVED})
    meetings = Meeting.objects.filter(is_on, day__gte=today()).distinct()
    soonest = list(meetings[: 1 + LATER_MEETINGS])
    to_come = Hearing.objects.filter(state=Hearing.State.SET, meeting__day__gte=today())
    their_cases = Case.objects.worked_by(request.user)
    matters = (
        Appeal.objects.filter(case__in=their_cases)
        .annotate(to_be_heard_on=Subquery(to_come.filter(appeal=OuterRef("pk")).values("meeting__day")[:1]))
        .filter(Q(to_be_heard_on__isnull=False) | Q(state=Appeal.State.HEARD))
        .order_by(F("to_be_heard_on").asc(nulls_first=True), "pk")
        .select_related("case")
    )
    context = {
        "meeting": soonest[0] if soonest else None,
        "later": soonest[1:],
        "matters": [(appeal, question_of(appeal)) for appeal in matters[:MOST_MATTERS]],
        "deadline": Task.objects.filter(
            role=Role.COMMISSION, weight=Weight.LEGAL, case__in=their_cases
        ).aggregate(first=Min("due_on"))["first"],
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
