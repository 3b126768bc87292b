"""Filing and withdrawing."""

from datetime import date

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import final
from casework.acts.wrapper import act
from casework.cases.record import next_number
from casework.exceptions import Refused
from casework.letters.outbox import notify_parties, notify_staff
from casework.village.models import Village
from casework.words import day
from ordinance.names import section
from permits.applications.acts.drafts import APPLICANT, note_conflicts
from permits.applications.completeness import missing_parts, recompute_state
from permits.applications.facts import WITHDRAWN, issue_application_receipt
from permits.applications.forms.filing import FilingForm, WithdrawForm
from permits.applications.models import Application
from permits.applications.task_list import unfinished_tasks
from permits.fees.calculation import invoice_fee
from permits.plans.models import PlanVersion
from permits.plans.required_documents import AGREEMENT
from permits.plans.versions import freeze_working_copy

FILING_CITATION = section("8(b)")


def register_filing(ctx: ActContext, application: Application, received_on: date) -> None:
    """Number the case, invoice the fee, and fix the reading of deemed approval under which it is filed."""
    case = ctx.case
    case.number, case.before_village = next_number("SW", received_on.year), True
    case.save(update_fields=["number", "before_village"])
    application.form_received_on = received_on
    application.strict_deemed_approval = Village.current().strict_deemed_approval
    application.save()
    invoice_fee(application, received_on)
    note_conflicts(application)


@act(
    "Check your answers and file",
    on=Application,
    by=APPLICANT,
    cites=FILING_CITATION,
    form=FilingForm,
    place="",
    tab="application",
    undo=final(
        "It is the applicant's own filing. Only they can withdraw it.",
        "correct_date correct_details record_paper_withdrawal",
    ),
)
def file_application(ctx: ActContext, application: Application, *, declared: bool) -> None:
    """When you file, your plan is frozen as version 1 and you get a receipt with the invoice."""
    if not declared:
        raise Refused("Confirm that the application is true before you file it.", "declared")
    if tasks := unfinished_tasks(application):
        raise Refused(f"Finish these before you file: {'; '.join(task.title for task in tasks)}.")
    version = freeze_working_copy(ctx, application, PlanVersion.Occasion.FILED)
    application.plan_received_on = ctx.today
    has_agreement = version.documents.filter(item=AGREEMENT).exists()
    application.agreement_received_on = ctx.today if has_agreement else None
    register_filing(ctx, application, ctx.today)
    ctx.record(f"The application was filed, as {ctx.case.number}.", plan=version.digest)
    recompute_state(ctx, application)
    ctx.afterward(lambda: issue_application_receipt(ctx, application))
    body = (
        "It was filed online. Its clock starts on the day that the Village has "
        f"{' and '.join(missing_parts(application))}."
    )
    notify_staff(ctx.case, COUNTER, "New application", body)


def end_by_withdrawal(ctx: ActContext, application: Application, on: date, reason: str) -> None:
    """Record a withdrawal, and tell the parties and the reviewers. The caller moves the state."""
    text = f"The application was withdrawn on {day(on)}."
    ctx.record(f"{text}\n{reason}".strip(), on=on)
    notify_parties(
        ctx.case,
        "Application withdrawn",
        f"{text} The fee is not refunded. To go ahead later, file a new application.",
        tells=WITHDRAWN(),
    )
    notify_staff(
        ctx.case, [Role.INSPECTOR, Role.ENGINEER], "Application withdrawn", f"{text} No decision is due."
    )


@act(
    "Withdraw the application",
    on=Application,
    by=(Role.LEAD,),
    cites=FILING_CITATION,
    form=WithdrawForm,
    place="more",
    tab="application",
    undo=final("It is the applicant's own withdrawal. They can file again."),
)
def withdraw(ctx: ActContext, application: Application, *, reason: str = "") -> None:
    """This ends the review and cannot be undone. The fee is not refunded. To go ahead later you would file
    again, with a new fee."""
    end_by_withdrawal(ctx, application, ctx.today, reason)
