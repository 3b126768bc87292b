"""Forms for payments of the fee, and for a new rate."""

from django import forms
from django.urls import reverse

from casework.acts.forms import ActForm
from casework.forms import AmountField, DayField, PastDayField, ProseField, radios
from casework.ledger.forms import METHODS
from casework.ledger.models import LedgerEntry, Method
from casework.village.confirming import ConfirmingForm
from permits.applications.models import Application
from permits.fees import ledger


class PaymentReportForm(ActForm[Application]):
    button = "Tell the Village"
    confirmation = forms.CharField(
        label="Confirmation number", max_length=40, help_text="From the payment page or its e-mail."
    )
    amount = AmountField("Amount, in dollars", help_text="Leave out any card fee.")
    paid_on = PastDayField("Day you paid")

    def prepare(self) -> None:
        self.initial["amount"] = ledger.balance(self.subject)


class SettleReportForm(ActForm[Application]):
    """The base of the forms that confirm or turn down one payment report."""

    def prepare(self) -> None:
        report = self.pick(ledger.unsettled_reports(self.subject))
        self.about, self.chosen = f"Reported: {report}", {"report": report}
        self.initial |= {"amount": report.amount, "paid_on": report.paid_on}
        self.next_url = reverse("payments_queue")


class ConfirmPaymentForm(SettleReportForm):
    button = "Confirm it and issue a receipt"
    amount = AmountField("Amount received, in dollars")
    paid_on = PastDayField(
        "Day it was paid",
        help_text="As the Village's own payment record shows. The review clock runs from this day.",
    )


class RejectPaymentForm(SettleReportForm):
    reason = ProseField("What should the applicant know?", rows=2)


class PaymentForm(ActForm[Application]):
    button = "Record it and issue a receipt"
    method = radios("Paid by", METHODS, initial=Method.CHECK)
    amount = AmountField("Amount, in dollars")
    received_on = PastDayField(
        "Day it reached the Village",
        help_text="The review clock runs from this day, even if you record it later.",
    )
    payer = forms.CharField(label="Paid by whom", max_length=200)
    reference = forms.CharField(label="Check or confirmation number", max_length=40, required=False)
    needed_sometimes = ("reference",)

    def prepare(self) -> None:
        if report := ledger.unsettled_reports(self.subject).first():
            self.about = (
                f"The applicant has reported {report}. If this is that payment, go back and confirm it "
                "instead, so that the clock runs from its day."
            )
        self.initial = {"amount": ledger.unpaid(self.subject), "payer": self.subject.applicant_name}


class CancelPaymentForm(ActForm[Application]):
    reason = ProseField("What was wrong with the entry?", rows=2)

    def prepare(self) -> None:
        payment = self.pick(ledger.payments(self.subject).filter(reversal=None))
        self.about, self.chosen = str(payment), {"payment": payment}


class CorrectPaymentForm(CancelPaymentForm, PaymentForm):
    def prepare(self) -> None:
        super().prepare()
        payment: LedgerEntry = self.chosen["payment"]
        self.initial = {
            "method": payment.method,
            "amount": payment.paid,
            "received_on": payment.on,
            "payer": payment.payer,
            "reference": payment.reference,
        }


class RateForm(ConfirmingForm):
    effective_on = DayField(label="First day of the new rate")
    per_acre = AmountField("Dollars an acre")
    minimum = AmountField("Minimum fee, in dollars")
    authority = forms.CharField(
        label="Board action that set it", max_length=200, help_text="Such as the ordinance number."
    )
