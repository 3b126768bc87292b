"""The design review (15-8-6): each practice's checks, joined to the engineer's ticks and comments."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from casework.acts.forms import digest_of
from casework.documents.sheets import DocumentSheet
from permits.applications.models import Application
from permits.plans.models import PlanVersion
from permits.plans.submittal import submittal_of
from permits.review.findings import Verdict
from permits.review.limits import limits_for
from permits.review.models import ChecklistAnswer, Comment
from standards.design.checks import Check, Outcome, check_design
from standards.design.limits import Limits
from standards.hydrology.results import Hydrology
from standards.plan import Plan
from standards.practices import PlannedPractice
from standards.validation import validate_plan

SHORT = Verdict(Outcome.SHORT.label, "short")
LOOK_AGAIN = Verdict("Look again", "doubted")
BY_OUTCOME = {
    Outcome.SHORT: SHORT,
    Outcome.UNKNOWN: Verdict(Outcome.UNKNOWN.label, "missing"),
    Outcome.ON_THE_DRAWINGS: Verdict(Outcome.ON_THE_DRAWINGS.label, "todo"),
    Outcome.WITHIN: Verdict(Outcome.WITHIN.label, "plausible"),
}
BY_ANSWER: dict[str, Verdict] = {
    ChecklistAnswer.Answer.SHORT: SHORT,
    ChecklistAnswer.Answer.MET: Verdict("Accepted by the engineer", "met"),
    ChecklistAnswer.Answer.NOT_APPLICABLE: Verdict(ChecklistAnswer.Answer.NOT_APPLICABLE.label, "plain"),
}
WORST_FIRST = tuple(dict.fromkeys([SHORT, LOOK_AGAIN, *BY_OUTCOME.values(), *BY_ANSWER.values()]))


@dataclass(frozen=True)
class DesignLine:
    """One check of one practice, with whatever the engineer has said of it."""

    practice: PlannedPractice
    check: Check
    key: str  # the same from version to version, for as long as the practice keeps its name
    seen: str  # a digest of the practice's data and of what the check shows
    answer: ChecklistAnswer | None = None
    sheet: DocumentSheet | None = None  # the one that the answer names, as it is now issued
    outdated: ChecklistAnswer | None = None  # an answer to something that has since changed
    comments: tuple[Comment, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.check.criterion.title}: {self.practice.name}"

    @property
    def item(self) -> str:
        """Return the key that an act takes, which names the line only for as long as it is unchanged."""
        return f"{self.key}-{self.seen}"

    @property
    def takes_an_answer(self) -> bool:
        return self.check.outcome is not Outcome.WITHIN

    @property
    def verdict(self) -> Verdict:
        if self.answer:
            return BY_ANSWER[self.answer.answer]
        return LOOK_AGAIN if self.outdated and self.is_unsettled else BY_OUTCOME[self.check.outcome]

    @property
    def is_short(self) -> bool:
        return self.verdict == SHORT

    @property
    def is_unsettled(self) -> bool:
        return not self.answer and self.check.outcome in (Outcome.UNKNOWN, Outcome.ON_THE_DRAWINGS)

    @property
    def awaits_a_comment(self) -> bool:
        """Say whether it falls short, and no comment is open on it or was sent on these same figures."""
        return self.is_short and all(
            comment.closed_on and not (comment.sent_on and comment.seen == self.seen)
            for comment in self.comments
        )


@dataclass(frozen=True)
class PracticeReview:
    practice: PlannedPractice
    lines: list[DesignLine]

    @cached_property
    def key(self) -> str:
        return digest_of(self.practice.name)[:16]

    @property
    def to_answer(self) -> list[DesignLine]:
        return [line for line in self.lines if line.takes_an_answer]


def computed_design(plan: Plan, hydrology: Hydrology | None, limits: Limits) -> list[PracticeReview]:
    """Return each practice's checks with nobody's word on them, as the applicant sees them."""
    reviews = []
    for practice, checks in check_design(plan, hydrology, limits):
        parts = (practice.pond, practice.swale, practice.device)
        described = digest_of(
            [part and part.model_dump(mode="json", exclude_defaults=True) for part in parts]
        )
        lines = [
            DesignLine(
                practice,
                check,
                key=digest_of([practice.name, check.criterion.name])[:24],
                seen=digest_of([described, check.required, check.outcome, check.provided])[:32],
            )
            for check in checks
        ]
        reviews.append(PracticeReview(practice, lines))
    return reviews


def _sheet_now(answer: ChecklistAnswer, version: PlanVersion) -> DocumentSheet | None:
    """Return the current sheet that an answer named, or a new issue of it in which nothing differs."""
    current = [sheet.on for sheet in submittal_of(version).current]
    if answer.version_id != version.pk and not all(on.sheet.is_read for on in current):
        return None  # one that has not been read may replace it
    same = (on for on in current if (on.document.pk, on.sheet.number) == (answer.drawing_id, answer.sheet))
    alike = (on for on in current if on.sheet.digest == answer.sheet_digest)
    return next(same, None) or next(alike, None)


def _has_the_same_files(earlier: PlanVersion, version: PlanVersion) -> bool:
    before, now = ({file.document.pk for file in submittal_of(side).files} for side in (earlier, version))
    return before == now


def _answered(line: DesignLine, answer: ChecklistAnswer | None, version: PlanVersion) -> DesignLine:
    """Join an answer to its line. It holds only while the practice, the limit and its sheet are unchanged.
    One that names no sheet rests on all the plan's files."""
    if answer is None or not line.takes_an_answer:
        return line
    sheet = _sheet_now(answer, version) if answer.drawing_id else None
    is_still_shown = sheet is not None if answer.drawing_id else _has_the_same_files(answer.version, version)
    if answer.seen == line.seen and is_still_shown:
        return replace(line, answer=answer, sheet=sheet)
    return replace(line, outdated=answer, sheet=sheet)


def design_review(application: Application) -> list[PracticeReview]:
    """Return the design review of the latest plan version, as the office sees it."""
    version = application.plan
    if version is None or version.data is None:
        return []
    run = version.recomputation
    reviews = computed_design(
        validate_plan(version.data), run.hydrology if run else None, limits_for(application)
    )
    rows = ChecklistAnswer.objects.filter(version__application=application).exclude(seen="")
    answers = {answer.clause: answer for answer in rows.select_related("version").defer("version__data")}
    comments = defaultdict(list)
    for comment in application.comments.exclude(design_check=""):
        comments[comment.design_check].append(comment)

    def joined(line: DesignLine) -> DesignLine:
        return replace(_answered(line, answers.get(line.key), version), comments=tuple(comments[line.key]))

    return [replace(review, lines=list(map(joined, review.lines))) for review in reviews]


def lines_of(reviews: Iterable[PracticeReview]) -> Iterator[DesignLine]:
    return (line for review in reviews for line in review.lines)


def count_results(reviews: Iterable[PracticeReview]) -> list[tuple[Verdict, int]]:
    """Return how many checks have each result, with the worst first."""
    counts = Counter(line.verdict for line in lines_of(reviews))
    return [(verdict, counts[verdict]) for verdict in WORST_FIRST if counts[verdict]]
