"""One short page for the headline figures of a report that the portal cannot import."""

from collections.abc import Iterator
from copy import deepcopy
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.urls import reverse
from django.utils.html import format_html

from casework.documents.sheets import SheetSet
from casework.forms import AmountField
from permits.plans.forms.imports import PartialImportForm
from permits.plans.model_detection import can_be_surveyed, result_of, survey_job
from permits.plans.papers import unchecked_reports
from standards.choices import Choice, Development, LandUse, QualityModel, Stage
from standards.comparison import entries, place_in_words
from standards.importers.headlines import ProposedFigure, peak_named
from standards.importers.survey import Survey
from standards.plan import FORMAT, Plan
from standards.validation import validate_plan

MOST_POINTS = 8
Path = tuple[str | int, ...]  # into plan data
INFILTRATION = {
    "annual_pre": ("In a year, before development", ("annual", "pre_cf")),
    "annual_post": ("In a year, after development", ("annual", "post_cf")),
    "two_year_runoff": ("Runoff of the {storm} storm", ("two_year", "runoff_cf")),
    "two_year_infiltrated": ("How much of that soaks in", ("two_year", "infiltrated_cf")),
}
SOLIDS = {"load_lb": "With no controls", "discharged_lb": "With the plan's controls"}


class Group(NamedTuple):
    """One fieldset of the page."""

    legend: str
    fields: list[forms.BoundField]
    opener: forms.BoundField | None = None  # a question that comes before its figures
    is_spare: bool = False


def _at(data: Any, path: Path) -> Any:
    """Return the value at a path into plan data, or None if there is none."""
    try:
        for key in path:
            data = data[key]
    except (LookupError, TypeError):
        return None
    return data


def _put(data: Any, path: Path, value: object) -> None:
    """Set a value, or take it out. The rows of a list must be there already."""
    if value is None and _at(data, path) is None:
        return
    for key in path[:-1]:
        data = data[key] if isinstance(key, int) else data.setdefault(key, {})
    if value is None:
        del data[path[-1]]
    else:
        data[path[-1]] = value


class HeadlineForm(PartialImportForm):
    template = "permits/plans/headlines.html"
    keeps_draft = True

    @cached_property
    def survey(self) -> Survey:
        can_be_read = self.document and can_be_surveyed(self.document)
        self.job = survey_job(self.document, wait_if_small=True) if self.document and can_be_read else None
        return (self.job and result_of(self.job)) or Survey()

    def prepare(self) -> None:
        super().prepare()
        self.plan_data = self.before() or {"format": FORMAT}
        self.page_count = len(SheetSet(self.document)) if self.document else 0
        self.proposed = {proposal.figure: proposal for proposal in self.survey.proposed}
        plan = self.subject.plan
        self.is_a_new_report = bool(plan and self.document in unchecked_reports(plan))
        self.paths: dict[str, Path] = {}
        self.read_from: dict[str, ProposedFigure] = {}
        self.points = self.plan_data.get("discharge_points") or []
        self.areas = _at(self.plan_data, ("water_quality", "areas")) or []
        self.groups = [self._site(), *self._peaks(), *self._solids(), self._infiltration()]
        self.needed_sometimes = set(self.fields)

    def first_page(self) -> int:
        return self.survey.likely[0].page if self.survey.likely else 1

    def _figure(self, name: str, label: str, unit: str, path: Path, proposal: str = "") -> forms.BoundField:
        field = AmountField(
            label, places=3, unit=unit, min_value=Decimal(0), max_value=10**10, required=False
        )
        self.fields[name], self.paths[name], stored = field, path, _at(self.plan_data, path)
        self.initial[name] = None if stored is None else f"{Decimal(str(stored)):f}"
        if (reading := self.proposed.get(proposal)) and self.document:
            self.read_from[name] = reading
            url = reverse("sheet", args=[self.document.pk, reading.page])
            page = format_html('<a href="{}" data-page="{}">page {}</a>', url, reading.page, reading.page)
            if stored is None or self.is_a_new_report:
                self.initial[name], field.help_text = (
                    reading.value,
                    format_html("Proposed from {}. Check it.", page),
                )
            else:  # which someone may have corrected by hand
                field.help_text = format_html("The portal reads {} on {}.", reading.value, page)
        return self[name]

    def _choice(
        self, name: str, label: str, choices: type[Choice], path: Path, proposal: str | None = None
    ) -> forms.BoundField:
        options = [("", "Choose"), *((choice.value, choice.label) for choice in choices)]
        self.fields[name], self.paths[name] = (
            forms.ChoiceField(label=label, choices=options, required=False),
            path,
        )
        self.initial[name] = _at(self.plan_data, path) or proposal
        return self[name]

    def _site(self) -> Group:
        """Return the two answers on which the required shares depend."""
        development = self._choice("development", "Kind of project", Development, ("site", "development"))
        land_use = self._choice("land_use", "Land use", LandUse, ("site", "land_use"))
        return Group("The site", [development, land_use])

    def _peaks(self) -> Iterator[Group]:
        """Yield each discharge point, and room for one more. The report does not say which a peak is for."""
        for number in range(min(len(self.points) + 1, MOST_POINTS)):
            fields, is_new = [], number == len(self.points)
            if is_new:
                self.fields["point"] = forms.CharField(
                    label="Where the water leaves the site", max_length=200, required=False
                )
            for storm in self.subject.case.edition.storms:
                for stage in Stage:
                    path = ("discharge_points", number, stage.value, storm, "peak_cfs")
                    proposal = peak_named(stage, storm) if number == 0 and len(self.points) < 2 else ""
                    label = f"{storm}-year, {stage.label.lower()}"
                    fields.append(
                        self._figure(f"peak_{number}_{stage.value}_{storm}", label, "cfs", path, proposal)
                    )
            where = "" if is_new else f" at {self.points[number]['name']}"
            yield Group(
                f"Peak flows{where}, in cfs",
                fields,
                self["point"] if is_new else None,
                is_spare=is_new and number > 0,
            )

    def _solids(self) -> Iterator[Group]:
        program = self.proposed["load_lb"].program.lower() if "load_lb" in self.proposed else None
        model = self._choice("model", "Modeled with", QualityModel, ("water_quality", "model"), program)
        for number in range(min(len(self.areas), MOST_POINTS) or 1):
            fields = []
            for name, label in SOLIDS.items():
                path, proposal = ("water_quality", "areas", number, name), name if len(self.areas) < 2 else ""
                fields.append(self._figure(f"{name}_{number}", label, "lb", path, proposal))
            where = f" from {self.areas[number]['name']}" if len(self.areas) > 1 else ""
            yield Group(f"Suspended solids{where}, in pounds a year", fields, None if number else model)

    def _infiltration(self) -> Group:
        storm = self.subject.case.edition.in_words("infiltration_storm")
        fields = [
            self._figure(name, label.format(storm=storm), "cu ft", ("infiltration", *path))
            for name, (label, path) in INFILTRATION.items()
        ]
        return Group("Infiltration, in cubic feet. Either pair is enough", fields)

    def _has_figures_in(self, *row: str | int) -> bool:
        return any(
            self.cleaned_data[name] is not None
            for name, path in self.paths.items()
            if path[: len(row)] == row
        )

    def joined(self) -> Plan:
        data = deepcopy(self.plan_data)
        if self.cleaned_data.get("point") or self._has_figures_in("discharge_points", len(self.points)):
            if not self.cleaned_data["point"]:
                raise forms.ValidationError({"point": 'Name the place, such as "North ditch".'})
            data["discharge_points"] = [
                *data.get("discharge_points", []),
                {"name": self.cleaned_data["point"]},
            ]
        if not self.areas and self._has_figures_in("water_quality", "areas"):
            data.setdefault("water_quality", {})["areas"] = [{"name": "Site"}]
        for name, path in self.paths.items():
            value = self.cleaned_data[name]
            _put(data, path, None if value == "" else value)
        plan = validate_plan(data)
        self.pages = dict(self._pages_in(plan))
        return plan

    def _pages_in(self, plan: Plan) -> Iterator[tuple[str, tuple[str, int]]]:
        """Yield the place and page of each proposal that was kept, found as the entry that goes with it."""
        data = plan.as_data()
        for name, proposal in self.read_from.items():
            if self.cleaned_data[name] == Decimal(proposal.value):
                _put(without := deepcopy(data), self.paths[name], None)
                for place, value in dict(entries(data)).items() - dict(entries(without)).items():
                    yield place_in_words(place), (value, proposal.page)
