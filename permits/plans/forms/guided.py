"""The forms that edit plan data a page at a time."""

import json
from typing import Any, Self

from django import forms
from django.core.exceptions import ObjectDoesNotExist
from django.urls import reverse

from casework.acts.forms import ActForm
from casework.acts.merging import Answers, Merge, from_text
from ordinance.edition import Edition
from ordinance.phrases import fill
from permits.applications.models import Application
from permits.plans.guided.blocks import Block
from permits.plans.guided.editing import NEW, items_of, with_page
from permits.plans.guided.merging import TableMerge, Versions
from permits.plans.guided.renaming import apart_from_its_name, key_after_renaming
from permits.plans.working_data import working_data
from permits.screening.answers import plan_answers
from standards.choices import SoilGroup
from standards.connections import RECEIVERS
from standards.curve_numbers import IMPERVIOUS_CN, SEALED, good_condition
from standards.problems import PlanRefused
from standards.questions.base import Question
from standards.questions.rows import Row, path_of, row_of, value_at
from standards.questions.subjects import SUBJECTS


def _usual_cn(edition: Edition) -> dict[str, int]:
    by_cover = good_condition(edition)
    return {f"{cover} {soil}": cn for cover, by_soil in by_cover.items() for soil, cn in by_soil.items()} | {
        f"{cover} {soil}": IMPERVIOUS_CN for cover in SEALED for soil in ("", *SoilGroup)
    }


class SubjectForm(ActForm[Application]):
    """A form about one subject of the plan data.

    `item` is the subject's key, and for a listed one also the key of a row: `ponds-3f9a…` or `ponds-new`."""

    def prepare(self) -> None:
        name, _, self.key = self.item.partition("-")
        if name not in SUBJECTS:
            raise ObjectDoesNotExist
        self.page, self.plan_data = SUBJECTS[name], working_data(self.subject, self.roles) or {}
        self.entry = items_of(self.plan_data, self.page).get(self.key) if self.page.listed else None
        self.chosen = {"page": name, "key": self.key}
        self.next_url = reverse("plan_subject", args=[self.subject.case_id, name])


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

    @property
    def page_intro(self) -> str:
        return fill(self.page.intro, self.subject.case.edition)

    @property
    def usual_cn(self) -> str:
        return json.dumps(_usual_cn(self.subject.case.edition))

    def prepare(self) -> None:
        super().prepare()
        page, self.was_renamed = self.page, False
        if self.is_gone and self.is_bound:
            self._follow_renaming()
        holder = page.tables[0] if page.listed else page
        self.tables = holder.tables
        questions = [question for question in holder.questions if self._applies(question)]
        self.row = row_of((self.entry or {}) if page.listed else self.plan_data, questions, holder.tables)
        self.title = page.title
        if page.listed:
            noun = page.tables[0].noun
            self.title = f"{noun.capitalize()}: {self.entry['name']}" if self.entry else f"New {noun}"
        if page.listed and self.key != NEW:
            keys = " ".join(items_of(self.plan_data, page))
            self.fields["listed"] = forms.CharField(widget=forms.HiddenInput, required=False, initial=keys)
        receivers = [
            node["name"]
            for kind in RECEIVERS
            for node in self.plan_data.get(kind) or []
            if node is not self.entry
        ]
        self.block = Block(
            self, "", questions, holder.tables, self._initial_row(), list(dict.fromkeys(receivers))
        )
        self.needed_sometimes = set(self.fields)  # any answer can wait, so none is marked optional
        if "name" in self.fields:
            self.fields["name"].required = True

    def _follow_renaming(self) -> None:
        """Become the page of the same thing under its new name, if it has one."""

        def shown_now(key: str) -> Answers:
            return type(self)(self.subject, f"{self.page.key}-{key}", self.roles).stored()

        items, shown_then = items_of(self.plan_data, self.page), from_text(self.data.get("seen", ""))
        if key := key_after_renaming(items, self.data.get("listed", "").split(), shown_then, shown_now):
            self.item, self.was_renamed = f"{self.page.key}-{key}", True
            super().prepare()

    def stored(self) -> Answers:
        return {name: values for name, values in super().stored().items() if name != "listed"}

    def _applies(self, question: Question) -> bool:
        """Say whether other pages' answers call for a question. A condition on this page is left to its
        script."""
        when = question.when
        return (
            not when or "." not in when.path or value_at(self.plan_data, path_of(when.path)) in when.answers
        )

    def _initial_row(self) -> Row:
        """Return the page's first answers. An empty site page starts from what the application says."""
        if self.page.key != "site" or "site" in self.plan_data:
            return self.row
        site = self.subject.case.site
        known = {
            "site.name": self.subject.case.title,
            "site.acres": site.acres and f"{site.acres.normalize():f}",
        }
        return Row(
            plan_answers(self.subject.screening) | {path: value for path, value in known.items() if value}
        )

    @property
    def is_gone(self) -> bool:
        return self.page.listed and self.key != NEW and self.entry is None

    def merge(self, before: Answers, ours: Answers, theirs: Self) -> Merge:
        if self.is_gone:
            return Merge(ours, doubts={"name": "Check this name against the list."})
        merge, now = TableMerge(), theirs.stored()
        merge.join_block(Versions(before, ours, now), self.tables)
        if self.was_renamed and apart_from_its_name(before) != apart_from_its_name(now):
            merge.doubts["name"] = (
                f"They changed “{''.join(before.get('name', []))}” to “{''.join(now['name'])}”, with other "
                "answers too. Check that yours still belong here."
            )
        return merge

    def conflict_with(self, theirs: Self) -> str:
        if self.is_gone:
            return (
                f"Someone else, or another tab, removed or replaced this {self.page.tables[0].noun} while "
                "you were working. Your answers are still below and are not saved. Saving again adds them "
                "as one more; cancel to see the list."
            )
        return super().conflict_with(theirs)

    def should_redisplay(self) -> bool:
        if changing_rows := "add" in self.data or "remove" in self.data:
            self.errors.clear()
        return changing_rows

    def clean(self) -> dict[str, Any]:
        row = self.block.answers(self.cleaned_data)
        for path, value in self.row.answers.items():
            # Tick boxes have no order, and cannot tell "none" from no answer.
            if isinstance(value, list) and set(value) == set(row.answers.get(path) or ()):
                row.answers[path] = value
        for cover in (cover_row.answers for cover_row in row.tables.get("covers", [])):
            if cover["cn"] is None:
                cover["cn"] = _usual_cn(self.subject.case.edition).get(
                    f"{cover['cover']} {cover['soil'] or ''}"
                )
        try:
            if not self.errors:
                with_page(self.plan_data, self.page, self.key, row)
        except PlanRefused as refusal:
            for problem in refusal.problems:
                self.add_error(problem.path if problem.path in self.fields else None, problem.message)
        return {"once": self.cleaned_data.get("once"), "row": row, **self.chosen}
