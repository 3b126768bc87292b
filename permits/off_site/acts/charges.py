"""What a site owes for facilities beyond its own land, and its payment."""

from datetime import date
from decimal import Decimal

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.exceptions import Refused, refuse_if_before
from casework.ledger.accounts import Account
from casework.ledger.forms import refuse_more_than_is_owed
from casework.ledger.models import Kind, LedgerEntry
from casework.ledger.posting import enter, link_receipt, pay, reverse
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_parties
from casework.payments.queries import how_to_pay
from casework.words import day, money, to_cents
from ordinance.names import section
from permits.applications.models import KIND, OFF_SITE, Application
from permits.off_site.deadlines import PAY
from permits.off_site.forms import SHARE_CITATIONS, PaymentForm, ReversalForm, ShareForm
from permits.off_site.models import lapsed_fees, owed
from standards.findings import figure


def check_acres(application: Application, acres: Decimal) -> None:
    """Refuse more acres than the site has."""
    if (whole := application.case.site.acres) and acres > whole:
        raise Refused(f"The site has only {figure(whole, 'acres')}.", "acres")


def add_charge(
    ctx: ActContext, application: Application, kind: str, amount: Decimal, basis: str
) -> LedgerEntry:
    """Add a charge to the site's off-site account. The user must confirm one that looks like a duplicate."""
    twins = application.charges.filter(kind=kind, amount=amount, reversal=None)
    ctx.confirm_if_duplicate(twins.exists(), f"That charge of {money(amount)}")
    return enter(application, OFF_SITE, kind, amount, ctx.today, description=basis)


def payment_sections(application: Application) -> dict[str, str | list[str]]:
    """Return the sections on payment for a letter that adds a charge, or none if nothing is due."""
    if (deadline := PAY.open_on(application.case)) is None:
        return {}
    entries = [
        f"{day(entry.on)}. {entry.label}: {money(entry.amount)}" for entry in application.charges.all()
    ]
    to_pay = f"Pay {money(owed(application))} by {day(deadline.due_on)}. {how_to_pay(application.case)}"
    if len(entries) > 1:
        to_pay += "\n\nThat is the whole balance. It includes anything that an earlier letter asked for."
    return {"This site's off-site account": entries if len(entries) > 1 else [], "What to pay": to_pay}


@act(
    "Charge a share of off-site costs",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=section("8(d)(12)"),
    form=ShareForm,
    place="more",
    tab="money",
    undo=struck("case__ledger"),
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
    share, citation = to_cents(cost * acres / of_acres), SHARE_CITATIONS[Kind(kind)]
    basis = f"{work.rstrip('.')}: {figure(acres)} of {figure(of_acres, 'acres')}, of {money(cost)}."
    charge = add_charge(ctx, application, kind, share, basis)
    ctx.record(f"{Kind(kind).label}: {money(share)}.\n{basis}", citation=citation)
    lead = f"This site's share is {money(share)} ({citation})."

    def write() -> None:
        sections = {"How it was figured": basis, **payment_sections(application)}
        link_receipt(charge, write_notice(ctx, "share", Kind(kind).label, lead, sections=sections))

    ctx.afterward(write)


@act(
    "Record a payment of these costs",
    on=Application,
    by=COUNTER,
    cites=section("7(e)(2)c"),
    form=PaymentForm,
    when=lambda application: owed(application) > 0,
    place="",
    tab="money",
    undo=struck("case__ledger", corrected_by="transfer_payment"),
    writes=Writes.INSTRUMENT,
)
def record_charge_payment(
    ctx: ActContext, application: Application, *, amount: Decimal, on: date, reference: str, method: str = ""
) -> None:
    """The applicant gets a receipt. This is not the application fee, and starts no clock."""
    refuse_if_before(on, application.form_received_on, "The application arrived", "on")
    refuse_more_than_is_owed(application, OFF_SITE, amount)
    pay(ctx, application, OFF_SITE, amount=amount, on=on, method=method, reference=reference)


@act(
    "Reverse this entry",
    on=Application,
    by=COUNTER,
    cites=section("8(c)(7)"),
    form=ReversalForm,
    place="",
    tab="money",
    undo=struck("case__ledger"),
)
def reverse_charge(ctx: ActContext, application: Application, *, entry: LedgerEntry, reason: str) -> None:
    """It stays in the ledger beside its reversal, its letter or receipt is void, and the applicant is told.
    For a check that bounced, record it as returned instead."""
    reverse(ctx, application, entry, reason)
    ctx.record(text := f"An entry of {money(abs(entry.amount))} for off-site costs was reversed.\n{reason}")
    notify_parties(ctx.case, "Off-site costs corrected", text, tells=AN_EVENT)


OFF_SITE_ACCOUNT = Account[Application](
    OFF_SITE,
    KIND,
    title="Off-site costs",
    toward="off-site costs",
    receipt_kind="charge_receipt",
    lapsed=lapsed_fees,
)
