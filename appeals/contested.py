"""What a person may appeal on a case, and how much of it they may see in choosing."""

from datetime import date
from typing import NamedTuple

from appeals.models import Appeal
from casework.accounts.models import Role, User
from casework.cases.kinds import subject_of
from casework.cases.models import Audience, Case, audiences
from casework.letters.models import Letter
from casework.words import day
from enforcement.models import Order
from permits.decisions.models import Decision
from permits.decisions.overruling import DECISION_LETTERS
from standards.rules import RULES
from standards.village import figures_of

OPEN_TO_NEIGHBORS = (*DECISION_LETTERS, "determination", "extension", *Order.Kind.values)
OTHER = "other"


class Contested(NamedTuple):
    words: str
    on: date | None = None
    letter: Letter | None = None
    decision: Decision | None = None
    rule: str = ""
    finding_subject: str = ""
    figures: str = ""

    def put_on(self, appeal: Appeal) -> None:
        appeal.contests, appeal.letter, appeal.decision = self.words, self.letter, self.decision
        appeal.rule, appeal.finding_subject, appeal.figures = self.rule, self.finding_subject, self.figures


def is_own(case: Case, user: User) -> bool:
    """They are a party to it, or it has been addressed to them."""
    addressed = subject_of(case).addressee.email.lower() == user.email.lower()
    told = case.kind != "violation" or case.letters.filter(audience=Audience.RECORD).exists()
    return Role.APPLICANT in case.roles_of(user) or (addressed and told)


def is_insider(case: Case, user: User) -> bool:
    """A review concerns the parties to the case that it reviewed, too."""
    other_side = case.kind == "appeal" and is_own(case.appeal.source, user)
    return bool(case.roles_of(user)) or is_own(case, user) or other_side


def find_source(number: str, user: User) -> Case | None:
    """A complaint, or a violation that has had no notice, is unknown to anyone outside it."""
    case = Case.objects.filter(number=number.strip().upper()).first()
    if case is None:
        return None
    if case.kind == "appeal" and not (case.appeal.kind == Appeal.Kind.REVIEW and case.appeal.outcome):
        return None
    known = case.kind == "application" or case.letters.filter(kind__in=OPEN_TO_NEIGHBORS).exists()
    return case if known or is_insider(case, user) else None


def decisions_on(case: Case, user: User) -> dict[str, Contested]:
    letters = (
        case.letters.filter(appealable=True, voided_on=None, audience__in=audiences(case.roles_of(user)))
        .defer("html")
        .reverse()
    )
    if not is_insider(case, user):
        letters = letters.filter(kind__in=OPEN_TO_NEIGHBORS)
    decision = case.application.decision if case.kind == "application" else None
    # An earlier release dated an order's letter on the day that it was typed in.
    issued = dict(Order.objects.filter(violation__case=case).values_list("letter", "issued_on"))
    found = {}
    for letter in letters:
        on = issued.get(letter.pk, letter.dated)
        its_decision = decision if letter.kind in DECISION_LETTERS else None
        found[str(letter.pk)] = Contested(f"{letter}, {day(on)}", on, letter, its_decision)
    # Only a court reviews the Commission.
    final = Appeal.objects.filter(source=case, replacement=decision).exclude(kind=Appeal.Kind.REVIEW)
    if decision and final.exists():
        return {key: each._replace(decision=None) for key, each in found.items()}
    # One that was made on paper, or on an earlier appeal, has no letter here.
    if decision and not any(each.decision for each in found.values()):
        words = f"The decision of {day(decision.decided_on)}: {decision.get_outcome_display().lower()}"
        found["decision"] = Contested(words, decision.decided_on, decision=decision)
    return found


def standards_on(case: Case) -> dict[str, Contested]:
    """The findings that the plan does not meet."""
    plan = case.application.plan
    findings = plan.findings if plan else []
    return {
        f"{each.rule}:{each.subject}": Contested(
            f"{RULES[each.rule].title}: {each.subject} ({each.citation})",
            rule=each.rule,
            finding_subject=each.subject,
            figures=figures_of(each),
        )
        for each in findings
        if each.status.needs_attention and not RULES[each.rule].cross_check
    }
