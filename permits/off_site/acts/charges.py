"""What a site owes for facilities beyond its own land, and its payment."""

from datetime import date
from decimal import Decimal

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.exceptions import Refused, refuse_if_before
from casework.ledger.ledgers import Ledger, Payment
from casework.ledger.receipts import (
    issue_receipt,
    question_twin_payment,
    refuse_to_lose_credit,
    void_receipt,
)
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_parties
from casework.village.models import Village
from casework.words import day, money, to_cents
from permits.applications.models import KIND, Application
from permits.off_site.deadlines import PAY
from permits.off_site.forms import SHARE_CITATIONS, PaymentForm, ReversalForm, ShareForm
from permits.off_site.models import Charge, owed
from standards.findings import figure


def check_acres(application: Application, acres: Decimal) -> None:
    """Refuse more acres than the site has."""
    if (whole := application.case.site.acres) and acres > whole:
        raise Refused(f"The site has only {figure(whole, 'acres')}.", "acres")


def add_charge(ctx: ActContext, application: Application, kind: str, amount: Decimal, basis: str) -> None:
    """Add a charge to the site's off-site account. The user must confirm one that looks like a duplicate."""
    twins = application.charges.filter(kind=kind, amount=amount, reversal=None)
    ctx.question_twin(twins.exists(), f"That charge of {money(amount)}")
    application.charges.create(kind=kind, amount=amount, on=ctx.today, basis=basis)


def payment_sections(application: Application) -> dict[str, str | list[str]]:
    """Return the sections on payment for a letter that adds a charge, or none if nothing is due."""
    if (deadline := PAY.open_on(application.case)) is None:
        return {}
    entries = [
        f"{day(entry.on)}. {entry.get_kind_display()}: {money(entry.amount)}"
        for entry in application.charges.all()
    ]
    pay = (
        f"Pay {money(owed(application))} by {day(deadline.due_on)}. {Village.current().payment_instructions}"
    )
    if len(entries) > 1:
        pay += "\n\nThat is the whole balance. It includes anything that an earlier letter asked for."
    return {"This site's off-site account": entries if len(entries) > 1 else [], "What to pay": pay}


@act(
    "Charge a share of off-site costs",
    on=Application,
    by=(Role.INSPECTOR,),
    cites="15-8-8(d)(12)",
    form=ShareForm,
    place="more",
    tab="money",
    undo=struck("charges"),
    writes=Writes.LETTER,
)
def charge_share(
    ctx: ActContext,
    application: Application,
    *,
    kind: str,
    work: str,
    cost: Decimal,
    acres: Decimal,
    of_acres: Decimal,
) -> None:
    """The site's share is in proportion to its acres. The applicant gets a letter with the arithmetic."""
    check_acres(application, acres)
    if acres > of_acres:
        raise Refused("The site's acres cannot be more than all the acres served.", "acres")
    share, citation = to_cents(cost * acres / of_acres), SHARE_CITATIONS[Charge.Kind(kind)]
    basis = f"{work.rstrip('.')}: {figure(acres)} of {figure(of_acres, 'acres')}, of {money(cost)}."
    add_charge(ctx, application, kind, share, basis)
    ctx.record(f"{Charge.Kind(kind).label}: {money(share)}.\n{basis}", citation=citation)
    lead = f"This site's share is {money(share)} ({citation})."

    def write() -> None:
        sections = {"How it was figured": basis, **payment_sections(application)}
        write_notice(ctx, "share", Charge.Kind(kind).label, lead, sections=sections)

    ctx.afterward(write)


@act(
    "Record a payment of these costs",
    on=Application,
    by=COUNTER,
    cites="15-8-7(e)(2)c",
    form=PaymentForm,
    when=lambda application: owed(application) > 0,
    place="",
    tab="money",
    undo=struck("charges", corrected_by="transfer_payment"),
    writes=Writes.INSTRUMENT,
)
def record_charge_payment(
    ctx: ActContext, application: Application, *, amount: Decimal, on: date, reference: str, method: str = ""
) -> None:
    """The applicant gets a receipt. This is not the application fee, and starts no clock."""
    refuse_if_before(on, application.form_received_on, "The application arrived", "on")
    twins = application.charges.filter(kind=Charge.Kind.PAYMENT, amount=-amount, on=on, reversal=None)
    question_twin_payment(ctx, [twin.basis for twin in twins], amount, reference)
    basis = issue_receipt(ctx, "charge_receipt", "off-site costs", owed(application), amount, on, reference)
    application.charges.create(kind=Charge.Kind.PAYMENT, amount=-amount, on=on, basis=basis, method=method)


@act(
    "Reverse this entry",
    on=Application,
    by=COUNTER,
    cites="15-8-8(c)(7)",
    form=ReversalForm,
    place="",
    tab="money",
    undo=struck("charges"),
)
def reverse_charge(ctx: ActContext, application: Application, *, entry: Charge, reason: str) -> None:
    """It stays in the ledger beside its reversal, and the applicant is told."""
    if application.charges.filter(reverses=entry).exists():
        raise Refused("That entry has already been reversed.")
    refuse_to_lose_credit(ctx, entry.method)
    application.charges.create(
        kind=Charge.Kind.REVERSAL, amount=-entry.amount, on=ctx.today, basis=reason, reverses=entry
    )
    if entry.kind == Charge.Kind.PAYMENT:
        void_receipt(ctx, entry.basis)
    ctx.record(text := f"An entry of {money(abs(entry.amount))} for off-site costs was reversed.\n{reason}")
    notify_parties(ctx.case, "Off-site costs corrected", text, tells=AN_EVENT)


OFF_SITE_LEDGER = Ledger[Application](
    "off_site",
    KIND,
    "off-site costs",
    rows=lambda application: application.charges.all(),
    balance=owed,
    payments=lambda application: [
        Payment(entry, -entry.amount, entry.on, entry.basis.partition(": ")[2], method=entry.method)
        for entry in application.charges.filter(kind=Charge.Kind.PAYMENT, reversal=None)
    ],
    pay=lambda ctx, application, moved: record_charge_payment.run(
        ctx, application, amount=moved.amount, on=moved.on, reference=moved.reference, method=moved.method
    ),
    cancel=lambda ctx, application, entry, reason: reverse_charge.run(
        ctx, application, entry=entry, reason=reason
    ),
    pay_back=lambda application, amount, on, words, method: application.charges.create(
        kind=Charge.Kind.REFUND, amount=amount, on=on, basis=words, method=method
    ),
)
