"""Requests for information, their answers, and revisions that nobody asked for (15-8-8(c)(5))."""

from collections.abc import Collection
from datetime import date

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import AS_SENT, struck
from casework.acts.wrapper import Writes, act
from casework.cases.kinds import subject_of
from casework.exceptions import Refused
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import WAS_RECEIVED, issue_letter, mark_informed, void_letters
from casework.letters.models import Letter
from casework.letters.outbox import notify_parties, notify_staff
from casework.words import day
from ordinance.names import NAMES, section
from permits.applications.acts.drafts import APPLICANT, note_engineers
from permits.applications.completeness import REVIEW, recompute_state
from permits.applications.models import Application
from permits.decisions.deadlines.review import ANSWER_AWAITED, decision_due_on, deemed_after
from permits.plans.models import PlanVersion
from permits.plans.required_documents import AGREEMENT
from permits.plans.stale_sheets import looks_like_drawings
from permits.plans.submittal import working_submittal
from permits.plans.versions import (
    freeze_working_copy,
)
from permits.review.acts.comments import (
    comments_for_a_letter,
    files_of_unsent_comments,
    refuse_if_sent_again,
    send_answers,
)
from permits.review.findings import chosen_points
from permits.review.forms.requests import InformationRequestForm, SendWorkingCopyForm
from permits.review.queries import unchanged_plan

INFORMATION_CITATION = section("8(c)(5)")
REVIEWERS = [Role.INSPECTOR, Role.ENGINEER]


@act(
    "Request information",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=INFORMATION_CITATION,
    form=InformationRequestForm,
    tab="plan",
    undo=struck(
        "requests comments comments__replies",
        also=files_of_unsent_comments,
        first=refuse_if_sent_again,
        corrected_by="request_information",
    ),
    writes=Writes.LETTER,
)
def request_information(
    ctx: ActContext, application: Application, *, version: int, points: Collection[str] = (), text: str = ""
) -> None:
    """The applicant gets a letter with what you choose below and the engineer's open comments. Your
    decision is then due {after_answer} after the answer arrives. If a request is already open, this one
    amends it."""
    plan, amends = unchanged_plan(application, version), application.open_request
    cited = chosen_points(application, points)
    comments, enclosures = comments_for_a_letter(ctx, application)
    if not (cited or comments["comments"] or text):
        raise Refused("Choose a finding, or write what you need.", "text")
    inform_by = deemed_after(application)
    unsent = ctx.case.letters.uninformed().filter(kind="information_request").last()
    if amends and unsent:  # which the applicant will never see, so this letter must say it all
        cited = [*(point for point in amends.points if point not in cited), *cited]
        text = text if amends.text in text else f"{amends.text}\n\n{text}".strip()
        inform_by = inform_by or unsent.inform_by
        void_letters(ctx, pk=unsent.pk)
        amends = application.requests.filter(answer=None, lapsed=False, sent_on__lt=unsent.dated).last()
    application.requests.create(sent_on=ctx.today, text=text, points=cited)
    if amends or unsent:
        title, done = "Amended request for information", "The Village amended its request for information."
    else:
        title, done = "Request for information", "The Village asked for more information."
    ctx.record(done)

    def write() -> None:
        issue_letter(
            ctx,
            "information_request",
            title,
            template="permits/review/letters/information_request.html",
            announcement=(
                "The Village needs more information before it can decide your application. Read the letter, "
                "then send your answer."
            ),
            context={
                "plan": plan,
                "points": cited,
                **comments,
                "text": text,
                "amends": amends,
                "answer_awaited": ANSWER_AWAITED.open_on(ctx.case),
                "last_day": deemed_after(application),
            },
            must_inform=True,
            inform_by=inform_by,
            enclosures=enclosures,
        )

    ctx.afterward(write)


def _was_answered(letter: Letter) -> bool:
    requests = subject_of(letter.case, Application).requests.filter(sent_on=letter.dated)
    return requests.exists() and not requests.filter(answer=None).exists()


WAS_RECEIVED["information_request"] = _was_answered


def count_as_information(
    ctx: ActContext, application: Application, version: PlanVersion, what: str, files: str = ""
) -> None:
    """Count this version as additional information, which closes the requests sent by then and starts the
    time to decide afresh. `what` opens the entry in the timeline, and `files` ends it."""
    submittal = application.submittals.create(version=version, received_on=version.received_on)
    application.requests.filter(answer=None, sent_on__lte=version.received_on).update(answer=submittal)
    recompute_state(ctx, application)
    text = f"{what} It arrived on {day(version.received_on)}, as plan version {version.number}."
    if request := application.open_request:
        text += f" The request of {day(request.sent_on)} is still open."
    elif due_on := decision_due_on(application):
        text += f" The decision is due by {day(due_on)}."
    ctx.record(text + files, on=version.received_on, plan=version.digest)
    # After the entry above, since an act's first entry is what its page reports.
    unsent = ctx.case.letters.uninformed().filter(kind="information_request")
    for letter in unsent.filter(dated__lte=version.received_on):
        mark_informed(ctx, letter, version.received_on, "answered, so it had reached the applicant")
    notify_parties(ctx.case, "Additional information received", text, tells=REVIEW())
    notify_staff(ctx.case, REVIEWERS, "Additional information received", text)


def note_revision(ctx: ActContext, application: Application, version: PlanVersion, files: str = "") -> None:
    """Record a revision that nobody asked for, and tell both sides."""
    text = f"A revision arrived on {day(version.received_on)}, as plan version {version.number}."
    ctx.record(f"{text}\n{version.note}".strip() + files, on=version.received_on, plan=version.digest)
    if application.complete_on:
        text += f" It moves no deadline unless the {NAMES.inspector} accepts it as additional information."
    notify_parties(ctx.case, "Revision received", text, tells=AN_EVENT)
    notify_staff(ctx.case, REVIEWERS, "Revision received", text)


def send_working_copy(
    ctx: ActContext, application: Application, occasion: PlanVersion.Occasion, note: str
) -> PlanVersion:
    """Freeze the applicant's working copy as the next plan version, and release their answers to comments."""
    if not (note or application.differs_from_plan):
        raise Refused("You have changed nothing. Change the plan, answer a comment, or write a note.", "note")
    for file in working_submittal(application).files:
        if file.row.came_with is None and looks_like_drawings(file):
            ctx.effects.append(
                f"{file.document} looks like drawings, but is listed as other information, so it replaces no "
                'sheet. If it should, go back and choose "Say what it contains".'
            )
    version = freeze_working_copy(ctx, application, occasion, note)
    send_answers(ctx, application)
    note_engineers(application, version.documents.all())
    return version


@act(
    "Send your answer",
    on=Application,
    by=APPLICANT,
    cites=INFORMATION_CITATION,
    form=SendWorkingCopyForm,
    place="",
    tab="plan",
    undo=AS_SENT,
)
def answer_request(ctx: ActContext, application: Application, *, note: str = "") -> None:
    """This is your formal answer, and it closes the request. Your working copy is frozen as a new
    version, and the Village then has {after_answer} to decide."""
    version = send_working_copy(ctx, application, PlanVersion.Occasion.ANSWER, note)
    count_as_information(ctx, application, version, "The request for information was answered.")


@act(
    "Send your revision",
    on=Application,
    by=APPLICANT,
    cites=INFORMATION_CITATION,
    form=SendWorkingCopyForm,
    place="",
    tab="plan",
    undo=AS_SENT,
)
def send_revision(ctx: ActContext, application: Application, *, note: str = "") -> None:
    """Your working copy is frozen as a new version. A revision that the Village did not ask for moves no
    deadline, unless the {inspector} accepts it as additional information."""
    version = send_working_copy(ctx, application, PlanVersion.Occasion.REVISION, note)
    note_revision(ctx, application, version)
    if not application.agreement_received_on and version.documents.filter(item=AGREEMENT).exists():
        application.agreement_received_on = ctx.today
        application.save(update_fields=["agreement_received_on"])


def _acceptable_revision(application: Application) -> PlanVersion | None:
    """Return the latest revision since the application was complete, unless something later already
    counts."""
    counted = application.versions.exclude(submittal=None).last()
    since = application.versions.filter(number__gt=counted.number if counted else 0)
    return since.filter(
        occasion=PlanVersion.Occasion.REVISION, received_on__gt=application.complete_on or date.max
    ).last()


@act(
    "Accept the revision as additional information",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=INFORMATION_CITATION,
    when=_acceptable_revision,
    tab="plan",
    undo=struck("submittals requests"),
    writes=Writes.LETTER,
)
def accept_revision(ctx: ActContext, application: Application) -> None:
    """Your decision is then due {after_answer} after the revision arrived, whether that is sooner or later
    than it is due now. The applicant is told."""
    version = _acceptable_revision(application)
    assert version is not None
    count_as_information(
        ctx, application, version, "The Village accepted a revision as additional information."
    )
