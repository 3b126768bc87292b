"""Which guarantees answer for a violation's costs, and drawing on them (15-8-11(a), 15-8-13(l))."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import partial
from itertools import product
from typing import Any

from django import forms
from django.db.models import QuerySet

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Audience, Case
from casework.letters.issuing import Addressee
from casework.letters.outbox import notify_staff
from casework.pages import Refused
from casework.words import day, money
from enforcement.models import Cost, Violation
from permits.applications.models import Application
from permits.guarantees.acts.releases import draw
from permits.guarantees.ledger import Debt, drawable
from permits.guarantees.models import GuaranteeEntry, Portion

CITES = "15-8-13(l)"


def _answerable(application: Application) -> Iterator[str]:
    yield application.applicant_name
    yield from (each.name for each in application.responsibilities.all())
    yield from (Addressee(*each.poster).name for each in application.instruments.all())


def _renewal_line(violation: Violation) -> list[Application]:
    return violation.application.with_those_it_renews if violation.application else []


def guaranteed_under(violation: Violation) -> list[Application]:
    """A renewal leaves the guarantee on the earlier case. None answers for a stranger, such as a lot's
    owner."""
    line = _renewal_line(violation)
    return line if any(violation.is_against(name) for each in line for name in _answerable(each)) else []


def in_guarantee(violation: Violation) -> dict[str, Decimal]:
    line = guaranteed_under(violation)
    held = {
        portion: sum((drawable(each, portion) for each in line), Decimal(0)) for portion in Portion.values
    }
    return {portion: there for portion, there in held.items() if there}


def use_guarantee_first(violation: Violation) -> None:
    if in_guarantee(violation):
        raise Refused("The guarantee must be used first (15-8-13(l)).")


def count_draw(ctx: ActContext, violation: Violation, entry: GuaranteeEntry, amount: Decimal) -> None:
    description = f"From the {entry.portion} portion"
    violation.costs.create(
        kind=Cost.Kind.GUARANTEE, description=description, amount=-amount, on=entry.on, draw=entry
    )
    ctx.record(f"{money(amount)} was taken from the guarantee's {entry.portion} portion.", on=entry.on)


def uncounted_draws(violation: Violation) -> dict[GuaranteeEntry, Decimal]:
    """Those made on the site's page since the violation began, and how much of each pays no cost yet."""
    found = {}
    for application in guaranteed_under(violation):
        draws = application.guarantee_entries.filter(
            kind=GuaranteeEntry.Kind.DRAW, drawn_for=None, reversal=None, on__gte=violation.began_on
        )
        for entry in draws:
            counted = Cost.objects.filter(draw=entry, reversal=None)
            found[entry] = sum((cost.amount for cost in counted), -entry.amount)
    return {entry: left for entry, left in found.items() if left > 0}


def _credit(case: Case, ctx: ActContext, entry: GuaranteeEntry, amount: Decimal) -> None:
    with lock_related_case(ctx, case) as (there, violation):
        count_draw(there, violation, entry, amount)


def debts_on(application: Application) -> list[Debt]:
    """On this permit and its renewals."""
    own = [
        Debt(
            each.case,
            each.owed,
            [cost.draw for cost in each.costs.filter(reversal=None) if cost.draw],
            partial(_credit, each.case),
        )
        for each in application.violations.all()
        if guaranteed_under(each)
    ]
    return own + [debt for renewal in application.renewals.all() for debt in debts_on(renewal)]


def draws_of(violation: Violation, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """What an act on its costs may write on the site."""
    return [GuaranteeEntry.objects.filter(application__in=_renewal_line(violation))]


class TakeForm(ActForm[Violation]):
    afresh = forms.BooleanField(
        label="That paid for other work, so draw again for these costs", required=False
    )

    def prepare(self) -> None:
        draws = uncounted_draws(self.subject)
        self.about = "\n".join(
            f"{money(left)} was already drawn on the site's page on {day(entry.on)}, for: {entry.reason} It "
            "counts first."
            for entry, left in draws.items()
        )
        if not draws:
            del self.fields["afresh"]


@act(
    "Take it from the guarantee",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=CITES,
    form=TakeForm,
    when=lambda violation: violation.owed > 0 and (in_guarantee(violation) or uncounted_draws(violation)),
    tab="costs",
    undo=struck("costs billed_on", also=draws_of),
)
def take_from_guarantee(ctx: ActContext, violation: Violation, *, afresh: bool = False) -> None:
    """As much as is owed is drawn: for a maintenance violation from that portion first, and otherwise from
    construction first. Whoever posted it gets a letter."""
    for entry, left in ({} if afresh else uncounted_draws(violation)).items():
        if amount := min(violation.owed, left):
            count_draw(ctx, violation, entry, amount)
    if not violation.owed:
        return
    told = ctx.case.letters.filter(kind="village_work", informed_on__isnull=False, voided_on=None).first()
    noticed_on = violation.noticed_on or (told.informed_on if told else None)
    if noticed_on is None:
        raise Refused(
            "A draw needs earlier written notice (15-8-11(a)). Record that the notice of violation was "
            "served, or that the notice of work went out."
        )
    portions = sorted(Portion.values, reverse=violation.basis == Violation.Basis.AGREEMENT)
    for portion, holder in product(portions, guaranteed_under(violation)):
        with lock_related_case(ctx, holder.case) as (there, application):
            if amount := min(violation.owed, drawable(application, portion)):
                reason = f"The Village's costs in {ctx.case.number}."
                entry = draw(
                    there, application, portion, amount, ctx.today, reason, noticed_on, drawn_for=ctx.case
                )
                count_draw(ctx, violation, entry, amount)


def point_out_a_double_draw(ctx: ActContext, violation: Violation) -> None:
    """Only a person can say whether two draws paid for the same work."""
    taken = {-cost.amount for cost in violation.costs.filter(kind=Cost.Kind.GUARANTEE, reversal=None)}
    for entry, amount in uncounted_draws(violation).items():
        if amount in taken:
            text = (
                f"{money(amount)} was drawn on the site's page on {day(entry.on)}, and the same amount was "
                "taken for these costs. If both paid for the same work, reverse the site's draw."
            )
            ctx.record(text, audience=Audience.OFFICE)
            notify_staff(ctx.case, [Role.INSPECTOR], "A cost may have been drawn twice", text)
