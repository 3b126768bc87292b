"""Forms for a written decision, and for what follows it."""

from typing import Any

from django import forms

from appeals.models import VARIANCE_FINDINGS, Appeal, Outcome
from appeals.queries import figure_on_record
from appeals.variances import measures_heard, units_of
from casework.acts.forms import ActForm
from casework.forms import LinesField, PastDayField, ProseField, public, radios, set_choices
from casework.words import day
from ordinance.names import section
from standards.findings import listed
from standards.measures import with_unit

REVIEW_OUTCOMES = [
    (Outcome.AFFIRM.value, "Affirm it"),
    (Outcome.REVERSE.value, "Reverse it"),
    (Outcome.MODIFY.value, "Modify it"),
]


def _what_is_asked(appeal: Appeal) -> str:
    """Return what is contested and what is asked, to show above a form."""
    return f"About {appeal.source.number}: {appeal.contests}.\n{appeal.name} asks: {appeal.relief}"


class ReviewForm(ActForm[Appeal]):
    button = "Issue the decision"
    outcome = radios("On review, you", REVIEW_OUTCOMES)
    reasons = ProseField("Reasons")
    conditions = LinesField("Changes or conditions, one on each line", wording="condition")

    def prepare(self) -> None:
        self.about = f"{_what_is_asked(self.subject)}\nTheir grounds: {self.subject.grounds}"


class DecisionForm(ActForm[Appeal]):
    button = "Issue the decision"
    reasons = public(ProseField("The Commission's reasons", rows=8))
    conditions = public(LinesField("Changes or conditions, one on each line", wording="condition"))

    def prepare(self) -> None:
        motion = self.subject.motions.filter(carried=True).latest("id")
        self.about = f"{_what_is_asked(self.subject)}\nThe motion carried, {motion.tally}: {motion.text}"
        if motion.outcome != Outcome.GRANT:
            return
        self.fields["allowed"] = public(
            ProseField(
                "What is allowed?",
                rows=2,
                required=False,
                initial=self.subject.relief,
                help_text="This starts as what was asked. Change it if less was granted.",
            )
        )
        self.needed_sometimes = ("allowed", "limit", "unit")
        if self.subject.figures_heard:
            self.about += f"\nThe figures that were heard. {self.subject.figures_heard}"
        self.fields |= figure_fields(self.subject)
        self.sections = {"public_interest": f"The facts behind each finding ({section('14(b)')})"}
        self.fields |= {key: public(ProseField(words, rows=2)) for key, words in VARIANCE_FINDINGS.items()}

    def clean(self) -> dict[str, Any]:
        findings = {key: self.cleaned_data.pop(key, "") for key in VARIANCE_FINDINGS if key in self.fields}
        return super().clean() | {"findings": findings}


class ReceiptForm(ActForm[Appeal]):
    button = "Record it"
    on = PastDayField("Day the decision was received")

    def prepare(self) -> None:
        self.fields["on"].label = f"Day the {self.subject.party_noun} received the decision"


class CarriedOutForm(ActForm[Appeal]):
    text = ProseField("What was done?", rows=3)


AS_RECORDED, ANOTHER, NO_FIGURE = "as_recorded", "another", "none"


class FigureForm(ActForm[Appeal]):
    button = "Record it"
    answer = radios("What figure did the Commission set?", ())
    reason = public(
        ProseField(
            "What shows that?",
            rows=2,
            help_text="Such as the minutes, with their date. If the figure changes, this goes in the letter.",
        )
    )
    needed_sometimes = ("limit", "unit")

    def prepare(self) -> None:
        appeal = self.subject
        motion = appeal.motions.filter(carried=True, struck=False).latest("id")
        lines = [
            f"{appeal.contests}. The figure on record: {figure_on_record(appeal)}.",
            f"The motion of {day(motion.meeting.day)}: {motion.text}",
            f"The decision allows: {appeal.allowed}",
            appeal.figures_heard and f"The figures that were heard. {appeal.figures_heard}",
        ]
        choices = [(ANOTHER, "The figure that I enter below"), (NO_FIGURE, "It set no figure")]
        if appeal.is_figure_in_doubt and appeal.limit is not None:
            lines[0] += " An earlier version of the portal may have read that out of the decision's wording."
            choices.insert(0, (AS_RECORDED, f"The one on record: {figure_on_record(appeal)}"))
        self.about = "\n".join(filter(None, lines))
        set_choices(self, "answer", choices)
        self.fields |= figure_fields(appeal)
        self.order_fields(["answer", "limit", "unit", "reason"])


def figure_fields(appeal: Appeal) -> dict[str, forms.Field]:
    """Return the form fields for a variance's figure. A standard that requires no figure has none."""
    if not (units := units_of(appeal)):
        return {}
    provided = [with_unit(value, unit) for unit, value in measures_heard(appeal).items()]
    heard = f"provides {listed(provided)}" if provided else "gives no such figure"
    fields: dict[str, forms.Field] = {
        "limit": forms.DecimalField(
            label="The figure that it allows" + (f", in {units[0]}" if len(units) == 1 else ""),
            help_text=f"The plan that was heard {heard}. Enter the new limit, and not the shortfall. The "
            "plan is checked against it, now and after any revision. Without one, the variance covers only "
            "the figures that were heard, whatever its wording says.",
            widget=forms.TextInput({"inputmode": "decimal"}),
            min_value=0,
            max_digits=10,
            decimal_places=3,
            required=False,
        )
    }
    if len(units) > 1:
        fields["unit"] = radios("Of what?", [(unit, unit) for unit in units], required=False)
    return fields
