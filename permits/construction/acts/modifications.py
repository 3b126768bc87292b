"""Changes to an approved plan (15-8-8(d)(6))."""

from collections.abc import Collection, Sequence
from datetime import date

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import AS_SENT, struck
from casework.acts.wrapper import Writes, act
from casework.exceptions import Refused
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_staff
from ordinance.names import section
from permits.applications.acts.drafts import APPLICANT
from permits.applications.models import Application, plan_to_rule_on
from permits.construction.forms import RULINGS, ModificationRulingForm
from permits.construction.models import open_permit, permit_of
from permits.construction.queries import undecided_modifications
from permits.maintenance.agreements import note_plan_agreed_on
from permits.maintenance.from_plan import follow_approved_plan
from permits.plans.forms.sheet_choices import save_sheet_choices
from permits.plans.models import PlanVersion
from permits.plans.papers import Paper, listed_papers
from permits.plans.versions import VERSION_WRITES, drop_from_working_copy, release_struck_version
from permits.review.acts.paper import freeze_paper
from permits.review.acts.requests import send_working_copy
from permits.review.findings import barring_points
from permits.review.forms.requests import PaperVersionForm, SendWorkingCopyForm
from permits.review.models import Modification
from permits.review.queries import unchanged_plan

CITES = section("8(d)(6)")


def _open_modification(
    ctx: ActContext, application: Application, version: PlanVersion, files: str = ""
) -> None:
    """Open a modification for this version, in place of any that awaits a ruling, and tell staff."""
    undecided_modifications(application).update(outcome=Modification.Outcome.REPLACED)
    Modification.objects.create(version=version)
    text = f"A modification of the approved plan arrived, as plan version {version.number}."
    ctx.record(f"{text}\n{version.note}".strip() + files, on=version.received_on, plan=version.digest)
    notify_staff(ctx.case, [Role.INSPECTOR, Role.ENGINEER], "Plan modification", text)


@act(
    "Send your modification",
    on=Application,
    by=APPLICANT,
    cites=CITES,
    form=SendWorkingCopyForm,
    when=open_permit,
    place="",
    tab="construction",
    undo=AS_SENT,
)
def send_modification(ctx: ActContext, application: Application, *, note: str = "") -> None:
    """Your working copy is frozen as a new version and checked again. The Village will accept it, or tell
    you that it must be approved first. Until you hear, follow the approved plan."""
    version = send_working_copy(ctx, application, PlanVersion.Occasion.MODIFICATION, note)
    _open_modification(ctx, application, version)


@act(
    "Record a modification that came on paper",
    on=Application,
    by=COUNTER,
    cites=CITES,
    form=PaperVersionForm,
    when=open_permit,
    place="",
    tab="construction",
    undo=struck(
        f"{VERSION_WRITES} versions__modification", first=release_struck_version, corrected_by="correct_files"
    ),
)
def record_paper_modification(
    ctx: ActContext, application: Application, *, received_on: date, papers: Sequence[Paper], note: str = ""
) -> None:
    """Use this for e-mail too. Its files make a new plan version, for the {inspector} to rule on."""
    occasion, since = PlanVersion.Occasion.MODIFICATION, permit_of(application).issued_on
    version = freeze_paper(
        ctx, application, occasion, since, received_on=received_on, papers=papers, note=note
    )
    _open_modification(ctx, application, version, listed_papers(papers))


@act(
    "Rule on the modification",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=CITES,
    form=ModificationRulingForm,
    when=plan_to_rule_on,
    tab="construction",
    undo=struck("versions__modification practices agreements plan_documents working_data"),
    writes=Writes.LETTER,
)
def rule_on_modification(
    ctx: ActContext,
    application: Application,
    *,
    version: int,
    outcome: str,
    reasons: str = "",
    leave_out: Collection[str] = (),
    put_in: Collection[str] = (),
) -> None:
    """The permittee gets a letter. An accepted or approved modification becomes the plan that the site must
    follow."""
    plan, failing = unchanged_plan(application, version), barring_points(application)
    adopted = outcome in (Modification.Outcome.ACCEPTED, Modification.Outcome.APPROVED)
    if not (reasons or adopted):
        raise Refused("Give your reasons.", "reasons")
    if failing and not reasons:
        raise Refused("The plan is not shown to meet every standard. Give your ground.", "reasons")
    if adopted:
        note_plan_agreed_on(application)
    undecided_modifications(application).update(outcome=outcome)
    ruling = Modification.Outcome(outcome)
    text = f"Modification in plan version {plan.number}: {ruling.label.lower()}.\n{reasons}".strip()
    ctx.record(text + (save_sheet_choices(plan, leave_out, put_in) if adopted else ""))
    sections = {
        "Reasons": reasons,
        "Standards not shown to be met": [f"{point['title']}. {point['text']}" for point in failing],
    }
    title, lead = "Ruling on a plan modification", RULINGS[ruling][1]
    write_notice(ctx, "modification", title, lead, facts={"Plan": plan}, sections=sections)
    if adopted:
        follow_approved_plan(ctx, application, plan.data)
    elif outcome == Modification.Outcome.REFUSED:
        drop_from_working_copy(application, plan)
