"""Filing and withdrawing."""

from datetime import date
from decimal import Decimal
from typing import Any

from django import forms

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm, AsShownForm
from casework.acts.undo import final
from casework.acts.wrapper import act
from casework.cases.record import next_number
from casework.forms import ProseField
from casework.letters.issuing import issue_letter
from casework.letters.outbox import has_email, notify_parties, notify_staff
from casework.localtime import today
from casework.pages import Refused
from casework.village.models import Village
from casework.words import day, money
from permits.applications.acts.drafts import APPLICANT, note_conflicts
from permits.applications.completeness import arrivals, lacking, recount
from permits.applications.forms import site_answers
from permits.applications.models import Application, contacts_in_order
from permits.applications.task_list import document_tasks, unfinished
from permits.decisions.deadlines.review import deemed_after
from permits.fees import ledger
from permits.fees.models import LedgerEntry, rate_on
from permits.plans.advice import advice
from permits.plans.items import AGREEMENT
from permits.plans.models import PlanVersion
from permits.plans.versions import freeze_working_copy, preview, working_copy_in_brief, working_documents
from permits.review.findings import as_ruled, needing_a_person

CITES = "15-8-8(b)"
SITE_PARTS = {
    "title": "The project's name",
    "description": "What will be built",
    "address": "The site's address",
    "parcels": "The parcel numbers",
    "acres": "The site's acres",
    "legal_description": "The legal description",
}


def take_in(ctx: ActContext, application: Application, received_on: date) -> None:
    """Number the case, fix the rate and the reading under which it is filed, and invoice the fee."""
    case = ctx.case
    case.number, case.before_village = next_number("SW", received_on.year), True
    case.save(update_fields=["number", "before_village"])
    application.form_received_on = received_on
    application.fee_rate = rate = rate_on(received_on)
    application.strict_deemed_approval = Village.current().strict_deemed_approval
    application.save()
    application.ledger.create(
        kind=LedgerEntry.Kind.FEE, amount=rate.fee(case.site.acres or Decimal(0)), on=received_on
    )
    note_conflicts(application)


def acknowledge(ctx: ActContext, application: Application) -> None:
    owed, still_lacking = ledger.balance(application), lacking(application)
    announcement = f"The Village has your application, number {ctx.case.number}."
    if still_lacking:
        announcement += f" Review starts once it also has {' and '.join(still_lacking)}."
    if owed > 0:
        announcement += f" You owe {money(owed)}. {Village.current().payment_instructions}"
        if url := Village.current().payment_url:
            announcement += f" Or pay online at {url} and then give the Village the confirmation number."
    context = {
        "arrivals": arrivals(application),
        "lacking": still_lacking,
        "fee": ledger.fee(application),
        "balance": owed,
        "last_day": deemed_after(application),
    }
    issue_letter(
        ctx,
        "application_receipt",
        "Receipt of application and invoice",
        template="permits/applications/letters/application_receipt.html",
        announcement=announcement,
        context=context,
        signed_as="",
        appealable=False,
        must_inform=bool(still_lacking) and not has_email(ctx.case),  # or nothing tells them what is lacking
    )


class FilingForm(AsShownForm[Application]):
    """Check your answers."""

    template = "permits/applications/check_answers.html"
    button = "File the application"
    keeps_draft = False
    declared = forms.BooleanField(
        label="I am the applicant or act for them. This application is true and complete as far as I know.",
        error_messages={"required": "Confirm that the application is true before you file it."},
    )

    def clean(self) -> dict[str, Any]:
        if number := self.subject.case.number:
            raise forms.ValidationError(
                f"This application is already filed, as {number}. Nothing was filed twice."
            )
        return super().clean()

    def shown(self) -> dict[str, str]:
        application, acres = self.subject, self.subject.case.site.acres
        site = {SITE_PARTS[name]: str(value or "") for name, value in site_answers(application).items()}
        contacts = {
            f"The contact “{each.get_part_display()}”": f"{each.name}, {each.address}, {each.phone} "
            f"{each.email}"
            for each in application.contacts.all()
        }
        return {
            "The fee": money(rate_on(today()).fee(acres)) if acres else "",
            "The applicant": f"{application.applicant_name}, {application.applicant_address}",
            **site,
            **contacts,
            **working_copy_in_brief(application),
        }

    def answers(self) -> dict[str, Any]:
        application, rate = self.subject, rate_on(today())
        acres = application.case.site.acres
        return {
            "unfinished": unfinished(application),
            "contacts": contacts_in_order(application),
            "documents": document_tasks(application),
            "has_agreement": working_documents(application).filter(item=AGREEMENT).exists(),
            "attention": needing_a_person(
                as_ruled(application, preview(application, application.working_data))
            ),
            "advice": advice(application, application.working_data),
            "rate": rate,
            "fee": acres and rate.fee(acres),
        }


@act(
    "Check your answers and file",
    on=Application,
    by=APPLICANT,
    cites=CITES,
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
    if tasks := unfinished(application):
        raise Refused(f"Finish these before you file: {'; '.join(task.title for task in tasks)}.")
    version = freeze_working_copy(ctx, application, PlanVersion.Occasion.FILED)
    application.plan_received_on = ctx.today
    has_agreement = version.documents.filter(item=AGREEMENT).exists()
    application.agreement_received_on = ctx.today if has_agreement else None
    take_in(ctx, application, ctx.today)
    ctx.record(f"The application was filed, as {ctx.case.number}.", plan=version.digest)
    recount(ctx, application)
    ctx.afterward(lambda: acknowledge(ctx, application))
    body = (
        "It was filed online. Its clock starts on the day that the Village has "
        f"{' and '.join(lacking(application))}."
    )
    notify_staff(ctx.case, COUNTER, "New application", body)


class WithdrawForm(ActForm[Application]):
    reason = ProseField("Why is it withdrawn?", rows=2, required=False)


def end_by_withdrawal(ctx: ActContext, application: Application, on: date, reason: str) -> None:
    text = f"The application was withdrawn on {day(on)}."
    ctx.record(f"{text}\n{reason}".strip(), on=on)
    notify_parties(
        ctx.case,
        "Application withdrawn",
        f"{text} The fee is not refunded. To go ahead later, file a new application.",
    )
    notify_staff(
        ctx.case, [Role.INSPECTOR, Role.ENGINEER], "Application withdrawn", f"{text} No decision is due."
    )


@act(
    "Withdraw the application",
    on=Application,
    by=(Role.LEAD,),
    cites=CITES,
    form=WithdrawForm,
    place="more",
    tab="application",
    undo=final("It is the applicant's own withdrawal. They can file again."),
)
def withdraw(ctx: ActContext, application: Application, *, reason: str = "") -> None:
    """This ends the review and cannot be undone. The fee is not refunded. To go ahead later you would file
    again, with a new fee."""
    end_by_withdrawal(ctx, application, ctx.today, reason)
