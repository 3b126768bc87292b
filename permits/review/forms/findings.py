"""Forms for ruling on findings, the checklist and the recommendation, and the bases of letters' forms."""

from decimal import Decimal
from typing import Any

from django import forms

from casework.acts.forms import ActForm
from casework.forms import (
    PUBLIC_IN_A_DECISION,
    AmountField,
    ProseField,
    checkboxes,
    public,
    radios,
    set_choices,
)
from ordinance.names import NAMES
from ordinance.phrases import fill
from permits.applications.models import Application
from permits.decisions.models import unmet_prerequisites
from permits.fees.ledger import owes_for_returned_check
from permits.plans.papers import unchecked_reports
from permits.plans.working_data import unrecorded_data
from permits.review import checklist
from permits.review.design import design_review, lines_of
from permits.review.findings import (
    LIMIT_UNITS,
    Point,
    ReviewedFinding,
    awaiting_acceptance,
    determinations_for,
    key_of_all,
    open_points,
    reviewed_findings,
)
from permits.review.models import ChecklistAnswer, Recommendation
from permits.review.places import place_on_latest_plan
from permits.review.queries import latest_plan
from standards.findings import Status
from standards.village import DeterminationKind


class VersionForm(ActForm[Application]):
    """A form that carries the number of the plan version that its user was looking at."""

    version = forms.IntegerField(widget=forms.HiddenInput)
    warns_of_failures = False  # most such forms list them in full
    sends_comments = False

    def prepare(self) -> None:
        self.initial["version"] = latest_plan(self.subject).number

    def recommended(self, outcome: str) -> str:
        """Return the engineer's words to start from, if they recommended this outcome."""
        latest = latest_plan(self.subject).recommendations.last()
        return latest.text if latest and latest.outcome == outcome else ""

    def review(self) -> dict[str, Any]:
        """Return what someone about to recommend or decide should know, for the form's page."""
        application = self.subject
        findings = reviewed_findings(application)
        undecided = sum(reviewed.status is Status.REVIEW for reviewed in findings)
        failing = [
            reviewed.title
            for reviewed in findings
            if reviewed.status is Status.FAIL and self.warns_of_failures
        ]
        doubted = sum(reviewed.is_doubted for reviewed in findings)
        unanswered = checklist.count_unanswered(application)
        design = list(lines_of(design_review(application)))
        short, unseen = sum(line.is_short for line in design), sum(line.is_unsettled for line in design)
        comments = application.comments.filter(closed_on=None)
        unchecked = ", ".join(map(str, unchecked_reports(latest_plan(application))))
        cautions = {
            "The portal has none of this plan's figures, so it has checked no standard.": not findings,
            f"The findings are on earlier figures. Nobody has checked them against {unchecked}.": unchecked,
            "Plan data was entered that the review does not use yet.": unrecorded_data(application),
            f"Standards that the plan does not meet: {'; '.join(failing)}.": failing,
            f"Findings that still need the Village's judgment: {undecided}.": undecided,
            f"Standards that are met only on a claim that the portal doubts: {doubted}.": doubted,
            f"Checklist clauses not answered: {unanswered}.": unanswered,
            f"Design checks that fall short, which bars no approval: {short}.": short,
            f"Design checks that the {NAMES.engineer} has yet to answer: {unseen}.": unseen,
            f"Comments still open: {len(comments)}.": comments and not self.sends_comments,
            "The fee is unpaid, because a payment was returned.": owes_for_returned_check(application),
        }
        return {
            "recommendation": latest_plan(application).recommendations.last(),
            "cautions": [caution for caution, applies in cautions.items() if applies],
            "comments": comments,
            "prerequisites": unmet_prerequisites(application),
        }


class PointsForm(VersionForm):
    """The form of a letter that is built from the findings."""

    template = "permits/review/letter_form.html"
    points = checkboxes("Findings to include", required=False)

    def prepare(self) -> None:
        super().prepare()
        points = open_points(self.subject)
        set_choices(self, "points", [(key, f"{point.title}. {point.text}") for key, point in points.items()])
        self.initial["points"] = [key for key in points if self.ticks_by_default(key, points[key])]
        if not points and not self.data.get("points"):
            del self.fields["points"]

    def clean(self) -> dict[str, Any]:
        place_on_latest_plan(self.subject, list(self.subject.comments.filter(closed_on=None)))
        return super().clean()

    def ticks_by_default(self, key: str, point: Point) -> bool:
        """Say whether this point is ticked when the form opens."""
        return True


class AcceptForm(ActForm[Application]):
    keys = checkboxes(
        "Findings",
        error_messages={"invalid_choice": "The findings changed while you were working. Look at them again."},
    )

    def prepare(self) -> None:
        findings = reviewed_findings(self.subject)
        choices = [(reviewed.key, f"{reviewed.title}: {reviewed.verdict.label}") for reviewed in findings]
        self.unaccepted = awaiting_acceptance(findings)
        if self.unaccepted:
            choices.insert(
                0, (key_of_all(self.unaccepted), "All that need nothing, and are not yet accepted")
            )
        set_choices(self, "keys", choices)

    def clean_keys(self) -> list[str]:
        everything = {key_of_all(self.unaccepted): [reviewed.key for reviewed in self.unaccepted]}
        return [key for chosen in self.cleaned_data["keys"] for key in everything.get(chosen, [chosen])]


class FindingForm(ActForm[Application]):
    """The base of the forms that act on one finding."""

    def prepare(self) -> None:
        by_key = {reviewed.key: reviewed for reviewed in reviewed_findings(self.subject)}
        self.choose({key: reviewed.title for key, reviewed in by_key.items()})
        self.reviewed: ReviewedFinding = by_key[self.item]
        finding = self.reviewed.finding
        self.about = (
            f"{self.reviewed.title}: {ReviewedFinding(finding).verdict.label.lower()}. {finding.figures}"
        )
        self.chosen = {"key": self.item}


class OverruleForm(FindingForm):
    status = radios("Your result", ())
    reason = public(ProseField("Reason", wording="finding"), PUBLIC_IN_A_DECISION)

    def prepare(self) -> None:
        super().prepare()
        others = [status for status in Status if status not in (self.reviewed.finding.status, Status.REVIEW)]
        set_choices(self, "status", [(status.value, status.label) for status in others])


class DeterminationForm(FindingForm):
    kind = radios("Determination", ())
    limit = AmountField("Lower limit", places=3, min_value=Decimal(0), required=False)
    reason = ProseField("Reason", wording="finding")

    def prepare(self) -> None:
        super().prepare()
        kinds = determinations_for(self.reviewed.finding)
        set_choices(self, "kind", [(kind.value, kind.label) for kind in kinds])
        if DeterminationKind.LOWER_LIMIT in kinds:
            self.fields["limit"].label = f"Lower limit, in {LIMIT_UNITS[self.reviewed.finding.rule]}"
        else:
            del self.fields["limit"]


class WithdrawDeterminationForm(ActForm[Application]):
    reason = ProseField("Reason", rows=2)

    def prepare(self) -> None:
        determination = self.pick(self.subject.determinations.filter(withdrawn_on=None))
        self.about, self.chosen = str(determination), {"determination": determination}


class ChecklistForm(VersionForm):
    template = "permits/review/checklist.html"
    button = "Save the checklist"

    def prepare(self) -> None:
        super().prepare()
        self.asked = checklist.clauses_of(self.subject)
        for name, (clause, answer) in self.asked.items():
            self.fields[name] = radios(
                clause.title,
                ChecklistAnswer.Answer.choices,
                required=False,
                help_text=f"{fill(clause.asks, self.subject.case.edition)} ({clause.citation})",
            )
            self.fields[f"{name}_note"] = ProseField(
                f"Note on {clause.title.lower()}", rows=1, required=False
            )
            if answer:
                self.initial |= {name: answer.answer, f"{name}_note": answer.note}

    def clauses(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[name], self[f"{name}_note"]) for name in self.asked]

    def clean(self) -> dict[str, Any]:
        answers = {}
        for name in self.asked:
            answer, note = self.cleaned_data.pop(name, ""), self.cleaned_data.pop(f"{name}_note", "")
            if answer == ChecklistAnswer.Answer.SHORT and not note:
                self.add_error(f"{name}_note", "Say what falls short, so that the applicant can fix it.")
            elif note and not answer:
                self.add_error(name, "Choose an answer to go with your note.")
            elif answer:
                answers[name] = (answer, note)
        return self.cleaned_data | {"answers": answers}


class RecommendationForm(VersionForm):
    template = "permits/review/letter_form.html"
    warns_of_failures = True
    outcome = radios("You recommend", Recommendation.Outcome.choices)
    text = ProseField(
        "Conditions, information needed, or reasons", wording="finding condition", required=False
    )


class MemorandumForm(VersionForm):
    button = "Write the memorandum"
    notes = ProseField("Your notes", rows=8, required=False, help_text="They are printed first.")
    shared = forms.BooleanField(
        label="Also send it to the applicant",
        required=False,
        help_text="They then see all of it, with your recommendation and open comments. It is not a "
        "request for information, and moves no deadline.",
    )
