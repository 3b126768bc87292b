"""Forms for notices and orders, their service, and going to court."""

from typing import cast

from django import forms

from casework.acts.forms import ActForm
from casework.documents.uploads import UploadField
from casework.forms import (
    AmountField,
    DayField,
    PastDayField,
    ProseField,
    checkboxes,
    optional_day,
    public,
    radios,
    set_choices,
)
from casework.letters.certified import CertifiedNumberField
from enforcement.letters import GROUNDS, further_action
from enforcement.models import Order, Violation
from ordinance.names import NAMES


class ReferralForm(ActForm[Violation]):
    button = "Write the referral"
    request = ProseField(
        f"What do you ask the {NAMES.attorney} to seek?",
        help_text="Such as a forfeiture or an injunction. Say how severe the violation is.",
    )


class JudgmentForm(ActForm[Violation]):
    button = "Record it"
    on = PastDayField("Day of the court's order")
    court = forms.CharField(label="Court and its case number", max_length=200)
    outcome = ProseField("What did the court decide?", rows=3)
    a_day = AmountField("Forfeiture for each day, in dollars", required=False)
    days = forms.IntegerField(label="Number of days", min_value=1, required=False)
    prosecution_costs = AmountField("Costs of prosecution, in dollars", required=False)
    injunction = ProseField("Terms of any injunction", rows=3, required=False)
    retracted = checkboxes("Which orders did it retract, if any?", required=False)
    copy = UploadField("Copy of its order", required=False)

    def prepare(self) -> None:
        orders = [(str(order.pk), str(order)) for order in self.subject.in_force]
        set_choices(self, "retracted", orders)
        if not orders:
            del self.fields["retracted"]


def _issued_on_paper_field() -> PastDayField:
    return optional_day("If it was already issued on paper, on what day?")


class NoticeForm(ActForm[Violation]):
    button = "Issue the notice"
    remedy = ProseField("What must be done?")
    schedule = ProseField("Any earlier steps, with their dates", rows=2, required=False)
    comply_by = DayField(label="All of it is due by")
    further = ProseField("What else the Village may do")
    issued_on = _issued_on_paper_field()

    def prepare(self) -> None:
        self.about = self.subject.nature
        self.initial["further"] = further_action(self.subject, self.subject.case.edition)


class DirectiveForm(ActForm[Violation]):
    button = "Issue the directive"
    damage = ProseField("What was damaged, and what repair is needed?")
    comply_by = DayField(label="Repair is due by")


class StopWorkForm(ActForm[Violation]):
    button = "Issue the order"
    kind = radios(
        "Which order?",
        [
            (
                Order.Kind.STOP_WORK.value,
                f"Stop work: post it, send it by certified mail, and copy the {NAMES.attorney}",
            ),
            (Order.Kind.CEASE.value, "Cease and desist: serve it by hand or certified mail"),
        ],
    )
    activity = ProseField("What must stop, and what would bring it into compliance?")
    issued_on = _issued_on_paper_field()


class SuspensionForm(ActForm[Violation]):
    reasons = public(ProseField("Which condition was violated, and how?"))


class RevocationForm(ActForm[Violation]):
    grounds = checkboxes("On what grounds?", list(GROUNDS.items()))
    reasons = public(ProseField("The facts"))


class RetractionForm(ActForm[Violation]):
    button = "Retract it and send the letter"
    reasons = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        order = self.pick(self.subject.in_force)
        self.about, self.chosen = str(order), {"order": order}


class ServiceForm(ActForm[Violation]):
    button = "Record it"
    guarded = True
    posted_on = optional_day("Day it was posted at the site")
    served_how = radios("How was it served?", Order.Service.choices, required=False)
    served_on = optional_day("Day it was handed over or mailed")
    tracking = CertifiedNumberField("Certified mail tracking number")
    delivered_on = optional_day("Day the certified mail was delivered")
    attorney_copied_on = optional_day(f"Day the {NAMES.attorney} was given a copy")
    proof = UploadField("Proof, such as the receipt or a photograph of the posting", required=False)

    def prepare(self) -> None:
        order = self.pick(self.subject.orders.all())
        self.about, self.chosen, self.initial = str(order), {"order": order}, dict(vars(order))
        cast(CertifiedNumberField, self.fields["tracking"]).on_record = order.tracking
        self.needed_sometimes = set(self.fields) - {"proof", "delivered_on"}
        if order.kind == Order.Kind.STOP_WORK:
            self.fields["served_on"].label = "Day it was sent by certified mail"
            del self.fields["served_how"]
        else:
            del self.fields["posted_on"], self.fields["attorney_copied_on"]
