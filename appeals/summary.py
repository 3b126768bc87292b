"""The one page that tells a member of the Plan Commission what there is to decide."""

import re
from html import unescape
from typing import NamedTuple

from django.utils.html import strip_tags

from appeals.models import VARIANCE_FINDINGS, Appeal
from appeals.queries import reviews_before
from appeals.variances import finding_among
from casework.cases.kinds import subject_of
from casework.letters.models import Letter
from enforcement.models import Order
from ordinance.names import section
from permits.decisions.models import Decision
from standards.rules import RULES

MOST_CITATIONS = 2
PARAGRAPH_OF_OUTCOME: dict[str, str] = {
    Decision.Outcome.APPROVED: section("8(c)(3)"),
    Decision.Outcome.DISAPPROVED: section("8(c)(4)"),
    Decision.Outcome.DEEMED_APPROVED: section("8(c)(6)"),
}


class SampleMotion(NamedTuple):
    title: str
    words: str


class Summary(NamedTuple):
    """What a member needs first. It takes no side, and holds only what is on the record."""

    question: str
    citations: list[str]  # of the paragraphs at issue
    village_says: str  # blank where the record has no reasons
    findings_needed: list[str]
    motions: list[SampleMotion]
    is_outside_the_chapter: bool = False


def _citations_of_its_letter(appeal: Appeal) -> list[str]:
    issued = appeal.source.events.filter(data__letter=appeal.letter_id or 0).exclude(citation="")
    return [event.citation for event in issued[:1]]


def _opening_of(letter: Letter | None) -> str:
    """Return the sentences with which a letter opens, as a quotation."""
    lead = letter and re.search(r'<p class="lead">(.*?)</p>', letter.html, re.DOTALL)
    return f"Its letter opens: “{' '.join(unescape(strip_tags(lead[1])).split())}”" if lead else ""


def _power_to_make(decision: Decision) -> str:
    """Return the paragraph behind a decision that cites no finding."""
    if decision.special_conditions:
        return section("8(e)")
    return PARAGRAPH_OF_OUTCOME[decision.outcome]


def _case_for_the_decision(appeal: Appeal) -> tuple[list[str], str]:
    """Return the citations and the reasons that the Village gave for what is contested."""
    if decision := appeal.decision:
        reasons = [decision.reasons, *(f"{point['title']}. {point['text']}" for point in decision.points)]
        cited = [point["citation"] for point in decision.points] or [_power_to_make(decision)]
        conditions = [f"It set this condition: {condition}" for condition in decision.special_conditions]
        return cited, "\n".join([*reasons, *conditions]).strip()
    order = Order.objects.filter(letter=appeal.letter_id or 0).select_related("violation").first()
    return _citations_of_its_letter(appeal), f"{order.violation.nature} {order.text}" if order else ""


def question_of(appeal: Appeal) -> str:
    """Return what the Commission is asked to decide."""
    at_issue = f"At issue: {appeal.contests.rstrip('.')}."
    if appeal.kind == Appeal.Kind.VARIANCE:
        return f"Should this site have a variance? {at_issue}"
    return f"Should the Village's decision stand, or was it made in error? {at_issue}"


def _of_an_appeal(appeal: Appeal) -> Summary:
    citations, reasons = _case_for_the_decision(appeal)
    on_review = [f"On review: {review.reasons}" for review in reviews_before(appeal) if review.reasons]
    is_outside = subject_of(appeal.source).is_outside_the_chapter
    named = f"the decision that is contested in {appeal.case.number}"
    return Summary(
        question=question_of(appeal),
        citations=[] if is_outside else list(dict.fromkeys(filter(None, citations)))[:MOST_CITATIONS],
        village_says="\n".join([reasons or _opening_of(appeal.letter), *on_review]).strip(),
        findings_needed=[],
        motions=[
            SampleMotion("To affirm", f"I move to affirm {named}. It was not in error, because …"),
            SampleMotion("To reverse", f"I move to reverse {named}. It was in error, because …"),
        ],
        is_outside_the_chapter=is_outside,
    )


def _of_a_variance(appeal: Appeal) -> Summary:
    plan, named = appeal.source.application.plan, f"the variance that is asked for in {appeal.case.number}"
    finding = finding_among(plan.findings, appeal) if plan else None
    says = [appeal.figures_heard, finding.message if finding and finding.status.needs_attention else ""]
    return Summary(
        question=question_of(appeal),
        citations=[RULES[appeal.rule].citation] if appeal.rule else [],
        village_says=" ".join(says).strip(),
        findings_needed=list(VARIANCE_FINDINGS.values()),
        motions=[
            SampleMotion(
                "To grant",
                f"I move to grant {named}, allowing … on these conditions: … Each finding is met, because …",
            ),
            SampleMotion("To deny", f"I move to deny {named}. Finding number … is not met, because …"),
        ],
    )


def summary_of(appeal: Appeal) -> Summary:
    return _of_a_variance(appeal) if appeal.kind == Appeal.Kind.VARIANCE else _of_an_appeal(appeal)
