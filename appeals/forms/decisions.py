"""Forms."""

from typing import Any

from appeals.models import VARIANCE_FINDINGS, Appeal, Outcome
from appeals.queries import recorded
from appeals.variances import figure_fields
from casework.acts.forms import ActForm
from casework.forms import LinesField, PastDayField, ProseField, public, radios, set_choices
from casework.words import day

ON_REVIEW = [
    (Outcome.AFFIRM.value, "Affirm it"),
    (Outcome.REVERSE.value, "Reverse it"),
    (Outcome.MODIFY.value, "Modify it"),
]


def _asked(appeal: Appeal) -> str:
    return f"About {appeal.source.number}: {appeal.contests}.\n{appeal.name} asks: {appeal.relief}"


class ReviewForm(ActForm[Appeal]):
    button = "Issue the decision"
    outcome = radios("On review, you", ON_REVIEW)
    reasons = ProseField("Reasons")
    conditions = LinesField("Changes or conditions, one on each line", wording="condition")

    def prepare(self) -> None:
        self.about = f"{_asked(self.subject)}\nTheir grounds: {self.subject.grounds}"


class DecisionForm(ActForm[Appeal]):
    button = "Issue the decision"
    reasons = public(ProseField("The Commission's reasons", rows=8))
    conditions = public(LinesField("Changes or conditions, one on each line", wording="condition"))

    def prepare(self) -> None:
        motion = self.subject.motions.filter(carried=True).latest("id")
        self.about = f"{_asked(self.subject)}\nThe motion carried, {motion.tally}: {motion.text}"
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
        self.sections = {"public_interest": "The facts behind each finding (15-8-14(b))"}
        self.fields |= {key: public(ProseField(words, rows=2)) for key, words in VARIANCE_FINDINGS.items()}

    def clean(self) -> dict[str, Any]:
        findings = {key: self.cleaned_data.pop(key, "") for key in VARIANCE_FINDINGS if key in self.fields}
        return super().clean() | {"findings": findings}


class ReceiptForm(ActForm[Appeal]):
    button = "Record it"
    on = PastDayField("Day the appellant received the decision")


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
            f"{appeal.contests}. The figure on record: {recorded(appeal)}.",
            f"The motion of {day(motion.meeting.day)}: {motion.text}",
            f"The decision allows: {appeal.allowed}",
            appeal.figures_heard and f"The figures that were heard. {appeal.figures_heard}",
        ]
        choices = [(ANOTHER, "The figure that I enter below"), (NO_FIGURE, "It set no figure")]
        if appeal.is_figure_in_doubt and appeal.limit is not None:
            lines[0] += " An earlier version of the portal may have read that out of the decision's wording."
            choices.insert(0, (AS_RECORDED, f"The one on record: {recorded(appeal)}"))
        self.about = "\n".join(filter(None, lines))
        set_choices(self, "answer", choices)
        self.fields |= figure_fields(appeal)
        self.order_fields(["answer", "limit", "unit", "reason"])
