"""Referral to the Village Attorney, and what a court then orders (15-8-13(i) to (k))."""

from collections.abc import Collection
from datetime import date
from decimal import Decimal

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Audience, Document
from casework.editions.history import key_on
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import Addressee
from casework.words import counted, day, money
from enforcement import letters
from enforcement.acts.orders import retract
from enforcement.forfeitures import Offenses, offenses_between
from enforcement.forms.orders import JudgmentForm, ReferralForm
from enforcement.models import Violation
from ordinance.names import NAMES, section


@act(
    f"Refer it to the {NAMES.attorney}",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("13(i)"),
    form=ReferralForm,
    place="",
    tab="court",
    undo=struck("referred_on"),
    writes=Writes.LETTER,
)
def refer_to_attorney(ctx: ActContext, violation: Violation, *, request: str) -> None:
    """This writes a referral letter for staff only. Then download the evidence file, which holds it, and
    deliver that to the {attorney}."""
    violation.referred_on = ctx.today
    violation.save(update_fields=["referred_on"])
    ctx.record(f"The violation was referred to the {NAMES.attorney}.", edition=key_on(ctx.today))
    letters.referral_to_attorney(violation, request, ctx.today).issue(
        ctx,
        "referral",
        appealable=False,
        audience=Audience.OFFICE,
        to=Addressee(f"The {NAMES.attorney}", "", ""),
    )


def _check_rate(offenses: list[Offenses], a_day: Decimal, days: int) -> None:
    """Refuse an amount that the Chapter did not allow on that many of the days of violation."""
    allowed_on = sum(run.days for run in offenses if run.least <= a_day <= run.most)
    if len(offenses) == 1 and not allowed_on:
        raise Refused(
            f"The Chapter allows from {offenses[0].rate} for each day ({section('13(j)')}).", "a_day"
        )
    if allowed_on < min(max(days, 1), sum(run.days for run in offenses)):
        raise Refused(
            f"The Chapter allowed that on {counted(allowed_on, 'day')} of this violation "
            f"({section('13(j)')}): {'; '.join(map(str, offenses))}. If the court ordered two amounts, "
            "record each by itself.",
            "a_day",
        )


@act(
    "Record a court's outcome",
    on=Violation,
    by=COUNTER,
    cites=section("13(j), (k)"),
    form=JudgmentForm,
    place="",
    tab="court",
    undo=struck("judgments orders"),
)
def record_judgment(
    ctx: ActContext,
    violation: Violation,
    *,
    on: date,
    court: str,
    outcome: str,
    a_day: Decimal | None = None,
    days: int | None = None,
    prosecution_costs: Decimal | None = None,
    injunction: str = "",
    retracted: Collection[str] = (),
    copy: Document | None = None,
) -> None:
    """The court collects a forfeiture; it is not one of the Village's costs and never goes on the tax
    roll. An order that the court retracted ends at once."""
    violation.refuse_before_it_began(on, "on")
    if a_day is not None and not violation.authority:
        _check_rate(offenses_between(violation.began_on, min(on, violation.ended_on or on)), a_day, days or 0)
    if (a_day is None) != (days is None):
        raise Refused("Enter both the amount for each day and the number of days.", "days")
    if days and days > (most := min(violation.days, (on - violation.began_on).days + 1)):
        raise Refused(f"The violation had lasted only {counted(most, 'day')}.", "days")
    ctx.confirm_if_duplicate(
        violation.judgments.filter(on=on, court__iexact=court).exists(), f"That court's order of {day(on)}"
    )
    judgment = violation.judgments.create(
        on=on,
        court=court,
        outcome=outcome,
        a_day=a_day,
        days=days,
        prosecution_costs=prosecution_costs,
        injunction=injunction,
    )
    lines = [f"The court's outcome was recorded: {court}.", outcome]
    if a_day:
        lines.append(f"Forfeiture: {money(judgment.forfeiture)}.")
    if injunction:
        lines.append(f"Injunction: {injunction}")
    for order in violation.in_force.filter(pk__in=retracted):
        refuse_if_before(on, order.issued_on, "That order was issued", "on")
        lines.append(retract(ctx, violation, order, "a court", on))
    ctx.attach(copy, "The court's order")
    ctx.record("\n".join(lines), on=on)
