"""Drawing on a guarantee for a violation's costs (15-8-11(a), 15-8-13(l))."""

from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from itertools import product
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Audience, Case
from casework.exceptions import Refused
from casework.ledger.models import Kind
from casework.ledger.posting import enter
from casework.letters.outbox import notify_staff
from casework.words import day, money
from enforcement.forms.costs import TakeFromGuaranteeForm
from enforcement.models import COSTS, DrawCredit, Violation
from enforcement.party import question_a_namesake
from enforcement.queries import (
    drawable_by_portion,
    guaranteeing_applications,
    people_guaranteed,
    site_applications,
    uncounted_draws,
)
from ordinance.names import section
from permits.applications.models import Application
from permits.decisions.models import Prerequisite
from permits.guarantees.acts.releases import draw
from permits.guarantees.ledger import Debt, drawable
from permits.guarantees.models import GuaranteeEntry, Portion


def credit_draw(ctx: ActContext, violation: Violation, entry: GuaranteeEntry, amount: Decimal) -> None:
    """Credit this much of a draw on the guarantee against the violation's costs."""
    description = f"From the {entry.portion} portion"
    cost = enter(violation, COSTS, Kind.GUARANTEE, -amount, entry.on, description=description)
    DrawCredit.objects.create(cost=cost, draw=entry)
    ctx.record(f"{money(amount)} was taken from the guarantee's {entry.portion} portion.", on=entry.on)


def _question_whose_it_is(ctx: ActContext, violation: Violation) -> None:
    sites = site_applications(violation)
    question_a_namesake(ctx, violation, (person for site in sites for person in people_guaranteed(site)))


def _credit_from_site(case: Case, ctx: ActContext, entry: GuaranteeEntry, amount: Decimal) -> None:
    """Credit a draw that is made on the site's page to the violation whose case this is."""
    with lock_related_case(ctx, case) as (violation_ctx, violation):
        _question_whose_it_is(ctx, violation)
        credit_draw(violation_ctx, violation, entry, amount)


def debts_on(application: Application) -> list[Debt]:
    """Return the costs that an application's guarantee answers for, on its permit and on the renewals."""
    debts = [
        Debt(
            violation.case,
            violation.owed,
            [
                credit.draw
                for credit in DrawCredit.objects.filter(cost__in=violation.costs.filter(reversal=None))
            ],
            partial(_credit_from_site, violation.case),
        )
        for violation in application.violations.all()
        if guaranteeing_applications(violation)
    ]
    return debts + [debt for renewal in application.renewals.all() for debt in debts_on(renewal)]


def draws_of(violation: Violation, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the guarantee entries that an act on the violation's costs may write, so that it can be
    struck."""
    applications = site_applications(violation)
    return [model.objects.filter(application__in=applications) for model in (GuaranteeEntry, Prerequisite)]


@act(
    "Take it from the guarantee",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("13(l)"),
    form=TakeFromGuaranteeForm,
    when=lambda violation: (
        violation.owed > 0 and (drawable_by_portion(violation) or uncounted_draws(violation))
    ),
    tab="costs",
    undo=struck("case__ledger case__ledger__draw_credit billed_on", also=draws_of),
)
def take_from_guarantee(ctx: ActContext, violation: Violation, *, afresh: bool = False) -> None:
    """As much as is owed is drawn: for a maintenance violation from that portion first, and otherwise from
    construction first. Whoever posted it gets a letter."""
    owed, recorded = violation.owed, ctx.case.events.count()
    _take(ctx, violation, afresh)
    if ctx.case.events.count() > recorded + 1:
        ctx.sum_up(f"In all, {money(owed - violation.owed)} was taken from the guarantee.")


def _take(ctx: ActContext, violation: Violation, afresh: bool) -> None:
    _question_whose_it_is(ctx, violation)
    for entry, left in ({} if afresh else uncounted_draws(violation)).items():
        if amount := min(violation.owed, left):
            credit_draw(ctx, violation, entry, amount)
    if not violation.owed:
        return
    work_notice = ctx.case.letters.filter(
        kind="village_work", informed_on__isnull=False, voided_on=None
    ).first()
    noticed_on = violation.noticed_on or (work_notice.informed_on if work_notice else None)
    if noticed_on is None:
        raise Refused(
            f"A draw needs earlier written notice ({section('11(a)')}). Record that the notice of violation "
            "was served, or that the notice of work went out."
        )
    portions = sorted(Portion.values, reverse=violation.basis == Violation.Basis.AGREEMENT)
    for portion, holder in product(portions, guaranteeing_applications(violation)):
        with lock_related_case(ctx, holder.case) as (site_ctx, application):
            if amount := min(violation.owed, drawable(application, portion)):
                reason = f"The Village's costs in {ctx.case.number}."
                entry = draw(
                    site_ctx, application, portion, amount, ctx.today, reason, noticed_on, drawn_for=ctx.case
                )
                credit_draw(ctx, violation, entry, amount)


def point_out_a_double_draw(ctx: ActContext, violation: Violation) -> None:
    """Tell the Building Inspector of a draw on the site's page that equals one taken for these costs. Only a
    person can say whether two draws paid for the same work."""
    taken = {-cost.amount for cost in violation.costs.filter(kind=Kind.GUARANTEE, reversal=None)}
    for entry, amount in uncounted_draws(violation).items():
        if amount in taken:
            text = (
                f"{money(amount)} was drawn on the site's page on {day(entry.on)}, and the same amount was "
                "taken for these costs. If both paid for the same work, reverse the site's draw."
            )
            ctx.record(text, audience=Audience.OFFICE)
            notify_staff(ctx.case, [Role.INSPECTOR], "A cost may have been drawn twice", text)
