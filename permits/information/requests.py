"""Requests for information, their answers, and revisions that nobody asked for (15-8-8(c)(5))."""

from collections.abc import Collection
from datetime import date
from typing import Any

from permits.applications.life import PENDING
from permits.applications.models import Application
from permits.decisions.clocks import ANSWER_AWAITED, decision_due_on, deemed_after
from permits.decisions.completeness import recount
from permits.drafts.acts import APPLICANT, note_interests
from permits.plans.doubts import looks_like_drawings
from permits.plans.items import AGREEMENT
from permits.plans.models import PlanVersion
from permits.plans.submittal import working_submittal
from permits.plans.versions import (
    differences,
    freeze_working_copy,
    has_unsent_changes,
    preview,
    working_copy_in_brief,
    working_documents,
)
from permits.review.comments import comments_for_a_letter, draft_answers, send_answers
from permits.review.findings import as_ruled, chosen_points, needing_a_person
from permits.review.forms import PointsForm, unchanged_plan
from somerset.core.accounts.models import Role
from somerset.core.acts.wrapper import Writes, act
from somerset.core.cases.forms import AsShownForm, digest_of
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import AS_SENT, struck
from somerset.core.forms import ProseField
from somerset.core.notices.letters import (
    STILL_TO_GO,
    is_the_latest,
    issue_letter,
    mark_informed,
    void_letters,
)
from somerset.core.notices.outbox import notify_parties, notify_staff
from somerset.core.pages import Refused
from somerset.core.words import day

CITES = "15-8-8(c)(5)"
Occasion = PlanVersion.Occasion
REVIEWERS = [Role.INSPECTOR, Role.ENGINEER]


class RequestForm(PointsForm):
    button = "Send the request"
    sends_comments = True
    text = ProseField("Anything else that you need", required=False)

    def prepare(self) -> None:
        super().prepare()
        self.initial["text"] = self.recommended("request_information")


@act(
    "Request information",
    by=(Role.INSPECTOR,),
    cites=CITES,
    form=RequestForm,
    undo=struck("requests comments comments__replies", corrected_by="request_information"),
    writes=Writes.LETTER,
)
def request_information(
    step: Step, application: Application, *, version: int, points: Collection[str] = (), text: str = ""
) -> None:
    """The applicant gets a letter with what you choose below and the engineer's open comments. Your
    decision is then due {after_answer} after the answer arrives. If a request is already open, this one
    amends it."""
    plan, amends = unchanged_plan(application, version), application.open_request
    cited = chosen_points(application, points)
    comments, enclosures = comments_for_a_letter(step, application)
    if not (cited or comments["comments"] or text):
        raise Refused("Choose a finding, or write what you need.", "text")
    inform_by = deemed_after(application)
    unsent = step.case.letters.uninformed().filter(kind="information_request").last()
    if amends and unsent:  # which the applicant will never see, so this letter must say it all
        cited = [*(point for point in amends.points if point not in cited), *cited]
        text = text if amends.text in text else f"{amends.text}\n\n{text}".strip()
        inform_by = inform_by or unsent.inform_by
        void_letters(step, pk=unsent.pk)
        amends = application.requests.filter(answer=None, lapsed=False, sent_on__lt=unsent.dated).last()
    application.requests.create(sent_on=step.today, text=text, points=cited)
    if amends or unsent:
        title, done = "Amended request for information", "The Village amended its request for information."
    else:
        title, done = "Request for information", "The Village asked for more information."
    step.record(done)

    def write() -> None:
        issue_letter(
            step,
            "information_request",
            title,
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
                "answer_awaited": ANSWER_AWAITED.open_on(step.case),
                "last_day": deemed_after(application),
            },
            must_inform=True,
            inform_by=inform_by,
            enclosures=enclosures,
        )

    step.afterward(write)


STILL_TO_GO["information_request"] = lambda application, letter: (
    application.state in PENDING and is_the_latest(application, letter)
)


def count_as_information(
    step: Step, application: Application, version: PlanVersion, what: str, files: str = ""
) -> None:
    submittal = application.submittals.create(version=version, received_on=version.received_on)
    application.requests.filter(answer=None, sent_on__lte=version.received_on).update(answer=submittal)
    recount(step, application)
    text = f"{what} It arrived on {day(version.received_on)}, as plan version {version.number}."
    if request := application.open_request:
        text += f" The request of {day(request.sent_on)} is still open."
    elif due_on := decision_due_on(application):
        text += f" The decision is due by {day(due_on)}."
    step.record(text + files, on=version.received_on, plan=version.digest)
    # After the entry above, since an act's first entry is what its page reports.
    unsent = step.case.letters.uninformed().filter(kind="information_request")
    for letter in unsent.filter(dated__lte=version.received_on):
        mark_informed(step, letter, version.received_on, "answered, so it had reached the applicant")
    notify_parties(step.case, "Additional information received", text)
    notify_staff(step.case, REVIEWERS, "Additional information received", text)


def note_revision(step: Step, application: Application, version: PlanVersion, files: str = "") -> None:
    text = f"A revision arrived on {day(version.received_on)}, as plan version {version.number}."
    step.record(f"{text}\n{version.note}".strip() + files, on=version.received_on, plan=version.digest)
    if application.complete_on:
        text += " It moves no deadline unless the Building Inspector accepts it as additional information."
    notify_parties(step.case, "Revision received", text)
    notify_staff(step.case, REVIEWERS, "Revision received", text)


def send_working_copy(
    step: Step, application: Application, occasion: PlanVersion.Occasion, note: str
) -> PlanVersion:
    if not (note or has_unsent_changes(application)):
        raise Refused("You have changed nothing. Change the plan, answer a comment, or write a note.", "note")
    for file in working_submittal(application).files:
        if file.row.came_with is None and looks_like_drawings(file):
            step.effects.append(
                f"{file.document} looks like drawings, but is listed as other information, so it replaces no "
                'sheet. If it should, go back and choose "Say what it contains".'
            )
    version = freeze_working_copy(step, application, occasion, note)
    send_answers(step, application)
    note_interests(application)
    return version


class SendForm(AsShownForm):
    template = "plans/send.html"
    note = ProseField(
        "Cover note",
        required=False,
        help_text="Say what changed, and answer anything that is not a numbered comment.",
    )

    def shown(self) -> dict[str, str]:
        answers = list(draft_answers(self.subject).values_list("comment", "text", "document"))
        return working_copy_in_brief(self.subject) | {"The answers to comments": digest_of(answers)}

    def review(self) -> dict[str, Any]:
        application, findings = self.subject, preview(self.subject, self.subject.working_data)
        open_comments = application.comments.filter(closed_on=None).exclude(sent_on=None)
        drafts = draft_answers(application).select_related("comment", "by")
        last = application.approved_plan or application.plan
        return {
            "last": last,
            "changes": differences(last, application.working_data, working_documents(application), findings),
            "answers": drafts.order_by("comment__number", "id"),
            "unanswered": open_comments.exclude(replies__in=drafts),
            "attention": needing_a_person(as_ruled(application, findings)),
        }


@act("Send your answer", by=APPLICANT, cites=CITES, form=SendForm, place="", undo=AS_SENT)
def answer_request(step: Step, application: Application, *, note: str = "") -> None:
    """This is your formal answer, and it closes the request. Your working copy is frozen as a new
    version, and the Village then has {after_answer} to decide."""
    version = send_working_copy(step, application, Occasion.ANSWER, note)
    count_as_information(step, application, version, "The request for information was answered.")


@act("Send your revision", by=APPLICANT, cites=CITES, form=SendForm, place="", undo=AS_SENT)
def send_revision(step: Step, application: Application, *, note: str = "") -> None:
    """Your working copy is frozen as a new version. A revision that the Village did not ask for moves no
    deadline, unless the Building Inspector accepts it as additional information."""
    version = send_working_copy(step, application, Occasion.REVISION, note)
    note_revision(step, application, version)
    if not application.agreement_received_on and version.documents.filter(item=AGREEMENT).exists():
        application.agreement_received_on = step.today
        application.save(update_fields=["agreement_received_on"])


def _acceptable_revision(application: Application) -> PlanVersion | None:
    """The latest revision since the application was complete, unless something later already counts."""
    counted = application.versions.exclude(submittal=None).last()
    since = application.versions.filter(number__gt=counted.number if counted else 0)
    return since.filter(
        occasion=Occasion.REVISION, received_on__gt=application.complete_on or date.max
    ).last()


@act(
    "Accept the revision as additional information",
    by=(Role.INSPECTOR,),
    cites=CITES,
    when=_acceptable_revision,
    undo=struck("submittals requests"),
    writes=Writes.LETTER,
)
def accept_revision(step: Step, application: Application) -> None:
    """Your decision is then due {after_answer} after the revision arrived, whether that is sooner or later
    than it is due now. The applicant is told."""
    version = _acceptable_revision(application)
    assert version is not None
    count_as_information(
        step, application, version, "The Village accepted a revision as additional information."
    )
