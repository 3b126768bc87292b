"""The forms for setting, posting, releasing and drawing on a guarantee."""

from typing import Any, cast

from django import forms

from casework.acts.forms import ActForm
from casework.documents.uploads import UploadField
from casework.exceptions import Refused
from casework.forms import AmountField, DayField, PastDayField, ProseField, radios, set_choices
from casework.words import counted, day, money
from ordinance.names import NAMES
from permits.applications.models import Application
from permits.guarantees.ledger import (
    held,
    instruments_holding,
    shortfall,
    unpaid_debts,
)
from permits.guarantees.models import Instrument, Portion


def dollars_field(label: str, **kwargs: Any) -> AmountField:
    return AmountField(label, min_value=0, max_value=10**9, **kwargs)


class SetGuaranteeForm(ActForm[Application]):
    button = "Set it and send the letter"
    construction = dollars_field("Cost of construction, in dollars")
    yearly = dollars_field("Cost of maintenance each year, in dollars")
    years = forms.IntegerField(
        label="Years of maintenance to cover",
        min_value=0,
        max_value=50,
        help_text="For as long as the applicant will be the one responsible.",
    )

    def prepare(self) -> None:
        practices = list(self.subject.current_practices)
        costed = [
            practice
            for practice in practices
            if practice.construction_cost is not None and practice.yearly_cost is not None
        ]
        self.about = (
            "No practice on this case has a cost estimate yet. Take the figures from the plan's cost "
            "estimates."
        )
        if costed:
            self.about = (
                f"The figures start from the cost estimates of {len(costed)} of the "
                f"{counted(len(practices), 'practice')} listed. Check them against the plan's."
            )
        self.initial = {
            "construction": sum(practice.construction_cost for practice in costed) or None,
            "yearly": sum(practice.yearly_cost for practice in costed) or None,
        }


class PostingForm(ActForm[Application]):
    button = "Record it and send the letter"
    kind = radios("What was posted?", Instrument.Kind.choices)
    issuer = forms.CharField(label="Issuer, or who holds the cash", max_length=200)
    number = forms.CharField(label="Its number", max_length=60, required=False)
    expires_on = DayField(
        label="Last day on which it is good", required=False, help_text="A letter of credit always has one."
    )
    construction = dollars_field("Amount for construction, in dollars")
    maintenance = dollars_field("Amount for maintenance, in dollars")
    on = PastDayField("Day it reached the Village")
    scan = UploadField("Copy", required=False)
    needed_sometimes = ("expires_on",)

    def prepare(self) -> None:
        self.initial = {portion: shortfall(self.subject, [portion]) for portion in Portion.values}


class RenewalForm(ActForm[Application]):
    expires_on = DayField(label="Its new last day")
    scan = UploadField("The issuer's amendment", required=False)

    def prepare(self) -> None:
        instrument = self.pick(self.subject.instruments.all())
        self.about, self.chosen = str(instrument), {"instrument": instrument}


class ReversalForm(ActForm[Application]):
    reason = ProseField("What was wrong with it?", rows=2)

    def prepare(self) -> None:
        entry = self.pick(self.subject.guarantee_entries.filter(reversal=None, reverses=None))
        self.about = (
            f"{entry.get_kind_display()} on {day(entry.on)}: {money(abs(entry.amount))} for {entry.portion}"
        )
        self.chosen = {"entry": entry}


NO_NOTICE = (
    f'A draw needs earlier written notice ({NAMES.chapter}-11(a)). Use "Give notice before a draw" first.'
)


class PortionForm(ActForm[Application]):
    """The fields that a release and a draw share: how much comes out, and from where."""

    button = "Record it and send the letter"
    portion = radios("From which portion?", ())
    instrument = forms.ModelChoiceField(
        Instrument.objects.none(),
        label="From which instrument?",
        empty_label="The oldest first",
        required=False,
    )
    amount = AmountField("Amount, in dollars", max_value=10**9)
    on = PastDayField("Day")

    def prepare(self) -> None:
        balances = {
            portion: balance for portion in Portion if (balance := held(self.subject, portion=portion))
        }
        choices = [
            (portion.value, f"{portion.label}: {money(balance)} is held")
            for portion, balance in balances.items()
        ]
        set_choices(self, "portion", choices)
        self.initial["portion"] = next(iter(balances)) if len(balances) == 1 else self.item
        holding = [instrument.pk for instrument in instruments_holding(self.subject)]
        field = cast("forms.ModelChoiceField[Instrument]", self.fields["instrument"])
        field.queryset = self.subject.instruments.filter(pk__in=holding)
        if len(holding) < 2:
            field.widget = forms.HiddenInput()


class ReleaseForm(PortionForm):
    amount = AmountField(
        "Amount, in dollars",
        max_value=10**9,
        required=False,
        help_text=(
            "Leave it empty to release all that is left in that portion, or in the instrument that you chose."
        ),
    )
    reason = ProseField(
        "What has been completed?",
        rows=2,
        help_text="For a partial release, name the stage and its share of the work.",
    )


class NoticeOfDefaultForm(ActForm[Application]):
    button = "Send the notice"
    unmet = ProseField("Which requirements have not been met?")


class DrawForm(PortionForm):
    reason = ProseField("What work does it pay for?", rows=2)

    def prepare(self) -> None:
        if not self.subject.case.letters.filter(kind="default", voided_on=None).exists():
            raise Refused(NO_NOTICE)
        super().prepare()
        self.about = "\n".join(
            f"It first pays the {money(debt.owed)} of the Village's costs in {debt.case.number}."
            for debt in unpaid_debts(self.subject)
        )
