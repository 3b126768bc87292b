"""What it takes to file a small plan by forms: two drainage basins and one pond, which infiltrates.

The count runs from the page that starts an application to the page that says it is filed. A load is each page
that the browser loads. A field is each box typed in, list chosen from, tick made and file chosen.
"""

import json

import pytest

from casework.localtime import today
from permits.applications.acts.meetings import record_meeting
from permits.applications.models import Application
from standards.check import check_plan
from standards.validation import validate_plan
from tests.people import Person
from tests.permits.plans.entering import enter_plan
from tests.support import DATA

pytestmark = pytest.mark.django_db(transaction=True)
LOADS_UNDER, FIELDS_UNDER = 35, 80
PLAN = {"name": "Plan.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.4 sample"}


class Counted(Person):
    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.loads, self.fields = [], 0
        self.page.on("load", lambda page: self.loads.append(page.url))

    def type(self, control, text):
        self.fields += 1
        super().type(control, text)

    def select(self, control, value):
        self.fields += 1
        super().select(control, value)

    def mark(self, control):
        self.fields += 1
        super().mark(control)

    def choose_file(self, path):
        self.fields += 1
        return super().choose_file(path)


def test_a_small_plan_is_filed_in_few_loads_and_fields(browser, live_server, people, as_, at):
    at("2027-03-01")
    data = json.loads((DATA / "small-site.json").read_text())
    with_its_kind = data | {"ponds": [data["ponds"][0] | {"kind": "infiltration_basin"}]}
    person = Counted(browser, live_server.url, as_("applicant"))

    person.open("/applications/new/").fill({"Project name": "Corner store"}).press("Start the draft")
    person.follow("Request a pre-application meeting")
    person.fill({"Where is the site": "Main Street, next week", "Telephone": "715-555-0100"}).press("Request")
    record_meeting(Application.objects.get(), people["inspector"], held_on=today(), attendees="Everyone")
    person.follow("The applicant").fill({"name": "Corner Store LLC", "mailing address": "1 Road"})
    person.press("Save and go on").fill(
        {
            "What will be built": "A store",
            "Site address": "1 Main Street",
            "Parcel numbers": "181102010000",
            "Area": "2",
            "Legal description": "Lot 1",
        }
    )
    person.press("Save and go on").sees("Landowner").tick("Corner Store LLC", "They are also")
    person.fill({"Telephone": "7155550100"}).press("Save and go on").sees("Project engineer")
    person.fill({"Name": "Pat Engineer", "Mailing address": "2 Road", "Telephone": "7155550101"})
    enter_plan(person.press("Save and go on"), with_its_kind)
    person.sees("No finding needs attention").follow("Continue").follow("Site maps before").choose_file(PLAN)
    person.tick("This file is the whole plan", "Draft maintenance").fill({"license number": "E-4242"})
    person.press("Upload").follow("Check your answers").tick("I am the applicant").press(
        "File the application"
    )

    print(f"{len(person.loads)} loads and {person.fields} fields")
    assert set(Application.objects.get().plan.findings) == set(check_plan(validate_plan(with_its_kind)))
    assert len(person.loads) < LOADS_UNDER, person.loads
    assert person.fields < FIELDS_UNDER
