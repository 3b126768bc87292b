"""Approving, disapproving and issuing. The decision and its notice are one act."""

from collections.abc import Collection, Sequence
from datetime import date

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import DECISION_STANDS, struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Document
from casework.exceptions import Refused
from casework.letters.issuing import issue_letter
from casework.letters.outbox import notify_parties
from casework.words import day
from ordinance.names import NAMES, section
from permits.applications.models import Application
from permits.applications.state_machine import STATE_MACHINE
from permits.decisions import forms
from permits.decisions.conditions import standard_conditions
from permits.decisions.deadlines.review import decide_by, deemed_after
from permits.decisions.facts import BEFORE_THE_PERMIT
from permits.decisions.models import Decision, Prerequisite, unmet_prerequisites
from permits.decisions.permit import A_DECISION, begin_permit
from permits.decisions.prerequisites import tell_if_ready_to_issue
from permits.guarantees.ledger import shortfall
from permits.guarantees.models import Guarantee
from permits.maintenance.agreements import can_be_signed
from permits.maintenance.renewal import conditions_set_on_appeal, put_away_copied_agreement
from permits.plans.forms.sheet_choices import save_sheet_choices
from permits.review.acts.comments import comments_for_a_letter, files_of_unsent_comments
from permits.review.findings import barring_points, chosen_points
from permits.review.queries import unchanged_plan

INSPECTOR = (Role.INSPECTOR,)
UNTIL_SENT = struck(
    f"{A_DECISION} prerequisites required_notices comments comments__replies plan_documents",
    also=files_of_unsent_comments,
    then=put_away_copied_agreement,
    final_once_sent=DECISION_STANDS,
)


def _require(application: Application, kinds: Collection[str], others: Sequence[str]) -> list[str]:
    """Add the prerequisites that are not already outstanding, and return the text of all that were asked
    for."""
    wanted = [(kind, Prerequisite.Kind(kind).label) for kind in kinds]
    wanted += [(Prerequisite.Kind.OTHER, text) for text in others]
    for kind, text in wanted:
        application.prerequisites.get_or_create(kind=kind, text=text, met_on=None)
    return [text for _, text in wanted]


def _all_met(application: Application) -> bool:
    return not (unmet_prerequisites(application) or shortfall(application))


def _inform_by(ctx: ActContext, application: Application) -> date | None:
    """Return the deadline that this decision meets, by which its letter must go out too."""
    due_on = decide_by(application)
    return due_on if due_on and due_on >= ctx.today else deemed_after(application)


@act(
    "Approve",
    on=Application,
    by=INSPECTOR,
    cites=section("8(c)(2)"),
    form=forms.ApprovalForm,
    tab="permit",
    undo=UNTIL_SENT,
    writes=Writes.LETTER,
)
def approve(
    ctx: ActContext,
    application: Application,
    *,
    version: int,
    ground: str = "",
    special_conditions: Sequence[str] = (),
    notices: Sequence[str] = (),
    before_issue: Collection[str] = (),
    others_before_issue: Sequence[str] = (),
    leave_out: Collection[str] = (),
    put_in: Collection[str] = (),
) -> None:
    """This approves the application, plan and maintenance agreement, and stops the review clock. If nothing
    must come first, the permit is issued now and is valid for {permit_term}. Otherwise the applicant gets a
    notice of approval, and you issue the permit later."""
    plan, failing = unchanged_plan(application, version), barring_points(application)
    if failing and not ground:
        raise Refused(
            "The plan is not shown to meet every standard. Record your ground for approving it.", "ground"
        )
    inform_by = _inform_by(ctx, application)
    decision = application.decisions.create(
        version=plan,
        outcome=Decision.Outcome.APPROVED,
        decided_on=ctx.today,
        by=ctx.by,
        reasons=ground,
        points=failing,
        special_conditions=[
            *special_conditions,
            *conditions_set_on_appeal(application),
            *(application.required_notices.create(before=step).condition for step in notices),
        ],
    )
    if shortfall(application):
        before_issue = [*before_issue, Prerequisite.Kind.GUARANTEE]
    _require(application, before_issue, others_before_issue)
    text = f"The application was approved, with plan version {plan.number}."
    if failing:
        text += f"\nIt was approved over: {'; '.join(point['title'] for point in failing)}. Ground: {ground}"
    ctx.record(text + save_sheet_choices(plan, leave_out, put_in))
    if _all_met(application):
        STATE_MACHINE.move(application, "issue_permit")
        _issue(ctx, application, decision, inform_by)
        return
    issue_letter(
        ctx,
        "approval",
        "Notice of approval",
        template="permits/decisions/letters/approval.html",
        announcement="Your application is approved, but do not start work yet. The letter lists what must "
        "come before the permit is issued.",
        context={
            "decision": decision,
            "prerequisites": unmet_prerequisites(application),
            "can_be_signed": can_be_signed(application),
        },
        must_inform=True,
        inform_by=inform_by,
    )


def _issue(
    ctx: ActContext, application: Application, decision: Decision, inform_by: date | None = None
) -> None:
    """Issue the permit today, and write its letter after the act."""
    permit = begin_permit(ctx, application, decision, ctx.today)
    valid = f"It is valid through {day(permit.valid_through)}."
    ctx.record(f"The permit was issued. {valid}", citation=section("8(c)(3)"))

    def write() -> None:
        issue_letter(
            ctx,
            "permit",
            "Storm water management permit",
            template="permits/decisions/letters/permit.html",
            announcement=f"Your permit is issued. {valid} Tell the {NAMES.inspector} at least "
            f"{ctx.case.edition.work_notice} before you start work.",
            context={
                "decision": decision,
                "permit": permit,
                "conditions": standard_conditions(ctx.case.edition),
            },
            must_inform=True,
            inform_by=inform_by,
        )

    ctx.afterward(write)


@act(
    "Issue the permit",
    on=Application,
    by=INSPECTOR,
    cites=section("8(c)(3)"),
    when=_all_met,
    tab="permit",
    undo=UNTIL_SENT,
    writes=Writes.INSTRUMENT,
)
def issue_permit(ctx: ActContext, application: Application) -> None:
    """Everything that had to come first is done. The applicant gets the permit, and its {permit_term} start
    today."""
    _issue(ctx, application, application.decisions.latest("id"))


@act(
    "Disapprove",
    on=Application,
    by=INSPECTOR,
    cites=section("8(c)(4)"),
    form=forms.DisapprovalForm,
    tab="permit",
    undo=UNTIL_SENT,
    writes=Writes.LETTER,
)
def disapprove(
    ctx: ActContext,
    application: Application,
    *,
    version: int,
    points: Collection[str] = (),
    reasons: str = "",
) -> None:
    """The applicant gets a letter with your reasons and their right of appeal. Once the letter has gone out
    it cannot be undone: filing again is a new application, with a new fee."""
    plan, cited = unchanged_plan(application, version), chosen_points(application, points)
    if not (cited or reasons):
        raise Refused("Give your reasons: choose a finding, or write them.", "reasons")
    inform_by = _inform_by(ctx, application)
    decision = application.decisions.create(
        version=plan,
        outcome=Decision.Outcome.DISAPPROVED,
        decided_on=ctx.today,
        by=ctx.by,
        reasons=reasons,
        points=cited,
    )
    comments, enclosures = comments_for_a_letter(ctx, application)
    ctx.record(
        "\n".join(["The application was disapproved.", *(point["title"] for point in cited), reasons]).strip()
    )
    issue_letter(
        ctx,
        "disapproval",
        "Notice of disapproval",
        template="permits/decisions/letters/disapproval.html",
        announcement="Your application is disapproved, and no work may start. The letter gives the reasons "
        "and your right of appeal.",
        context={"decision": decision, **comments},
        enclosures=enclosures,
        must_inform=True,
        inform_by=inform_by,
    )


@act(
    "Require something before issue",
    on=Application,
    by=INSPECTOR,
    cites=section("8(e)"),
    form=forms.PrerequisitesForm,
    place="more",
    tab="permit",
    undo=struck("prerequisites"),
)
def require_before_issue(
    ctx: ActContext,
    application: Application,
    *,
    before_issue: Collection[str] = (),
    others_before_issue: Sequence[str] = (),
) -> None:
    """The applicant is told now, and can get started. This is no decision and stops no clock. If the
    application is deemed approved, whatever is still undone becomes an overdue condition."""
    if not (required := _require(application, before_issue, others_before_issue)):
        raise Refused("Choose or write at least one thing.", "before_issue")
    text = "\n".join(["The Village set what must be done before a permit is issued.", *required])
    ctx.record(text)
    notify_parties(ctx.case, "Required before your permit", text, tells=BEFORE_THE_PERMIT())


@act(
    "Record a requirement as done",
    on=Application,
    by=COUNTER,
    cites=section("8(c)(3)"),
    form=forms.PrerequisiteMetForm,
    place="",
    tab="permit",
    undo=struck("prerequisites guarantee"),
)
def meet_prerequisite(
    ctx: ActContext,
    application: Application,
    *,
    prerequisite: Prerequisite,
    note: str,
    met_on: date,
    outcome: str = "met",
    evidence: Document | None = None,
) -> None:
    """When the last one is done, the {inspector} can issue the permit."""
    waived = outcome == "waived"
    if waived and not ctx.by.is_inspector:
        raise Refused(f"Only the {NAMES.inspector} can drop a requirement.", "outcome")
    if prerequisite.kind == Prerequisite.Kind.GUARANTEE:
        if not waived:
            raise Refused(
                "Record the guarantee under Financial guarantee. This is done once all of it is posted.",
                "outcome",
            )
        Guarantee.objects.filter(application=application).update(construction=0, maintenance=0)
    application.prerequisites.filter(pk=prerequisite.pk).update(met_on=met_on, waived=waived)
    ctx.attach(evidence, prerequisite.text)
    ctx.record(f"{'No longer required' if waived else 'Done'}: {prerequisite}\n{note}", on=met_on)
    if _all_met(application):
        tell_if_ready_to_issue(ctx, application)
