"""Work by the Village and its costs: taken from the guarantee first, and then billed (15-8-13(e), (l))."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import product

from django import forms
from django.db.models import Q, QuerySet

from enforcement.guarantees import (
    count_draw,
    draws_of,
    guaranteed_under,
    in_guarantee,
    uncounted_draws,
    use_guarantee_first,
)
from enforcement.models import Cost, TaxRollItem, Violation, on_the_roll
from enforcement.party import let_party_in
from permits.guarantees.ledger import drawable
from permits.guarantees.models import Portion
from permits.guarantees.posting import reverse_entries
from permits.guarantees.releases import draw
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.acts.linked import reaching
from somerset.core.acts.money import LEDGERS, Ledger, Payment
from somerset.core.acts.striking import after_striking
from somerset.core.acts.wrapper import act
from somerset.core.cases.following import follows
from somerset.core.cases.forms import ActForm
from somerset.core.cases.models import Document
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.cases.uploads import UploadField
from somerset.core.clocks.calendar import DAY
from somerset.core.clocks.duties import duty
from somerset.core.clocks.reconciling import Due, derives, reconcile
from somerset.core.clocks.upgrading import upgrades
from somerset.core.forms import AmountField, PastDayField, ProseField, radios
from somerset.core.notices.letters import STILL_TO_GO, Addressee, void_letters, write_notice
from somerset.core.notices.models import Letter
from somerset.core.notices.outbox import notify_parties, notify_staff
from somerset.core.notices.receipts import PaymentTowardForm, is_the_same_payment, issue_receipt, void_receipt
from somerset.core.pages import Refused, not_before
from somerset.core.village.models import Village
from somerset.core.words import day, money

CITES, INSPECTOR, Kind = "15-8-13(l)", (Role.INSPECTOR,), Cost.Kind
RECOVER = duty(
    "recover_costs",
    "Recover the Village's costs: from the guarantee, and then by a bill",
    CITES,
    owed_by=Role.INSPECTOR,
    days=30,
    target=True,
)
PAY = duty(
    "pay_costs",
    "Pay the Village's bill",
    CITES,
    owed_by=Role.APPLICANT,
    act="record_cost_payment",
    days=30,
    reminders=(7,),
    target=True,
)


@derives("violation", RECOVER, PAY)
def cost_duties(violation: Violation) -> Iterator[Due]:
    if violation.owed > 0:
        yield (
            Due(PAY, "it was billed", violation.billed_on)
            if violation.billed_on
            else Due(RECOVER, "the cost was entered")
        )


def set_cost_clocks(step: Step, violation: Violation) -> None:
    reconcile(step)


def _replaced_bills(violation: Violation) -> "QuerySet[Letter]":
    """Every live bill but those on which the Board has acted."""
    bills = violation.case.letters.filter(kind="bill", voided_on=None).defer("html")
    acted = violation.costs.filter(kind=Kind.TAX_ROLL, reversal=None).order_by("on").last()
    return bills.filter(dated__gt=acted.on) if acted else bills


@upgrades("violation")
def _keep_one_bill(step: Step, violation: Violation) -> None:
    void_letters(step, pk__in=[bill.pk for bill in _replaced_bills(violation)][:-1])


@follows("violation")
def keep_the_bill_true(step: Step, violation: Violation) -> None:
    """Nothing goes to the Board that has not been on a bill, and no bill goes out with the wrong balance."""
    if not violation.billed_on or violation.owed in (0, violation.billed):
        return
    if (
        violation.owed > (violation.billed or 0)
        or step.case.letters.uninformed().filter(kind="bill").exists()
    ):
        violation.billed_on = None
        violation.save(update_fields=["billed_on"])


STILL_TO_GO["bill"] = lambda violation, letter: bool(violation.billed_on) and violation.payable > 0


class WorkForm(ActForm):
    button = "Record it and send the letter"
    why = radios(
        "Why did the Village step in?",
        [
            ("emergency", "An emergency: damage to property, public facilities or waters was likely"),
            ("default", "The responsible party did not comply after notice"),
        ],
    )
    on = PastDayField("Day of the work")
    description = ProseField("What was done, by whom, and what made it necessary?")


@act(
    "Record work by the Village",
    by=INSPECTOR,
    cites="15-8-13(e), (l)",
    form=WorkForm,
    place="",
    undo=struck("works case__parties", needed_by="add_cost"),
)
def record_work(step: Step, violation: Violation, *, why: str, on: date, description: str) -> None:
    """The responsible party is told, and warned that they will owe the cost. Then itemize each cost."""
    not_before(on, violation.began_on, "The violation began", "on")
    emergency = why == "emergency"
    if not emergency and not any(each.served_on and each.served_on <= on for each in violation.served):
        raise Refused(
            "Outside an emergency, a notice or order must have been served by the day of the work.", "why"
        )
    allowed_until = min(filter(None, (each.comply_by for each in violation.served)), default=None)
    if not emergency and allowed_until and on <= allowed_until:
        step.effects.append(
            f"The Village did the work although the responsible party had until {day(allowed_until)} to "
            "comply, so they may dispute its cost."
        )
    step.question_twin(violation.works.filter(on=on, description=description).exists(), "That work")
    let_party_in(violation)
    violation.works.create(emergency=emergency, on=on, description=description)
    lead = f"The Village {'took emergency action' if emergency else 'did work'} on the site on {day(on)}."
    step.record(f"{lead}\n{description}", on=on)
    then = (
        "The requirements of Chapter 15-8 were not met. You owe the cost, with any interest and legal "
        "costs. The Village will take it from any financial guarantee and bill you for the rest, which "
        "may go on the tax roll if it is not paid."
    )
    write_notice(
        step,
        "village_work",
        "Notice of work by the Village",
        lead,
        sections={"What was done": description, "What happens next": then},
    )


class CostForm(ActForm):
    button = "Add it"
    kind = radios("Kind of cost", [(kind.value, kind.label) for kind in Cost.SPENT])
    description = forms.CharField(
        label="What it was for",
        max_length=300,
        help_text="With the hours and rate, or for interest the rate and period.",
    )
    amount = AmountField("Amount, in dollars", max_value=10**8)
    on = PastDayField("Day it was incurred")
    invoice = UploadField("Invoice or time sheet", required=False)


@act(
    "Add a cost",
    by=COUNTER,
    cites=CITES,
    form=CostForm,
    when=lambda violation: violation.works.exists(),
    place="",
    undo=struck("costs billed_on", corrected_by="reverse_cost/{}"),
)
def add_cost(
    step: Step,
    violation: Violation,
    *,
    kind: str,
    description: str,
    amount: Decimal,
    on: date,
    invoice: Document | None = None,
) -> None:
    """The Chapter requires a detailed accounting, so enter each on its own line. A forfeiture is not a
    cost."""
    if kind not in Cost.SPENT or amount <= 0:
        raise Refused("Enter a kind of cost and an amount.", "amount")
    not_before(on, violation.began_on, "The violation began", "on")
    twins = violation.costs.filter(
        kind=kind, description__iexact=description, amount=amount, on=on, reversal=None
    )
    step.question_twin(twins.exists(), f"That cost of {money(amount)}")
    cost = violation.costs.create(kind=kind, description=description, amount=amount, on=on)
    violation.billed_on = None  # nothing goes to the Board that has not been on a bill
    violation.save(update_fields=["billed_on"])
    step.attach(invoice, f"Invoice: {description}")
    step.record(f"{cost.get_kind_display()}: {money(amount)}.\n{description}", on=on)


class TakeForm(ActForm):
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
    by=INSPECTOR,
    cites=CITES,
    form=TakeForm,
    when=lambda violation: violation.owed > 0 and (in_guarantee(violation) or uncounted_draws(violation)),
    undo=struck("costs billed_on", also=draws_of),
)
def take_from_guarantee(step: Step, violation: Violation, *, afresh: bool = False) -> None:
    """As much as is owed is drawn: for a maintenance violation from that portion first, and otherwise from
    construction first. Whoever posted it gets a letter."""
    for entry, left in ({} if afresh else uncounted_draws(violation)).items():
        if amount := min(violation.owed, left):
            count_draw(step, violation, entry, amount)
    if not violation.owed:
        return
    told = step.case.letters.filter(kind="village_work", informed_on__isnull=False, voided_on=None).first()
    if (noticed_on := violation.noticed_on or (told.informed_on if told else None)) is None:
        raise Refused(
            "A draw needs earlier written notice (15-8-11(a)). Record that the notice of violation was "
            "served, or that the notice of work went out."
        )
    portions = sorted(Portion.values, reverse=violation.basis == Violation.Basis.AGREEMENT)
    for portion, holder in product(portions, guaranteed_under(violation)):
        with reaching(step, holder.case) as (there, application):
            if amount := min(violation.owed, drawable(application, portion)):
                reason = f"The Village's costs in {step.case.number}."
                entry = draw(
                    there, application, portion, amount, step.today, reason, noticed_on, drawn_for=step.case
                )
                count_draw(step, violation, entry, amount)


def _accounting(violation: Violation) -> list[str]:
    return [
        f"{day(each.on)}. {each.get_kind_display()}: {each.description}. {money(each.amount)}"
        for each in violation.costs.all()
    ]


class BillForm(ActForm):
    def prepare(self) -> None:
        use_guarantee_first(self.subject)
        self.about = "\n".join(
            [f"{self.subject.name} owes {money(self.subject.owed)}.", *_accounting(self.subject)]
        )


@act(
    "Bill the costs",
    form=BillForm,
    by=COUNTER,
    cites=CITES,
    when=lambda violation: violation.owed > 0 and not violation.billed_on,
    undo=struck("billed_on billed", needed_by="record_board_action"),
)
def bill_costs(step: Step, violation: Violation) -> None:
    """The responsible party gets an itemized bill, which gives its due date."""
    use_guarantee_first(violation)
    violation.billed_on, violation.billed = step.today, violation.owed
    violation.save(update_fields=["billed_on", "billed"])
    lead = (
        f"You owe the Village {money(violation.owed)} for its work on the site. Pay it by "
        f"{day(step.today + PAY.period.length * DAY)}."
    )
    replaced = list(_replaced_bills(violation))
    void_letters(step, pk__in=[bill.pk for bill in replaced])
    if gone := [bill for bill in replaced if bill.has_gone_out]:
        lead += f" This is the whole balance. It replaces the bill of {day(gone[-1].dated)}."
    step.record(f"{money(violation.owed)} was billed.")
    sections: dict[str, str | list[str]] = {
        "The accounting": _accounting(violation),
        "How to pay": Village.current().payment_instructions,
        "If you do not pay": (
            "The Village Board may place it on the tax roll as a special charge or assessment against the "
            "land (Wis. Stat. 66.0627, 66.0703)."
        ),
    }
    write_notice(step, "bill", "Bill for the Village's costs", lead, sections=sections)


class PaymentForm(PaymentTowardForm):
    def prepare(self) -> None:
        self.initial["amount"] = self.subject.payable


@act(
    "Record a payment of costs",
    by=COUNTER,
    cites=CITES,
    form=PaymentForm,
    when=lambda violation: violation.payable > 0,
    place="",
    undo=struck("costs costs__tax_roll_items billed_on", corrected_by="transfer_payment"),
)
def record_cost_payment(
    step: Step, violation: Violation, *, amount: Decimal, on: date, reference: str
) -> None:
    """The responsible party gets a receipt. What they pay of a charge on the tax roll comes off the roll."""
    not_before(on, violation.began_on, "The violation began", "on")
    twins = violation.costs.filter(kind=Kind.PAYMENT, amount=-amount, on=on, reversal=None)
    step.question_twin(
        any(is_the_same_payment(each.description, reference) for each in twins),
        f"That payment of {money(amount)}",
    )
    words = issue_receipt(step, "cost_receipt", "its costs", violation.payable, amount, on, reference)
    payment = violation.costs.create(kind=Kind.PAYMENT, description=words, amount=-amount, on=on)
    if violation.owed < 0:
        _take_off_roll(step, violation, payment, min(amount, -violation.owed))


def _take_off_roll(step: Step, violation: Violation, payment: Cost, left: Decimal) -> None:
    for item in on_the_roll().filter(cost__violation=violation):
        if part := min(left, item.unpaid):
            left -= part
            words = f"Parcel {item.parcel}, {item.year} roll"
            cost = violation.costs.create(
                kind=Kind.OFF_ROLL, description=words, amount=part, on=payment.on, payment=payment
            )
            cost.tax_roll_items.create(
                parcel=item.parcel, kind=item.kind, year=item.year, amount=-part, offsets=item
            )
            step.record(
                text
                := f"{money(part)} was paid, and came off the {item.year} roll for parcel {item.parcel}.",
                on=payment.on,
            )
            notify_staff(
                step.case,
                [Role.CLERK],
                "The tax roll has changed",
                f"{text} If that year's file has gone to the county, tell the county.",
            )


class ReversalForm(ActForm):
    reason = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        cost = self.pick(self.subject.costs.filter(reversal=None, reverses=None, payment=None))
        self.about, self.chosen = f"{cost.get_kind_display()}: {money(abs(cost.amount))}", {"cost": cost}


def _undo(step: Step, violation: Violation, cost: Cost, reason: str) -> None:
    """What the entry did outside this ledger."""
    off_roll = violation.costs.filter(Q(payment=cost) | Q(tax_roll_items__offsets__cost=cost), reversal=None)
    for each in off_roll:
        violation.costs.create(
            kind=Kind.REVERSAL, description=reason, amount=-each.amount, on=step.today, reverses=each
        )
    if cost.kind == Kind.PAYMENT:
        void_receipt(step, cost.description)
    elif cost.kind == Kind.TAX_ROLL:  # each such entry was made with one letter
        earlier = violation.costs.filter(kind=Kind.TAX_ROLL, pk__lt=cost.pk).count()
        letters = step.case.events.standing().filter(name="record_board_action", data__has_key="letter")
        void_letters(step, pk=letters[earlier].data["letter"])
    elif cost.draw and cost.draw.drawn_for_id:
        with reaching(step, cost.draw.application.case) as (there, application):
            reverse_entries(there, application, cost.draw, reason)


@act(
    "Reverse this cost entry",
    by=COUNTER,
    cites="15-8-8(c)(7)",
    form=ReversalForm,
    place="",
    undo=struck("costs billed_on", also=draws_of),
)
def reverse_cost(step: Step, violation: Violation, *, cost: Cost, reason: str) -> None:
    """It stays in the accounting beside its reversal. A draw goes back into the guarantee, and a charge on
    the tax roll leaves the export. If more is then owed than was billed, bill it again."""
    if violation.costs.filter(reverses=cost).exists():
        raise Refused("That entry has already been reversed.")
    if cost.amount > violation.owed and violation.on_roll:
        raise Refused("That cost is on the tax roll. Reverse the tax roll's entry first.")
    violation.costs.create(
        kind=Kind.REVERSAL, description=reason, amount=-cost.amount, on=step.today, reverses=cost
    )
    _undo(step, violation, cost, reason)
    owed = violation.owed
    balance = (
        f"{money(owed)} is now owed."
        if owed >= 0
        else f"The Village has recovered {money(-owed)} too much, and owes it back."
    )
    step.record(text := f"An entry of {money(abs(cost.amount))} was reversed. {balance}\n{reason}")
    if violation.billed_on:
        notify_parties(step.case, "The Village's costs were corrected", text)
        credited_on_bill = cost.kind == Kind.GUARANTEE or (cost.amount < 0 and cost.on < violation.billed_on)
        if credited_on_bill or owed > (violation.billed or 0):
            violation.billed_on = None
            violation.save(update_fields=["billed_on"])


@after_striking("violation")
def _leaves_the_roll_true(step: Step, violation: Violation) -> None:
    if violation.owed < 0 and violation.on_roll:
        raise Refused("That cost is on the tax roll. Strike the Board's action first.")


def _payee(violation: Violation) -> Addressee | None:
    """A surplus that came out of a guarantee goes back to whoever posted it."""
    last = violation.costs.filter(kind__in=(Kind.GUARANTEE, Kind.PAYMENT), reversal=None).last()
    poster = Addressee(*last.draw.instrument.poster) if last and last.draw else None
    return None if poster is None or violation.is_against(poster.name) else poster


LEDGERS["costs"] = Ledger(
    "costs",
    "violation",
    "the Village's costs",
    rows=lambda violation: violation.costs.all(),
    balance=lambda violation: violation.payable,
    payments=lambda violation: [
        Payment(each, -each.amount, each.on, each.description.partition(": ")[2])
        for each in violation.costs.filter(kind=Kind.PAYMENT, reversal=None)
    ],
    pay=lambda step, violation, moved: record_cost_payment.run(
        step, violation, amount=moved.amount, on=moved.on, reference=moved.reference
    ),
    cancel=lambda step, violation, cost, reason: reverse_cost.run(step, violation, cost=cost, reason=reason),
    pay_back=lambda violation, amount, on, words: violation.costs.create(
        kind=Kind.REFUND, amount=amount, on=on, description=words
    ),
    payee=_payee,
    also=lambda violation: [
        TaxRollItem.objects.filter(cost__violation=violation),
        Violation.objects.filter(pk=violation.pk),
    ],
)
