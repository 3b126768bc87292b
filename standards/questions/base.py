"""What a question, a table and a subject are."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from ordinance.edition import Edition
from ordinance.phrases import fill
from standards.choices import Choice

PRACTICES = "ponds"  # the key of the one subject that lists ponds, swales and infiltration devices


class AnswerKind(Enum):
    NUMBER = auto()
    YES_NO = auto()
    TEXT = auto()
    PROSE = auto()
    ONE = auto()
    SEVERAL = auto()
    STORM = auto()


class When(NamedTuple):
    """The condition on which a question applies: another answer, by its path, is or includes one of these."""

    path: str
    answers: tuple[object, ...]


def of_types(fields: Mapping[Any, tuple[str, ...]], name: str) -> When:
    """Return the condition for a field that only some types of outlet, flow or volume have."""
    return When("type", tuple(kind for kind, takes in fields.items() if name in takes))


@dataclass(frozen=True)
class Question:
    path: str  # from whatever holds it. In a table by storm, "*" stands for the storm
    label: str
    kind: AnswerKind = AnswerKind.NUMBER
    unit: str = ""
    choices: type[Choice] | None = None
    hint: str = ""
    when: When | None = None
    rare: bool = False  # a page folds it away until it has an answer
    unfolds: When | None = None  # or until this holds
    governs: bool = False  # which other questions a page asks depends on its answer
    imported: bool = False  # it comes from a file, so a page shows it only where it has an answer
    inherited: bool = False  # left empty, it has the answer of the row that holds its table

    @property
    def heading(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label

    def under(self, edition: Edition) -> "Question":
        """Return the question with each figure of the Chapter that it names in braces filled in."""
        return replace(self, label=fill(self.label, edition), hint=fill(self.hint, edition))


@dataclass(frozen=True)
class Table:
    path: str
    title: str
    noun: str
    questions: tuple[Question, ...]
    tables: tuple["Table", ...] = ()
    asks_any: str = ""  # where "there are none" is an answer, and differs from not saying
    when: When | None = None
    hint: str = ""
    rare: str = ""  # a page folds it away under these words until it has rows
    derived: bool = False  # where `when` does not hold, the portal makes its rows from other answers
    says_none: str = ""  # in place of "There are no ..."
    known_by: tuple[str, ...] = ()  # the answers that say which thing a row is, if not just the first

    @property
    def by_storm(self) -> bool:
        return self.questions[0].kind is AnswerKind.STORM

    @property
    def any_question(self) -> Question | None:
        """Return the question whether the table has any rows, if it asks one."""
        return (
            Question(self.path, self.asks_any, AnswerKind.YES_NO, rare=bool(self.rare))
            if self.asks_any
            else None
        )


@dataclass(frozen=True)
class PlanSubject:
    """One page of questions. If it is `listed`, each row of its first table has a page instead."""

    key: str
    title: str
    intro: str
    rules: tuple[str, ...]  # whose findings it shows
    questions: tuple[Question, ...] = ()
    tables: tuple[Table, ...] = ()
    listed: bool = False
    optional: bool = False  # no answer means that there are none

    @property
    def noun(self) -> str:
        """Return what one row of a listed subject is called."""
        return "practice" if self.key == PRACTICES else self.tables[0].noun


def number(path: str, label: str, unit: str = "", hint: str = "", when: When | None = None) -> Question:
    return Question(path, label, unit=unit, hint=hint, when=when)


def yes_no(path: str, label: str, hint: str = "", when: When | None = None) -> Question:
    return Question(path, label, AnswerKind.YES_NO, hint=hint, when=when)


def text(path: str, label: str, hint: str = "") -> Question:
    return Question(path, label, AnswerKind.TEXT, hint=hint)


def prose(path: str, label: str, hint: str = "", when: When | None = None) -> Question:
    return Question(path, label, AnswerKind.PROSE, hint=hint, when=when)


def one(path: str, label: str, choices: type[Choice], hint: str = "", when: When | None = None) -> Question:
    return Question(path, label, AnswerKind.ONE, choices=choices, hint=hint, when=when)


def several(path: str, label: str, choices: type[Choice]) -> Question:
    return Question(path, label, AnswerKind.SEVERAL, choices=choices)


def governing(question: Question) -> Question:
    """Return the question, marked for a page to ask the others afresh when its answer changes."""
    return replace(question, governs=True)


def rare(*questions: Question) -> tuple[Question, ...]:
    """Return the questions, marked for a page to fold away until they have answers."""
    return tuple(replace(question, rare=True) for question in questions)


NAME = text("name", "Name")
STORM = Question("storm", "Storm", AnswerKind.STORM, "years")
