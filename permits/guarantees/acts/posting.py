"""Requiring a guarantee, taking one in, and correcting its ledger."""

from datetime import date
from decimal import Decimal

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Audience, Document
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import void_letters, write_notice
from casework.words import counted, day, money
from ordinance.names import section
from permits.applications.models import Application
from permits.applications.state_machine import PENDING, REFUSED_OR_ENDED
from permits.decisions import prerequisites
from permits.decisions.models import Prerequisite
from permits.guarantees.forms import PostingForm, RenewalForm, ReversalForm, SetGuaranteeForm
from permits.guarantees.ledger import (
    ZERO,
    amount_awaited,
    debts_of,
    held,
    next_sequence,
    required_guarantee,
    shortfall,
)
from permits.guarantees.models import Guarantee, GuaranteeEntry, Instrument, Portion
from permits.guarantees.statements import send_statement

CITES = section("11")


def follow_guarantee(ctx: ActContext, application: Application, on: date | None = None) -> None:
    """Keep the guarantee a prerequisite of the permit for as long as any of it is not posted."""
    if required_guarantee(application) is None or application.state in REFUSED_OR_ENDED:
        return
    if shortfall(application):
        prerequisites.require(application, Prerequisite.Kind.GUARANTEE)
    else:
        prerequisites.meet(ctx, application, Prerequisite.Kind.GUARANTEE, on or ctx.today)


def _where_amount_is_offered(application: Application) -> str:
    if amount_awaited(application):
        return "next"
    return "more" if application.state in PENDING else ""


@act(
    "Set the guarantee's amount",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=section("11(a)"),
    form=SetGuaranteeForm,
    place=_where_amount_is_offered,
    tab="money",
    undo=struck("guarantee prerequisites", needed_by="post_guarantee", corrected_by="set_guarantee"),
    writes=Writes.LETTER,
)
def set_guarantee(
    ctx: ActContext, application: Application, *, construction: Decimal, yearly: Decimal, years: int
) -> None:
    """The applicant gets a letter. No permit can be issued until all of it is posted. Setting it again
    replaces the amount, and zero requires none."""
    maintenance = yearly * years
    Guarantee.objects.update_or_create(
        application=application,
        defaults={"construction": construction, "maintenance": maintenance, "years": years},
    )
    lead = f"The Village requires a financial guarantee of {money(construction + maintenance)}."
    ctx.record(lead)
    facts = {
        "Construction": money(construction),
        "Maintenance": f"{money(maintenance)}: {money(yearly)} a year for {counted(years, 'year')}",
        "Still to post": money(shortfall(application)),
    }
    sections = {
        "What to do": "Bring the Village a letter of credit, a surety bond or cash in a form that it "
        "accepts. It must let the Village use the money, after written notice, to finish or maintain the "
        f"practices if you do not ({section('11(a)')}).",
        "When it is released": "The construction portion on certified as-built plans, or in part as stages "
        "are finished. The maintenance portion when responsibility passes to someone else "
        f"({section('11(b)')}).",
    }
    write_notice(
        ctx, "guarantee_required", "Financial guarantee required", lead, facts=facts, sections=sections
    )


@act(
    "Record a guarantee as posted",
    on=Application,
    by=COUNTER,
    cites=CITES,
    form=PostingForm,
    when=required_guarantee,
    place="",
    tab="money",
    undo=struck("instruments guarantee_entries prerequisites"),
    writes=Writes.INSTRUMENT,
)
def post_guarantee(
    ctx: ActContext,
    application: Application,
    *,
    kind: str,
    issuer: str,
    on: date,
    construction: Decimal = ZERO,
    maintenance: Decimal = ZERO,
    number: str = "",
    expires_on: date | None = None,
    scan: Document | None = None,
) -> None:
    """Record only an instrument that the Village accepts. You are warned well before it lapses."""
    if min(construction, maintenance) < 0 or not construction + maintenance:
        raise Refused("Enter an amount.", "construction")
    if kind == Instrument.Kind.LETTER_OF_CREDIT and not expires_on:
        raise Refused("Enter the day on which the letter of credit expires.", "expires_on")
    refuse_if_before(expires_on or on, on, "It was posted", "expires_on")
    refuse_if_before(on, application.form_received_on, "The application arrived", "on")
    twins = application.instruments.filter(
        kind=kind,
        issuer__iexact=issuer,
        number__iexact=number,
        entries__kind=GuaranteeEntry.Kind.POSTING,
        entries__reversal=None,
    )
    if not number:
        twins = twins.filter(entries__on=on, entries__amount=construction or maintenance)
    ctx.confirm_if_duplicate(twins.exists(), "That guarantee")
    instrument = application.instruments.create(
        kind=kind, issuer=issuer, number=number, expires_on=expires_on, poster=application.addressee
    )
    sequence = next_sequence(application)
    entries = [
        application.guarantee_entries.create(
            instrument=instrument,
            portion=portion,
            kind=GuaranteeEntry.Kind.POSTING,
            amount=amount,
            on=on,
            sequence=sequence,
        )
        for portion, amount in zip(Portion.values, (construction, maintenance), strict=True)
        if amount
    ]
    ctx.attach(scan, str(instrument), Audience.OFFICE)
    follow_guarantee(ctx, application, on)
    owed = shortfall(application)
    then = f"{money(owed)} must still be posted." if owed else "The whole guarantee is now posted."
    if expires_on and instrument.lapsed:
        ctx.effects.append(lapsed := f"It lapsed after {day(expires_on)}, so it secures nothing.")
        then = f"{lapsed} {then}"
    elif expires_on:
        then += f" Keep it in force: it lapses after {day(expires_on)}."
    lead = f"The Village has received a guarantee of {money(construction + maintenance)}."
    send_statement(ctx, application, entries, "Receipt of a guarantee", lead, **{"What happens next": then})


@act(
    "Record its renewal",
    on=Application,
    by=COUNTER,
    cites=CITES,
    form=RenewalForm,
    place="",
    tab="money",
    undo=struck("instruments prerequisites", corrected_by="renew_instrument/{}"),
)
def renew_instrument(
    ctx: ActContext,
    application: Application,
    *,
    instrument: Instrument,
    expires_on: date,
    scan: Document | None = None,
) -> None:
    """Use this too for a last day that was entered wrongly. If a new instrument takes its place, post that
    one and release this."""
    refuse_if_before(expires_on, instrument.entries.earliest("on").on, "It was posted", "expires_on")
    application.instruments.filter(pk=instrument.pk).update(expires_on=expires_on)
    ctx.attach(scan, f"Renewal: {instrument}", Audience.OFFICE)
    ctx.record(f"A guarantee is now good through {day(expires_on)}.\n{instrument}")


@act(
    "Reverse an entry made in error",
    on=Application,
    by=COUNTER,
    cites=CITES,
    form=ReversalForm,
    place="",
    tab="money",
    undo=struck("guarantee_entries prerequisites"),
)
def reverse_guarantee_entry(
    ctx: ActContext, application: Application, *, entry: GuaranteeEntry, reason: str
) -> None:
    """The entry, and any made with it, stay in the ledger beside their reversal, and their letter is marked
    void. Then record what really happened."""
    if entry.drawn_for:
        raise Refused(
            f"That draw paid the Village's costs in {entry.drawn_for.number}. Reverse it under that case's "
            "costs, which corrects both ledgers."
        )
    for debt in debts_of(application):
        if any(draw.sequence == entry.sequence for draw in debt.paid_by):
            raise Refused(
                f"That draw counts toward the Village's costs in {debt.case.number}. Reverse it there first."
            )
    reverse_entries(ctx, application, entry, reason)


def reverse_entries(ctx: ActContext, application: Application, entry: GuaranteeEntry, reason: str) -> None:
    """Reverse an entry and those that were made with it, void their letter, and send a correction."""
    originals = list(
        application.guarantee_entries.filter(sequence=entry.sequence, reversal=None, reverses=None)
    )
    sequence = next_sequence(application)
    if not originals:
        raise Refused("That entry has already been reversed.")
    if any(
        original.amount > held(application, instrument=original.instrument, portion=original.portion)
        for original in originals
    ):
        raise Refused("Some of it has since been released or drawn. Reverse those entries first.")
    entries = [
        application.guarantee_entries.create(
            instrument=original.instrument,
            portion=original.portion,
            kind=GuaranteeEntry.Kind.REVERSAL,
            amount=-original.amount,
            on=ctx.today,
            reason=reason,
            sequence=sequence,
            reverses=original,
        )
        for original in originals
    ]
    void_letters(ctx, kind=f"guarantee_{entry.sequence}")
    lead = f"The {entry.kind} of {{amount}}, dated {day(entry.on)}, was made in error and is reversed."
    if entry.amount < 0:
        lead += " That amount is back in the guarantee."
    send_statement(ctx, application, entries, "Correction of a guarantee's ledger", lead, reason=reason)
