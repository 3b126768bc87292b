"""The Village Engineer's review of findings."""

from collections.abc import Collection
from decimal import Decimal

from django.urls import reverse

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Audience
from casework.exceptions import Refused
from casework.letters.outbox import notify_staff
from casework.words import counted
from ordinance.names import NAMES, section
from permits.applications.models import Application
from permits.plans.versions import check_latest_version
from permits.plans.working_data import is_under_review
from permits.review import checklist
from permits.review.findings import LIMIT_UNITS, ReviewedFinding, determinations_for, reviewed_findings
from permits.review.forms import findings
from permits.review.models import Determination, Disposition, Recommendation
from permits.review.queries import unchanged_plan
from standards.findings import Status, figure
from standards.village import SETTLING, DeterminationKind, figures_of

ENGINEER = (Role.ENGINEER,)
REVIEW_CITATION = section("9(a)")
CHANGED = "The plan or its findings changed while you were working. Look at them again."


def review_page(application: Application) -> str:
    """Return the address of the engineer's review page."""
    return reverse("review", args=[application.case_id])


def _current_findings(application: Application, keys: Collection[str]) -> list[ReviewedFinding]:
    """Return the findings with these keys, or refuse if any has changed since the page was opened."""
    wanted = set(keys)
    current = [reviewed for reviewed in reviewed_findings(application) if reviewed.key in wanted]
    if len(current) < len(wanted):
        raise Refused(CHANGED)
    return current


@act(
    "Accept findings",
    on=Application,
    by=ENGINEER,
    cites=REVIEW_CITATION,
    form=findings.AcceptForm,
    when=is_under_review,
    place="",
    tab="plan",
    then=review_page,
    undo=struck("dispositions"),
)
def accept_findings(ctx: ActContext, application: Application, *, keys: Collection[str]) -> None:
    """You agree with what the portal found. Your word carries to later versions while a finding is
    unchanged."""
    accepted = _current_findings(application, keys)
    Disposition.objects.bulk_create(
        Disposition(
            application=application,
            fingerprint=reviewed.key,
            status=reviewed.finding.status,
            by=ctx.by,
            on=ctx.today,
        )
        for reviewed in accepted
    )
    ctx.record(
        f"{counted(len(accepted), 'finding')} accepted.", audience=Audience.OFFICE, findings=sorted(keys)
    )


@act(
    "Overrule a finding",
    on=Application,
    by=ENGINEER,
    cites=REVIEW_CITATION,
    form=findings.OverruleForm,
    when=is_under_review,
    place="",
    tab="plan",
    then=review_page,
    undo=struck("dispositions"),
)
def overrule_finding(
    ctx: ActContext, application: Application, *, key: str, status: str, reason: str
) -> None:
    """Your result replaces the portal's, for the applicant too. They see your reason only if a letter cites
    this finding."""
    [reviewed] = _current_findings(application, [key])
    application.dispositions.create(fingerprint=key, status=status, reason=reason, by=ctx.by, on=ctx.today)
    text = (
        f'"{reviewed.title}" was overruled, from "{reviewed.finding.status.label}" to '
        f'"{Status(status).label}".'
    )
    ctx.record(f"{text}\n{reason}", audience=Audience.OFFICE)


@act(
    "Record a determination",
    on=Application,
    by=(Role.ENGINEER, Role.INSPECTOR),
    cites=section("7"),
    form=findings.DeterminationForm,
    when=is_under_review,
    place="",
    tab="plan",
    then=review_page,
    undo=struck("determinations", then=check_latest_version),
)
def record_determination(
    ctx: ActContext,
    application: Application,
    *,
    key: str,
    kind: str,
    reason: str,
    limit: Decimal | None = None,
) -> None:
    """A determination is something that the Chapter leaves to the Village. The plan is checked again with it,
    and the applicant sees it on the finding, with your name and reason."""
    finding = _current_findings(application, [key])[0].finding
    if DeterminationKind(kind) not in determinations_for(finding):
        raise Refused("That determination does not fit this finding.", "kind")
    if kind == DeterminationKind.GAP_SIGNED_OFF and not ctx.by.is_engineer:
        raise Refused(f"Only the {NAMES.engineer} may sign off a gap in the hydrology.", "kind")
    if (kind == DeterminationKind.LOWER_LIMIT) != (limit is not None):
        raise Refused("Enter a limit only for a lower limit, and always for one.", "limit")
    determination = application.determinations.create(
        kind=kind,
        rule=finding.rule,
        subject=finding.subject,
        figures=figures_of(finding) if kind in (*SETTLING, DeterminationKind.GAP_SIGNED_OFF) else "",
        limit=limit,
        reason=reason,
        by=ctx.by,
        on=ctx.today,
    )
    check_latest_version(ctx, application)
    lowered = "" if limit is None else f" The limit is {figure(limit, LIMIT_UNITS[finding.rule])}."
    ctx.record(
        f'A determination was made on "{ReviewedFinding(finding).title}".{lowered}\n{determination}',
        citation=finding.citation,
    )


@act(
    "Withdraw a determination",
    on=Application,
    by=(Role.ENGINEER, Role.INSPECTOR),
    cites=section("7"),
    form=findings.WithdrawDeterminationForm,
    when=is_under_review,
    place="",
    tab="plan",
    then=review_page,
    undo=struck("determinations", then=check_latest_version),
)
def withdraw_determination(
    ctx: ActContext, application: Application, *, determination: Determination, reason: str
) -> None:
    """The plan is checked again without it. It stays on the record."""
    if determination.kind == DeterminationKind.VARIANCE:
        raise Refused(f"Only the {NAMES.commission} can change a variance.")
    application.determinations.filter(pk=determination.pk).update(withdrawn_on=ctx.today)
    check_latest_version(ctx, application)
    ctx.record(f"A determination was withdrawn.\n{determination}\n{reason}")


@act(
    "Checklist of clauses that need judgment",
    on=Application,
    by=ENGINEER,
    cites=REVIEW_CITATION,
    form=findings.ChecklistForm,
    when=is_under_review,
    place="",
    tab="plan",
    then=review_page,
    undo=struck("versions__checklist", corrected_by="answer_checklist"),
)
def answer_checklist(
    ctx: ActContext, application: Application, *, version: int, answers: dict[str, tuple[str, str]]
) -> None:
    """Answer as many as you can now, and the rest later. What falls short is offered to the {inspector} for
    the next letter, with your note."""
    plan = unchanged_plan(application, version)
    for clause, (answer, note) in answers.items():
        plan.checklist.create(clause=clause, answer=answer, note=note)
    given = [answer for _, answer in checklist.clauses_of(application).values()]
    ctx.record(
        f"The checklist was saved: {sum(map(bool, given))} of {len(given)} answered.",
        audience=Audience.OFFICE,
        answers={clause: list(answer_and_note) for clause, answer_and_note in answers.items()},
    )


@act(
    "Make a recommendation",
    on=Application,
    by=ENGINEER,
    cites=section("8(c)(2)"),
    form=findings.RecommendationForm,
    when=is_under_review,
    place="",
    tab="plan",
    undo=struck("versions__recommendations", corrected_by="recommend"),
)
def recommend(
    ctx: ActContext, application: Application, *, version: int, outcome: str, text: str = ""
) -> None:
    """It goes to the {inspector}, who decides. The applicant is not told."""
    if outcome != Recommendation.Outcome.APPROVE and not text:
        raise Refused("Give the conditions, the information needed or the reasons.", "text")
    plan = unchanged_plan(application, version)
    failing = [
        reviewed.title for reviewed in reviewed_findings(application) if reviewed.status is Status.FAIL
    ]
    if failing and outcome == Recommendation.Outcome.APPROVE:
        ctx.effects.append(
            f"You recommend approval of a plan that fails {counted(len(failing), 'standard')}, such as "
            f"{failing[0]}."
        )
    recommendation = plan.recommendations.create(outcome=outcome, text=text, by=ctx.by, on=ctx.today)
    summary = (
        f"The {NAMES.engineer} recommends, for plan version {plan.number}: "
        f"{recommendation.get_outcome_display().lower()}.\n{text}"
    ).strip()
    ctx.record(summary, audience=Audience.OFFICE)
    notify_staff(ctx.case, [Role.INSPECTOR], "Ready for your decision", summary)
