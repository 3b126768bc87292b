"""The forms that edit plan data a page at a time."""

import json
from functools import cached_property
from typing import Any, NamedTuple, Self

from django import forms
from django.core.exceptions import ObjectDoesNotExist
from django.urls import reverse

from casework.acts.forms import ActForm
from casework.acts.merging import Answers, Merge, from_text
from casework.forms import radios
from ordinance.phrases import fill
from permits.applications.models import Application
from permits.plans.guided import proposals
from permits.plans.guided.blocks import Block
from permits.plans.guided.editing import NEW, item_of_a_device, items_of, practices_by_key, with_page
from permits.plans.guided.merging import TableMerge, Versions
from permits.plans.guided.order import form_url
from permits.plans.guided.practice_page import KEEP, REMOVE, PracticePage
from permits.plans.guided.practices import Parts
from permits.plans.guided.renaming import apart_from_its_name, key_after_renaming
from permits.plans.working_data import working_data
from standards.choices import SoilGroup
from standards.connections import RECEIVERS
from standards.curve_numbers import IMPERVIOUS_CN, SEALED, good_condition
from standards.problems import PlanRefused
from standards.questions.base import PRACTICES, Question
from standards.questions.practices import DEVICES
from standards.questions.rows import Row, path_of, row_of, value_at
from standards.questions.sections import Section
from standards.questions.subjects import SUBJECTS

ABOUT_THE_PAGE = ("listed", "sections")  # hidden boxes, which hold no answer


class ShownSection(NamedTuple):
    section: Section
    block: Block
    shortcut: forms.BoundField | None


class SubjectForm(ActForm[Application]):
    """A form about one subject of the plan data.

    `item` is the subject's key, and for a listed one also the key of a row: `ponds-3f9a…` or `ponds-new`."""

    def prepare(self) -> None:
        self.plan_data = working_data(self.subject, self.roles) or {}
        if self.item.startswith(f"{DEVICES.path}-"):
            self.item = item_of_a_device(self.plan_data, self.item.partition("-")[2])
        name, _, self.key = self.item.partition("-")
        if name not in SUBJECTS:
            raise ObjectDoesNotExist
        self.page = SUBJECTS[name]
        self.entry = items_of(self.plan_data, self.page).get(self.key) if self.page.listed else None
        self.chosen = {"page": name, "key": self.key}
        self.next_url = reverse("plan_subject", args=[self.subject.case_id, name])

    def url_after(self, way_on: str) -> str:
        if way_on == "another":
            return form_url(self.subject.case_id, f"{self.page.key}-{NEW}")
        return f"{self.next_url}?onward"


class RemoveForm(SubjectForm):
    def prepare(self) -> None:
        super().prepare()
        if self.entry is None:
            raise ObjectDoesNotExist
        self.about = self.entry["name"]


class PageForm(SubjectForm):
    """One page of questions about the plan data, which two people may edit at once."""

    template = "permits/plans/guided/page.html"
    button = "Save"
    guarded = True

    def prepare(self) -> None:
        super().prepare()
        page, self.was_renamed = self.page, False
        if self.is_gone and self.is_bound:
            self._follow_renaming()
        self.is_new = page.listed and self.key == NEW
        self.guarded = not self.is_new  # a new row overwrites nothing
        self.title = page.title
        if page.listed:
            self.title = (
                f"{page.noun.capitalize()}: {self.entry['name']}" if self.entry else f"New {page.noun}"
            )
        if page.listed and not self.is_new:
            keys = " ".join(items_of(self.plan_data, page))
            self.fields["listed"] = forms.CharField(widget=forms.HiddenInput, required=False, initial=keys)
        self.practice: PracticePage | None = None
        self.newly_asked: list[str] = []
        sections = self._sections_of_a_practice() if page.key == PRACTICES else [self._whole_page()]
        self.tables = [table for section in sections for table in section.tables]
        questions = [question for section in sections for question in section.questions]
        self.row = row_of((self.entry or {}) if page.listed else self.plan_data, questions, self.tables)
        self.shown_sections = [self._show(section) for section in sections]
        self.needed_sometimes = set(self.fields)  # any answer can wait, so none is marked optional
        if "name" in self.fields:
            self.fields["name"].required = True

    @property
    def page_intro(self) -> str:
        return fill(self.page.intro, self.subject.case.edition)

    def ways_on(self) -> dict[str, str]:
        another = {"another": f"Save and add another {self.page.noun}"} if self.page.listed else {}
        return {"next": "Save and go on", **another}

    @cached_property
    def _usual_cn(self) -> dict[str, int]:
        by_cover = good_condition(self.subject.case.edition).items()
        return {f"{cover} {soil}": cn for cover, by_soil in by_cover for soil, cn in by_soil.items()} | {
            f"{cover} {soil}": IMPERVIOUS_CN for cover in SEALED for soil in ("", *SoilGroup)
        }

    @property
    def usual_cn(self) -> str:
        return json.dumps(self._usual_cn)

    @property
    def off_site_proposal(self) -> list[str]:
        is_land = self.page.key == "subcatchments" and self.entry is not None
        return proposals.off_site(self.plan_data, self.entry) if is_land else []

    def _whole_page(self) -> Section:
        holder = self.page.tables[0] if self.page.listed else self.page
        return Section(self.page.key, tuple(filter(self._applies, holder.questions)), holder.tables)

    def _sections_of_a_practice(self) -> list[Section]:
        parts = practices_by_key(self.plan_data).get(self.key, Parts())
        if self.data.get("ask_again") == "kind" and parts.node is None:
            self.revise(**proposals.outlets_afresh(self.data))
        self.practice = practice = PracticePage(parts, self.data if self.is_bound else None, self.plan_data)
        keys = " ".join(practice.keys)
        self.fields["sections"] = forms.CharField(widget=forms.HiddenInput, required=False, initial=keys)
        if "sections" in self.data:
            self.newly_asked = [key for key in practice.keys if key not in self.data["sections"].split()]
            self.revise(sections=keys)
        if practice.unneeded:
            self.fields["unneeded"] = radios(
                practice.question_about_the_unneeded,
                practice.choices_for_the_unneeded,
                initial=KEEP,
                error_messages=dict.fromkeys(
                    ("required", "invalid_choice"),
                    "Say what should happen to these answers, or change the kind back.",
                ),
            )
        return practice.sections

    def _show(self, section: Section) -> ShownSection:
        is_new = section.key in self.newly_asked
        start = self._starting_row(is_new)
        block = Block(self, "", section.questions, section.tables, start, self._receivers, is_new)
        shortcut = proposals.shortcut_for(section.key, self.subject, set(self.fields))
        if shortcut is None or len(shortcut.fills) < 2 or self._has_answers_to(section):
            return ShownSection(section, block, None)
        widget = forms.CheckboxInput({"data-fills": json.dumps(shortcut.fills)})
        self.fields["usual"] = forms.BooleanField(label=shortcut.label, required=False, widget=widget)
        if self.data.get("usual"):
            self.revise(**{box: answer for box, answer in shortcut.fills.items() if not self.data.get(box)})
        return ShownSection(section, block, self["usual"])

    def _has_answers_to(self, section: Section) -> bool:
        if self.practice:
            return any(
                self.row.answers.get(path) is not None for path in ("contaminated_soil", "karst", "wells")
            )
        return section.key in self.plan_data

    @cached_property
    def _receivers(self) -> list[str]:
        own = self.entry and (self.entry["name"], self.entry.get("stage"))
        nodes = (node for table in RECEIVERS for node in self.plan_data.get(table) or [])
        return list(dict.fromkeys(node["name"] for node in nodes if (node["name"], node.get("stage")) != own))

    def _follow_renaming(self) -> None:
        """Become the page of the same thing under its new name, if it has one."""

        def shown_now(key: str) -> Answers:
            return type(self)(self.subject, f"{self.page.key}-{key}", self.roles).stored()

        items, shown_then = items_of(self.plan_data, self.page), from_text(self.data.get("seen", ""))
        if key := key_after_renaming(items, self.data.get("listed", "").split(), shown_then, shown_now):
            self.item, self.was_renamed = f"{self.page.key}-{key}", True
            super().prepare()

    def stored(self) -> Answers:
        return {name: values for name, values in super().stored().items() if name not in ABOUT_THE_PAGE}

    def _applies(self, question: Question) -> bool:
        """Say whether other pages' answers call for a question. A condition on this page is left to its
        script."""
        when = question.when
        return (
            not when or "." not in when.path or value_at(self.plan_data, path_of(when.path)) in when.answers
        )

    def _starting_row(self, is_newly_asked: bool) -> Row:
        """Return the answers that are stored or, where there are none yet, those that the page proposes."""
        key = self.page.key
        if self.practice and is_newly_asked and not self.practice.parts.node:
            return proposals.for_a_practice(self.plan_data, self.practice.kind, self.entry or {})
        if key == "subcatchments" and self.is_new:
            return proposals.for_a_subcatchment(self.plan_data)
        if key == "site" and key not in self.plan_data:
            return proposals.for_the_site(self.subject)
        if key == "water_quality" and key not in self.plan_data:
            return proposals.for_water_quality()
        return self.row

    @property
    def is_gone(self) -> bool:
        return self.page.listed and self.key != NEW and self.entry is None

    def merge(self, before: Answers, ours: Answers, theirs: Self) -> Merge:
        if self.is_gone:
            return Merge(ours, doubts={"name": "Check this name against the list."})
        merge, now = TableMerge(), theirs.stored()
        tables = {table.path: table for table in (*self.tables, *theirs.tables)}
        merge.join_block(Versions(before, ours, now), list(tables.values()))
        if self.was_renamed and apart_from_its_name(before) != apart_from_its_name(now):
            merge.doubts["name"] = (
                f"They changed “{''.join(before.get('name', []))}” to “{''.join(now['name'])}”, with other "
                "answers too. Check that yours still belong here."
            )
        return merge

    def conflict_with(self, theirs: Self) -> str:
        if self.is_gone:
            return (
                f"Someone else, or another tab, removed or replaced this {self.page.noun} while "
                "you were working. Your answers are still below and are not saved. Saving again adds them "
                "as one more; cancel to see the list."
            )
        return super().conflict_with(theirs)

    def should_redisplay(self) -> bool:
        if changing_the_page := any(button in self.data for button in ("add", "remove", "ask_again")):
            self.errors.clear()
        return changing_the_page

    def _answers(self) -> Row:
        """Return the page's cleaned answers, as they are to be saved."""
        row = Row()
        for shown in reversed(self.shown_sections):  # so that the page's own origin is its first box
            part = shown.block.answers(self.cleaned_data)
            row = Row(row.answers | part.answers, row.tables | part.tables, row.origins | part.origins)
        proposals.drop_rows_left_as_proposed(row, self.row)
        if self.practice and self.cleaned_data.get("unneeded") == REMOVE:
            self.practice.remove_the_unneeded(row)
        for path, value in self.row.answers.items():
            # Tick boxes have no order, and cannot tell "none" from no answer.
            if isinstance(value, list) and set(value) == set(row.answers.get(path) or ()):
                row.answers[path] = value
        for cover in (cover_row.answers for cover_row in row.tables.get("covers", [])):
            if cover["cn"] is None:
                cover["cn"] = self._usual_cn.get(f"{cover['cover']} {cover['soil'] or ''}")
        return row

    def clean(self) -> dict[str, Any]:
        if self.newly_asked:
            self.add_error(
                None,
                "Your answers call for more questions, which are now below. Look them over, and save again.",
            )
        row = self._answers()
        try:
            if not self.errors:
                with_page(self.plan_data, self.page, self.key, row)
        except PlanRefused as refusal:
            for problem in refusal.problems:
                self.add_error(problem.path if problem.path in self.fields else None, problem.message)
        return {"once": self.cleaned_data.get("once"), "row": row, **self.chosen}
