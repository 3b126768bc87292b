"""The sample subdivision, filed from its HydroCAD report."""

import re
from collections import Counter

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from permits.maintenance.schedules import usual_schedule
from permits.plans.guided.editing import items_of
from somerset.demo.land import site_on
from somerset.demo.site_story import SiteStory
from somerset.demo.subdivision import LOCATIONS, LOT
from somerset.demo.subdivision_plan import REPORT, TITLE, subdivision_plan
from standards.questions.base import PRACTICES
from standards.questions.rows import row_of
from standards.questions.subjects import SUBJECTS
from tests.people import Person
from tests.permits.plans.entering import answer
from tests.standards.importers.test_practices_and_reaches import TEXT
from tests.support import act_url, answers_on, fresh, squeeze, text_in_pdf, text_of

KINDS = {
    "Bioretention cell": "bioretention",
    "Permeable pavers": "permeable_pavement",
    "Separator": "separator",
    "Wet pond": "wet_pond",
    "Grass swale": "swale",
}
# Every box that is typed in, and how often. Two practices soak, and each of the five has a location.
NOT_IN_THE_REPORT = {
    **dict.fromkeys(["site_disturbed_acres", "permanent_pool_cf", "stated_removal_pct"], 1),
    **dict.fromkeys(["water_quality_areas-0-load_lb", "water_quality_areas-0-discharged_lb"], 1),
    **dict.fromkeys(["infiltration_two_year_runoff_cf", "infiltration_two_year_infiltrated_cf"], 1),
    **dict.fromkeys(["separation_ft", "soil_layers-0-thickness_ft", "soil_layers-0-fines_pct"], 2),
    **{"location": 5, "owner_signer": 1, "drafted_by": 1},
}


class Scribe(Person):
    """A person who notes the name of each box that they type in or choose from."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.entered = []

    def type(self, control, text):
        self.entered.append(control.get_attribute("name"))
        super().type(control, text)

    def select(self, control, value):
        self.entered.append(control.get_attribute("name"))
        super().select(control, value)


def fill_page(person, holders, data):
    for holder in holders:
        answer(person, "", holder.questions, holder.tables, row_of(data, holder.questions, holder.tables))
    person.press("Save and go on").sees("Saved.")


def answer_the_rest(person, address, data):
    """Make each page hold the sample's plan data. A box that holds its answer already is left alone."""
    for key in ("site", "measures", "water_quality", "infiltration"):
        fill_page(person.open(address).follow(SUBJECTS[key].title), [SUBJECTS[key]], data)
    for key in ("discharge_points", PRACTICES):
        for row in items_of(data, subject := SUBJECTS[key]).values():
            fill_page(person.open(address).follow(subject.title).follow(row["name"]), subject.tables, row)
    for key in ("protective_areas", "off_site_facilities"):
        person.open(address).follow(SUBJECTS[key].title).press("There are none")


@pytest.mark.walk
@pytest.mark.django_db(transaction=True)
def test_a_subdivision_is_filed_from_its_report_with_nothing_entered_twice(browser, live_server, people, as_):
    story = SiteStory.start(people, site_on(LOT, TITLE, "Twelve lots")).meet().fill_in(agreement=False)
    type(story.application).objects.update(working_data=None)
    case = story.application.case
    plan_data, agreement = (reverse(name, args=[case.pk]) for name in ("plan_data", "agreement"))
    applicant = Scribe(browser, live_server.url, as_("applicant"))

    applicant.open(plan_data).follow("Import a HydroCAD report").choose_file(REPORT).press("Read the report")
    applicant.sees("Check where the water goes").press("Show what will change").sees("Nothing was skipped")
    applicant.press("Use this plan data")
    assert applicant.entered == []
    answer_the_rest(applicant, plan_data, subdivision_plan().as_data())

    applicant.open(agreement).follow("List the plan's practices").press("List")
    for name, location in LOCATIONS.items():
        applicant.follow(re.compile(f"Change.*{name}", re.S)).fill({"Where is it": location})
        applicant.press("Save")
    applicant.follow("Draft the agreement").fill({"sign for the owner": "A signer", "Drafted by": "A lawyer"})
    applicant.press("Draft the agreement").open(case.get_absolute_url()).follow("Check your answers")
    applicant.tick("I am the applicant").press("File the application")
    assert Counter(applicant.entered) == NOT_IN_THE_REPORT

    findings = fresh(story).plan.findings
    assert {finding.status for finding in findings} == {"pass", "not_applicable"}
    standards = ("peak_flow", "tss_reduction", "infiltration_volume")
    assert [finding.basis for finding in findings if finding.rule in standards] == ["recomputed"] * 5
    engineer = Person(browser, live_server.url, as_("engineer"))
    story.pay()
    engineer.open(case.get_absolute_url()).follow("Review the plan").sees("Meets (recomputed)")

    content = story.application.agreements.get().document.file.read()
    exhibit = re.sub(r"Page \d+ of \d+ ?", "", squeeze(text_in_pdf(content))).partition("Exhibit B. Prac")[2]
    parts = re.split(f"({'|'.join(KINDS)}) Kind:", exhibit)[1:]
    assert parts[::2] == list(KINDS)
    for kind, part in zip(KINDS.values(), parts[1::2], strict=True):
        assert part.strip().endswith(squeeze(usual_schedule(kind)))
    assert dict(story.permit().application.current_practices.values_list("name", "line__kind")) == KINDS


def preview(client, url):
    read = client.post(url, {"report": ContentFile(TEXT.encode(), "Report.txt")})
    return client.post(url, answers_on(read))


def test_answers_on_the_preview_are_used_at_once_and_a_second_import_keeps_them(ready, as_):
    client, url = as_("applicant"), act_url(ready, "import_report")
    answers = answers_on(preview(client, url))
    cell = next(name for name, kind in answers.items() if kind in ("bioretention", ["bioretention"]))
    assert "Choose each kind" in text_of(client.post(url, answers | {cell: "swale"}))
    assert client.post(url, answers | {cell: "rain_garden", "swales": []}).status_code == 302
    data = fresh(ready).working_data
    assert (data["ponds"][0]["kind"], "kind" in data["junctions"][0]) == ("rain_garden", False)
    assert [land["name"] for land in data["subcatchments"] if land.get("off_site")] == [
        "Neighbor's field"
    ] * 2
    assert "No answer would change" in text_of(preview(client, url))
