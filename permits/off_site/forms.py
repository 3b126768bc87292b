"""Forms for off-site treatment, its charges, and the register of facilities."""

from django import forms

from casework.acts.forms import ActForm
from casework.forms import AmountField, DayField, ProseField, checkboxes, radios
from casework.ledger.forms import PaymentTowardForm, reversible
from casework.ledger.models import Kind
from ordinance.names import NAMES, section
from permits.applications.models import OFF_SITE, Application
from permits.off_site.models import Facility
from permits.plans.required_documents import ITEMS
from standards.rules import RULES

SHARE_CITATIONS = {Kind.OVERSIZING: section("7(c)(1)i"), Kind.OFF_SITE: section("8(d)(12)")}


class ShareForm(ActForm[Application]):
    button = "Charge it and send the letter"
    kind = radios(
        "What is shared?",
        [(kind.value, f"{kind.label} ({citation})") for kind, citation in SHARE_CITATIONS.items()],
    )
    work = ProseField("The improvement", rows=2)
    cost = AmountField(
        "Its whole cost, in dollars", max_value=10**9, help_text="For oversizing, only the extra cost."
    )
    acres = AmountField("Acres of this site that it serves", places=4, unit="acres")
    of_acres = AmountField("Acres that it serves in all", places=4, unit="acres")


class PaymentForm(PaymentTowardForm[Application]):
    account = OFF_SITE


class ReversalForm(ActForm[Application]):
    reason = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        entry = self.pick(reversible(self.subject.charges))
        self.about, self.chosen = str(entry), {"entry": entry}


OFF_SITE_STANDARDS = (
    "water_quality_facility",
    "tss_reduction",
    "peak_flow",
    "runoff_volume",
    "infiltration_volume",
)


class TreatmentForm(ActForm[Application]):
    button = "Approve it and send the letter"
    facility = forms.ModelChoiceField(
        Facility.objects.all(), empty_label="Choose", help_text="From the register under Office."
    )
    acres = AmountField("Acres of this site that it will serve", places=4, unit="acres")
    standards = checkboxes(
        "Which standards does it meet for this site?",
        [(name, RULES[name].title) for name in OFF_SITE_STANDARDS],
    )
    eased = forms.BooleanField(
        label="Ease these standards instead, for a facility that will operate before work starts ("
        f"{NAMES.engineer} only)",
        required=False,
    )
    fee = AmountField("Negotiated fee, in dollars", min_value=0, max_value=10**8)
    basis = ProseField(
        "How was the fee reached?",
        rows=3,
        help_text="Consider a fair share of the cost of land, design, construction and maintenance.",
    )

    def prepare(self) -> None:
        if acres := self.subject.case.site.acres:  # an imported case may have none
            self.initial["acres"] = f"{acres.normalize():f}"


class SubmittalsForm(ActForm[Application]):
    waived = checkboxes(
        "Documents that this applicant need not give",
        [(key, item.title) for key, item in ITEMS.items() if item.required],
        required=False,
    )
    instead = ProseField("What must they give instead?")

    def prepare(self) -> None:
        self.initial = {"waived": self.subject.waived_items, "instead": self.subject.alternative_submittals}


class FacilityForm(forms.ModelForm):
    in_place_on = DayField(label="Day it was, or will be, in place", required=False)
    capacity_acres = AmountField("Acres that it is sized to serve", places=4, unit="acres")

    class Meta:
        model = Facility
        fields = [
            "name",
            "location",
            "system_plan",
            "in_place_on",
            "capacity_acres",
            "maintainer",
            "easements",
        ]
