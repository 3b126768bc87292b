"""The forms that connect the portal to Stripe, and that settle a question about a payment."""

import re
from typing import Any

from django import forms

from casework.acts.forms import ActForm
from casework.forms import ProseField
from casework.payments import gateway
from casework.payments.models import Checkout, StripeAccount

KEPT = "It is never shown again. Leave it empty to keep the one that is stored."


def _secret(label: str, help_text: str) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})  # or a browser fills in the clerk's own
    return forms.CharField(
        label=label, max_length=500, required=False, widget=widget, help_text=f"{help_text} {KEPT}"
    )


class StripeForm(forms.Form):
    """Checks the key with Stripe as it is cleaned, which is before the setting's transaction begins."""

    secret_key = _secret("Stripe's key", "It starts with rk_live_ or sk_live_.")
    signing_secret = _secret("The webhook's signing secret", "It starts with whsec_.")
    takes_payments = forms.BooleanField(
        label="Offer online payment on every case that owes money",
        required=False,
        help_text="If you turn this off, payments that have already been made are still followed.",
    )

    ways_to_pay: list[str] | None = None  # that Stripe offers, once the key has been checked

    def clean_secret_key(self) -> str:
        key: str = self.cleaned_data["secret_key"]
        if re.match("[rs]k_test_", key):
            raise forms.ValidationError(
                "That is a test key. Its payments are not real, yet they would get receipts and start legal "
                "deadlines. Enter a live key."
            )
        if key and not re.fullmatch("[rs]k_live_[0-9A-Za-z]+", key):
            raise forms.ValidationError("Enter the whole key, which starts with rk_live_ or sk_live_.")
        return key

    def clean_signing_secret(self) -> str:
        secret: str = self.cleaned_data["signing_secret"]
        if secret and not re.fullmatch("whsec_[!-~]+", secret):
            raise forms.ValidationError("Enter the whole signing secret, which starts with whsec_.")
        return secret

    def clean(self) -> dict[str, Any]:
        answers = self.cleaned_data
        if self.errors or not (answers["secret_key"] or answers["takes_payments"]):
            return answers
        if not (key := answers["secret_key"] or StripeAccount.current().key):
            raise forms.ValidationError({"secret_key": "Enter the key, so that payments can be taken."})
        try:
            self.ways_to_pay = gateway.check_key(key)
            if answers["secret_key"]:
                _refuse_another_account(key)
        except gateway.StripeFailed as failure:
            raise forms.ValidationError({"secret_key": f"{failure} Nothing was saved."}) from None
        return answers


def _refuse_another_account(key: str) -> None:
    """Refuse a key that cannot see a payment which is still under way, since its end would never be known."""
    unsettled = Checkout.objects.filter(state__in=Checkout.UNSETTLED).not_given_up().last()
    if unsettled is None:
        return
    try:
        gateway.fetch_statement(key, unsettled.session_id)
    except gateway.Unreachable:
        raise
    except gateway.StripeFailed:
        raise gateway.StripeFailed(
            f"That key is for another Stripe account, and a payment on {unsettled.case.number} "
            "is still under way. Turn off online payment, and change the key once that has ended."
        ) from None


class DiscrepancyForm(ActForm):
    button = "Settle it"
    note = ProseField("What did you find, and what did you do?", rows=3)

    def prepare(self) -> None:
        discrepancy = self.pick(self.subject.case.discrepancies.filter(settled_on=None))
        self.about, self.chosen = discrepancy.text, {"discrepancy": discrepancy}
