"""Which sections a practice's page shows: those that its kind needs, and any other that has an answer."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from permits.plans.guided.blocks import box_name, row_numbers
from permits.plans.guided.practices import Parts, figures_of
from standards.choices import LandUse, OutletType, PracticeKind, Stage
from standards.drainage import Junction, Pond
from standards.findings import figure, listed
from standards.kinds import proposed_kind
from standards.outlets import Outlet
from standards.practices import infiltrates
from standards.questions.answers import Unreadable, read_number
from standards.questions.base import Question
from standards.questions.rows import Data, Row, path_of, value_at
from standards.questions.sections import MODELED, Section, impossible_for, needed_by, sections_of

Sent = Mapping[str, Any]
KEEP, REMOVE = "keep", "remove"
FROM_THE_MODEL = (
    "Its area, depth and rate are taken from its storage and outlets. To state others, open More options."
)


def _number(typed: Any, unit: str) -> Decimal | None:
    with suppress(Unreadable):
        return read_number(typed or "", unit)
    return None


def _outlets_sent(sent: Sent) -> list[Outlet] | None:
    """Return as much of the outlets on a page as says whether water soaks away, whatever else is wrong."""
    rows = [f"outlets-{number}-" for number in row_numbers(sent, "outlets")]
    return [
        Outlet.model_construct(
            type=next((kind for kind in OutletType if kind == sent.get(f"{row}type")), None),
            rate_in_per_h=_number(sent.get(f"{row}rate_in_per_h"), "in/h"),
            flow_cfs=_number(sent.get(f"{row}flow_cfs"), "cfs"),
            filtered=sent.get(f"{row}filtered") == "True",
            through=sent.get(f"{row}through", "").strip() or None,
        )
        for row in rows
        if sent.get(f"{row}type")
    ] or None


class PracticePage:
    """The layout of one practice's page, from what is stored or, once it is sent, from what was sent."""

    def __init__(self, parts: Parts, sent: Sent | None, plan_data: Data) -> None:
        self.parts, self.sent, self.plan_data = parts, sent, plan_data
        stated = (parts.answers if sent is None else sent).get("kind")
        self.kind = next((kind for kind in PracticeKind if kind == stated), None)
        is_a_reach = parts.becomes_a_reach(self.kind)
        needed = {"naming"}
        if self.kind or parts.node:
            needed = needed_by(self.kind, is_a_reach, not is_a_reach and self._infiltrates())
        self.sections = [
            self._fitted(section)
            for section in sections_of(self.kind)
            if section.key in needed or self._is_stored(section) or self._is_answered(section)
        ]
        impossible = impossible_for(self.kind, is_a_reach)
        self.unneeded = [
            section
            for section in self.sections
            if section.key not in needed
            and (self.kind or section.key in impossible)
            and self._is_answered(section)
        ]
        self.can_keep = not any(section.key in impossible for section in self.unneeded)

    def _infiltrates(self) -> bool:
        if self.sent is None:
            return bool(infiltrates(Pond.model_validate(self.parts.node)))
        stage = Stage.PRE if self.sent.get("stage") == Stage.PRE else None
        pond = Pond.model_construct(name="", kind=self.kind, stage=stage, outlets=_outlets_sent(self.sent))
        return bool(infiltrates(pond))

    def _is_stored(self, section: Section) -> bool:
        has_answers = any(value_at(self.parts.answers, path_of(path)) is not None for path in section.paths)
        return has_answers or (section.key == "ground" and self.parts.device is not None)

    def _is_answered(self, section: Section) -> bool:
        """Say whether a section has an answer now. An outlet that was only proposed is none."""
        if self.sent is None:
            return self._is_stored(section)
        boxes = {box_name("", path) for path in section.paths}
        no_answers = ("-rows",) if self.parts.answers.get("outlets") else ("-rows", "-type")
        return any(
            name.partition("-")[0] in boxes and not name.endswith(no_answers) and str(self.sent[name]).strip()
            for name in self.sent
        )

    def _fitted(self, section: Section) -> Section:
        if section.key == "naming":
            name, kind = section.questions
            return replace(section, questions=(name, replace(kind, hint=self._hint_for_the_kind())))
        if section.key != "ground":
            return section
        has_wells = "wells" in self.parts.answers or "wells-rows" in (self.sent or {})
        is_of_homes = value_at(self.plan_data, ("site", "land_use")) == LandUse.RESIDENTIAL
        return replace(
            section,
            intro=FROM_THE_MODEL if self._is_modeled else "",
            questions=tuple(map(self._unless_modeled, section.questions)),
            tables=tuple(
                table for table in section.tables if table.path != "wells" or has_wells or not is_of_homes
            ),
        )

    def _hint_for_the_kind(self) -> str:
        node, model = self.parts.node, Junction if self.parts.is_a_reach else Pond
        if node and not node.get("kind") and (likely := proposed_kind(model.model_validate(node))):
            return f"Going by its name and shape, it may be this: {likely.label}."
        return "The kind decides what else is asked, which rules apply and what upkeep it needs."

    @property
    def _is_modeled(self) -> bool:
        return self.kind not in (None, PracticeKind.SWALE)

    def _unless_modeled(self, question: Question) -> Question:
        """Fold away a device's area, depth or rate, which the stages and outlets of a pond already give."""
        if question.path not in MODELED or not self._is_modeled:
            return question
        modeled = figures_of(self.parts.node).get(question.path)
        saved = "" if modeled is None else f" As last saved, that is {figure(modeled, question.unit)}."
        return replace(
            question, rare=True, hint=f"Leave it empty to take it from the stages and outlets.{saved}"
        )

    @property
    def keys(self) -> list[str]:
        return [section.key for section in self.sections]

    @property
    def question_about_the_unneeded(self) -> str:
        holds = listed(section.holds for section in self.unneeded)
        verb = "does not need" if self.can_keep else "cannot have"
        return f"This page has answers about {holds}, which this practice {verb}. What should happen to them?"

    @property
    def choices_for_the_unneeded(self) -> list[tuple[str, str]]:
        keeping = [(KEEP, "Keep them, and go on using them in the checks")] if self.can_keep else []
        return [*keeping, (REMOVE, "Remove them when I save")]

    def remove_the_unneeded(self, row: Row) -> None:
        for path in (path for section in self.unneeded for path in section.paths):
            row.answers[path] = None
            row.tables.pop(path, None)
