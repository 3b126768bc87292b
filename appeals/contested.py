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
    """What a filing contests: in words, and as a letter, a decision or a finding where the portal has one."""

    words: str
    on: date | None = None
    letter: Letter | None = None
    decision: Decision | None = None
    rule: str = ""
    finding_subject: str = ""
    figures: str = ""

    def put_on(self, appeal: Appeal) -> None:
        """Copy it onto the appeal's fields, without saving."""
        appeal.contests, appeal.letter, appeal.decision = self.words, self.letter, self.decision
        appeal.rule, appeal.finding_subject, appeal.figures = self.rule, self.finding_subject, self.figures


def is_own_case(case: Case, user: User) -> bool:
    """Say whether the user is a party to the case, or is its addressee. A violation is theirs only once a
    letter has been issued."""
    addressed = subject_of(case).addressee.email.lower() == user.email.lower()
    told = case.kind != "violation" or case.letters.filter(audience=Audience.RECORD).exists()
    return Role.APPLICANT in case.roles_of(user) or (addressed and told)


def is_insider(case: Case, user: User) -> bool:
    """Say whether the user works on the case or is concerned in it. A review concerns the parties to the case
    that it reviewed, too."""
    other_side = case.kind == "appeal" and is_own_case(case.appeal.source, user)
    return bool(case.roles_of(user)) or is_own_case(case, user) or other_side


def find_source(number: str, user: User) -> Case | None:
    """Return the case with this number, if the user may contest something on it. A complaint, or a violation
    that has had no notice, is unknown to anyone outside it."""
    case = Case.objects.filter(number=number.strip().upper()).first()
    if case is None:
        return None
    if case.kind == "appeal" and not (case.appeal.kind == Appeal.Kind.REVIEW and case.appeal.outcome):
        return None
    known = case.kind == "application" or case.letters.filter(kind__in=OPEN_TO_NEIGHBORS).exists()
    return case if known or is_insider(case, user) else None


def decisions_on(case: Case, user: User) -> dict[str, Contested]:
    """Return the decisions on a case that this user may contest, the latest letter first, by their keys in
    the form."""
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
    choices = {}
    for letter in letters:
        on = issued.get(letter.pk, letter.dated)
        its_decision = decision if letter.kind in DECISION_LETTERS else None
        choices[str(letter.pk)] = Contested(f"{letter}, {day(on)}", on, letter, its_decision)
    # Only a court reviews the Commission.
    final = Appeal.objects.filter(source=case, replacement=decision).exclude(kind=Appeal.Kind.REVIEW)
    if decision and final.exists():
        return {key: choice._replace(decision=None) for key, choice in choices.items()}
    # One that was made on paper, or on an earlier appeal, has no letter here.
    if decision and not any(choice.decision for choice in choices.values()):
        words = f"The decision of {day(decision.decided_on)}: {decision.get_outcome_display().lower()}"
        choices["decision"] = Contested(words, decision.decided_on, decision=decision)
    return choices


def standards_on(case: Case) -> dict[str, Contested]:
    """Return the standards that the plan does not meet, from which a variance can be asked, by their keys in
    the form."""
    plan = case.application.plan
    findings = plan.findings if plan else []
    return {
        f"{finding.rule}:{finding.subject}": Contested(
            f"{RULES[finding.rule].title}: {finding.subject} ({finding.citation})",
            rule=finding.rule,
            finding_subject=finding.subject,
            figures=figures_of(finding),
        )
        for finding in findings
        if finding.status.needs_attention and not RULES[finding.rule].cross_check
    }
