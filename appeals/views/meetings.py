"""The pages for the Commission's meetings and their papers."""

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404

from appeals.forms.commission import MeetingForm, PapersForm
from appeals.meetings import record_papers
from appeals.models import SECRETARY, Hearing, Meeting, MeetingPaper, Procedure
from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import STAFF, User
from casework.documents.views import download
from casework.village.settings import setting


@setting(
    "meeting-papers",
    "A meeting's public notice, agenda and minutes",
    by=SECRETARY,
    form=PapersForm,
    rows=Meeting.objects.reverse,
    changes=True,
    adds=False,
)
def save_papers(by: User, form: PapersForm) -> str:
    record_papers(form.row, by, **form.cleaned_data)
    return "Saved."


@allow(*SECRETARY)
def meeting_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    meeting = get_object_or_404(Meeting, pk=pk)
    unnamed = meeting.hearings.filter(state=Hearing.State.SET, noticed_at=None).select_related("appeal__case")
    context = {"meeting": meeting, "unnamed": unnamed, "title": f"Meeting of {meeting}"}
    return save_papers.page(request, None, meeting, template="appeals/meeting.html", **context)


@allow(*STAFF)
def meeting_paper(request: SignedInRequest, pk: int) -> FileResponse:
    return download(get_object_or_404(MeetingPaper, pk=pk).document)


@setting(
    "commission-meetings",
    "Add a meeting",
    by=SECRETARY,
    form=MeetingForm,
    start=lambda: {"initial": vars(Procedure.current())},
    rows=Meeting.objects.reverse,
)
def call_meeting(by: User, form: MeetingForm) -> str:
    place = form.cleaned_data.pop("place")
    form.row, _ = Meeting.objects.get_or_create(defaults={"place": place}, **form.cleaned_data)
    return f"The meeting is on {form.row}"


@allow(*SECRETARY)
def add_meeting(request: SignedInRequest) -> HttpResponse:
    intro = (
        "Use this for a meeting at which the Commission only votes. Setting a hearing adds its meeting by "
        "itself."
    )
    return call_meeting.page(request, None, intro=intro)
