"""The clerk's task when an online payment and the ledger may disagree, and the act that ends it."""

from collections.abc import Iterator

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Audience
from casework.cases.subjects import Subject
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.exceptions import Refused
from casework.ledger.accounts import accounts_of
from casework.ledger.acts import CITES, TABS
from casework.payments.forms import DiscrepancyForm
from casework.payments.models import Discrepancy
from casework.words import money

LOOK_INTO = duty(
    "online_payment",
    "Look into an online payment",
    CITES,
    owed_by=Role.CLERK,
    act="settle_discrepancy",
    days=2,
    business=True,
    reminders=(),
    target=True,
)


@derives(LOOK_INTO)
def discrepancies_to_settle(subject: Subject) -> Iterator[Due]:
    if not accounts_of(subject):
        return
    for found in subject.case.discrepancies.filter(settled_on=None).select_related("checkout"):
        title = f"Look into an online payment of {money(found.checkout.amount)}"
        yield Due(LOOK_INTO, "the question arose", key=found.pk, title=title)


@act(
    "Settle a question about an online payment",
    on=Subject,
    by=COUNTER,
    cites=CITES,
    form=DiscrepancyForm,
    place="",
    tab=TABS,
    undo=struck(also=lambda subject, inputs: [subject.case.discrepancies.all()]),
)
def settle_discrepancy(ctx: ActContext, subject: Subject, *, discrepancy: Discrepancy, note: str) -> None:
    """First compare the case's ledger with Stripe's dashboard, and put right whichever is wrong. This only
    ends the task, and changes no balance."""
    if not subject.case.discrepancies.filter(pk=discrepancy.pk, settled_on=None).update(settled_on=ctx.today):
        raise Refused("That question has already been settled.")
    ctx.record(f"A question about an online payment was settled.\n{note}", audience=Audience.OFFICE)
