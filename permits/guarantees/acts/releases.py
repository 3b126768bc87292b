"""Releasing a guarantee (15-8-11(b)), and drawing on one (15-8-11(a))."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.kinds import subject_of
from casework.cases.models import Case
from casework.exceptions import Refused
from casework.ledger.acts import ledger_rows
from casework.letters.issuing import write_notice
from casework.words import day, money
from ordinance.names import NAMES, section
from permits.applications.models import Application
from permits.guarantees.forms import NO_NOTICE, DrawForm, NoticeOfDefaultForm, ReleaseForm
from permits.guarantees.ledger import (
    has_served_its_purpose,
    held,
    instruments_holding,
    is_covered,
    take_out,
    unpaid_debts,
)
from permits.guarantees.models import GuaranteeEntry, Instrument, Portion
from permits.guarantees.statements import poster_of, send_statement
from permits.maintenance.agreements import signed_agreement


def _check_release_allowed(application: Application, portion: str) -> None:
    """Refuse a release that 15-8-11(b) does not allow. Call it after the entries are made, since it judges
    what the release leaves."""
    if has_served_its_purpose(application, portion) or is_covered(application, portion):
        return
    if portion == Portion.MAINTENANCE:
        raise Refused(
            "The maintenance portion is released only once responsibility has passed to someone else "
            f"({section('11(b)(2)')}).",
            "portion",
        )
    if not application.permit:
        raise Refused("No work has been permitted, so no stage of it can be complete.", "portion")
    if not held(application, portion=portion):
        raise Refused(
            "The last of the construction portion is released only on certified as-built plans "
            f"({section('11(b)(1)')}).",
            "amount",
        )


@act(
    "Release some or all",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=section("11(b)"),
    form=ReleaseForm,
    when=held,
    place="",
    tab="money",
    undo=struck("guarantee_entries"),
    writes=Writes.LETTER,
)
def release_guarantee(
    ctx: ActContext,
    application: Application,
    *,
    portion: str,
    on: date,
    reason: str,
    amount: Decimal | None = None,
    instrument: Instrument | None = None,
) -> None:
    """Whoever posted it gets a letter to take to the issuer. Draw any costs that the Village has incurred
    first."""
    that_day = application.guarantee_entries.filter(
        kind=GuaranteeEntry.Kind.RELEASE, reversal=None, on=on, portion=portion
    )
    ctx.confirm_if_duplicate(
        amount and that_day.filter(amount=-amount).exists(), f"That release on {day(on)}"
    )
    entries = take_out(application, GuaranteeEntry.Kind.RELEASE, portion, amount, on, reason, instrument)
    _check_release_allowed(application, portion)
    if (unpaid := sum((debt.owed for debt in unpaid_debts(application)), Decimal(0))) > held(application):
        raise Refused(
            f"The Village is owed {money(unpaid)} for its work here. Take that from the guarantee first "
            f"({section('11(b)')}).",
            "amount",
        )
    still_needed = (
        portion == Portion.MAINTENANCE and application.permit and not is_covered(application, portion)
    )
    if still_needed and not signed_agreement(application):
        ctx.effects.append(
            f"It is released although no signed agreement is on record ({section('11(b)(2)')})."
        )
    title, lead = (
        "Partial release of a guarantee",
        f"The Village releases {{amount}} of the guarantee for {portion}.",
    )
    if not held(application, portion=portion):
        title = f"Release of the guarantee's {portion} portion"
        lead += " That is all that was left of that portion."
    if left := held(application):
        lead += f" The Village still holds {money(left)}."
    else:
        title = "Final release of a guarantee"
    send_statement(ctx, application, entries, title, lead, reason=reason)


@act(
    "Give notice before a draw",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=section("11(a)"),
    form=NoticeOfDefaultForm,
    when=held,
    place="",
    tab="money",
    undo=struck(needed_by="draw_on_guarantee"),
    writes=Writes.LETTER,
)
def give_notice_of_default(ctx: ActContext, application: Application, *, unmet: str) -> None:
    """The Village can draw on the guarantee only after this written notice has gone out."""
    ctx.record(f"Notice was given that the Chapter's requirements have not been met.\n{unmet}")
    then = (
        "Unless you put this right at once, the Village may use your guarantee to finish or maintain the "
        "practices. A cost beyond it may be billed to you, or placed on the tax roll as a special charge."
    )
    for to in dict.fromkeys(
        poster_of(application, instrument) for instrument in instruments_holding(application)
    ):
        write_notice(
            ctx,
            "default",
            "Notice before a draw on your guarantee",
            f"The requirements of Chapter {NAMES.chapter} have not been met on this site.",
            sections={"What is not met": unmet, "What happens next": then},
            to=to,
        )


def _cases_paid(application: Application, inputs: Mapping[str, Any]) -> list[int]:
    """Return the ids of the cases whose unpaid costs a draw would pay."""
    return [debt.case.pk for debt in unpaid_debts(application)]


def _their_costs(application: Application, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the ledger rows of the cases that a draw would pay, so that striking it restores them."""
    cases = Case.objects.filter(pk__in=_cases_paid(application, inputs))
    return [rows for case in cases for rows in ledger_rows(subject_of(case), inputs)]


@act(
    "Draw on it",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=section("11(a)"),
    form=DrawForm,
    when=held,
    place="",
    tab="money",
    above=_cases_paid,
    undo=struck("guarantee_entries prerequisites", also=_their_costs),
    writes=Writes.LETTER,
)
def draw_on_guarantee(
    ctx: ActContext,
    application: Application,
    *,
    portion: str,
    amount: Decimal,
    on: date,
    reason: str,
    instrument: Instrument | None = None,
) -> None:
    """This records the draw and tells whoever posted the guarantee. It first pays any costs that are unpaid
    on the site's violations. Present the demand to the issuer yourself."""
    if amount <= 0:
        raise Refused("Enter an amount.", "amount")
    notices = ctx.case.letters.filter(kind="default", voided_on=None)
    if (notice := notices.filter(informed_on__lte=on).last()) is None:
        late = (
            f"A draw needs earlier written notice ({section('11(a)')}). The notice had not gone out by that "
            "day."
        )
        raise Refused(late if notices.exists() else NO_NOTICE)
    that_day = application.guarantee_entries.filter(
        kind=GuaranteeEntry.Kind.DRAW, reversal=None, on=on, portion=portion
    )
    ctx.confirm_if_duplicate(
        that_day.filter(amount=-amount).exists(), f"A draw of {money(amount)} on {day(on)}"
    )
    left, parts = amount, 0
    for debt in unpaid_debts(application):
        if part := min(left, debt.owed):
            left, parts = left - part, parts + 1
            paying = f"{reason}\nIt pays the Village's costs in {debt.case.number}."
            entry = draw(ctx, application, portion, part, on, paying, notice.dated, instrument, debt.case)
            debt.credit(ctx, entry, part)
    if left:
        draw(ctx, application, portion, left, on, reason, notice.dated, instrument)
    if parts + bool(left) > 1:
        ctx.sum_up(f"In all, {money(amount)} was drawn from the guarantee for {portion}.", on)


def draw(
    ctx: ActContext,
    application: Application,
    portion: str,
    amount: Decimal,
    on: date,
    reason: str,
    noticed_on: date,
    instrument: Instrument | None = None,
    drawn_for: Case | None = None,
) -> GuaranteeEntry:
    """Enter a draw in the ledger, send its statement, and return its first entry."""
    entries = take_out(
        application, GuaranteeEntry.Kind.DRAW, portion, amount, on, reason, instrument, drawn_for
    )
    lead = (
        f"The Village has drawn {{amount}} from the guarantee for {portion}, after its notice of "
        f"{day(noticed_on)}."
    )
    send_statement(ctx, application, entries, "Draw on a guarantee", lead, reason=reason)
    return entries[0]
