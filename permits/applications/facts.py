"""What the letters and notices about an application's filing and review tell."""

import re
from typing import Any

from django.template.loader import render_to_string
from django.utils.html import format_html

from casework.acts.context import ActContext
from casework.ledger.facts import balance_in_words, balance_of
from casework.letters.facts import STAYS_TRUE, Fact
from casework.letters.issuing import issue_letter, reissue
from casework.letters.models import Letter, Telling
from casework.letters.outbox import has_email
from casework.payments.queries import how_to_pay
from casework.village.models import Village
from casework.words import money
from permits.applications.completeness import arrival_dates, missing_parts, review_standing
from permits.applications.models import Application, State
from permits.applications.state_machine import PENDING
from permits.decisions.deadlines.review import decide_by, deemed_after
from permits.fees import ledger

STAYS_TRUE.told_by("approval disapproval determination memorandum refund guarantee_ default")
STAYS_TRUE.told_by("shutdown_objection modification required_notice")
STAYS_TRUE.told_by("inspection_report inspection_copy final_notice new_owner charge_receipt")

# The paragraphs of a receipt that speak of the present, and not of the payment.
WHAT_COMES_NEXT = re.compile(r"<p>\s*Your application (?:is not|was) complete .*?</p>", re.DOTALL)
STILL_OWED = re.compile(r"<p>You still owe .*?</p>", re.DOTALL)


def _receipt_holds(told: Any, now: Any) -> bool:
    """Say whether a receipt is true. One that named no last day stays true when there comes to be one."""
    return isinstance(told, list) and told[:-1] == now[:-1] and told[-1] in (None, now[-1])


def issue_application_receipt(ctx: ActContext, application: Application) -> None:
    """Issue the receipt of application, which is also the invoice and says what is still missing."""
    owed, still_lacking = ledger.balance(application), missing_parts(application)
    announcement = f"The Village has your application, number {ctx.case.number}."
    if still_lacking:
        announcement += f" Review starts once it also has {' and '.join(still_lacking)}."
    if owed > 0:
        announcement += f" You owe {money(owed)}. {how_to_pay(ctx.case)}"
        if url := Village.current().payment_url:
            announcement += f" Or pay online at {url} and then give the Village the confirmation number."
    context = {
        "arrivals": arrival_dates(application),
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


def _invoice_again(ctx: ActContext, application: Application, withdrawn: Telling) -> None:
    if application.state in PENDING and (missing_parts(application) or balance_of(application)):
        issue_application_receipt(ctx, application)


def _receipt_again(ctx: ActContext, application: Application, withdrawn: Telling) -> None:
    """Send the same receipt, with what is now owed and what now comes next."""
    assert isinstance(withdrawn, Letter)
    context = {
        "subject": application,
        "lacking": missing_parts(application),
        "last_day": decide_by(application),
    }
    html = WHAT_COMES_NEXT.sub(
        lambda _: render_to_string("casework/letters/next.html", context), withdrawn.html
    )
    owed = balance_of(application)
    still_owed = format_html("<p>You still owe {}. {}</p>", money(owed), how_to_pay(ctx.case))
    html = STILL_OWED.sub(lambda _: still_owed if owed else "", html)
    reissue(ctx, withdrawn, html.replace(">Balance<", ">Balance after this payment<"))


def says_besides(receipt: str) -> str:
    """Name what a receipt's HTML says besides the payment."""
    said = {"owed": STILL_OWED, "next": WHAT_COMES_NEXT}
    return " ".join(name for name, paragraph in said.items() if paragraph.search(receipt))


def _after_payment(application: Application, says: str) -> list[object]:
    owed = balance_of(application) if "owed" in says else None
    return [owed, *(review_standing(application) if "next" in says else [None])]


INVOICE = Fact[Application](
    "invoice",
    lambda application, about: [
        balance_of(application),
        application.state == State.WITHDRAWN,
        *review_standing(application),
    ],
    holds=_receipt_holds,
    retell=_invoice_again,
).told_by("application_receipt")
AFTER_PAYMENT = Fact[Application](
    "after_payment",
    _after_payment,
    holds=_receipt_holds,
    retell=_receipt_again,
    about=lambda letter: says_besides(letter.html),
).told_by("payment_receipt")
UNDER_REVIEW = Fact[Application](
    "under_review", lambda application, about: application.state in PENDING, latest_only=True
).told_by("information_request")

MEETING = Fact[Application](
    "meeting",
    lambda application, about: list(application.meetings.values_list("scheduled_for", "place", "held_on")),
)
READY_TO_FILE = Fact[Application](
    "ready_to_file", lambda application, about: application.has_met and not application.is_filed
)
WITHDRAWN = Fact[Application]("withdrawn", lambda application, about: application.state == State.WITHDRAWN)
TO_SUBMIT = Fact[Application](
    "to_submit", lambda application, about: [application.waived_items, application.alternative_submittals]
)
CHARGED = Fact[Application](
    "charged", lambda application, about: balance_of(application), postscript=balance_in_words
).told_by("share off_site")
