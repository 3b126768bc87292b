"""A listed pond whose owner has been ordered to clear its outlet."""

from datetime import date
from urllib.parse import urlsplit

import pytest

from casework.localtime import today
from permits.inspections.acts.record_inspection import record_inspection
from permits.inspections.checklists import ChecklistAnswer, checklist_for
from permits.maintenance.acts.listing import open_listing, record_authority
from permits.maintenance.reply_links import report_link
from somerset.demo.site_story import sample_photograph
from somerset.demo.story import sample_file
from tests.county import outline, place_in


@pytest.fixture
def pond(people, at):
    at("2027-05-03")
    pond = open_listing(
        people["clerk"],
        name="Mill pond",
        kind="wet_pond",
        address="9 Elm Street",
        owner="Elm Homes Association",
        owner_address="PO Box 9",
        outline=outline(1, 0.35, 0.3, 0.65, 0.7),
        **place_in(1),
    )
    record_authority(
        pond, people["clerk"], basis="agreement", document_number="555", document=sample_file("agreement")
    )
    outlet = next(what for what in checklist_for(pond) if "outlet" in what)
    fault = ChecklistAnswer(outlet, "correct", "Clear the outlet", photographs=[sample_photograph()])
    visit = {"kind": "maintenance", "done_on": today(), "correct_by": date(2027, 6, 1)}
    record_inspection(pond, people["inspector"], checklist=[fault], **visit)
    return pond


@pytest.fixture
def link(pond):
    return urlsplit(report_link(pond)).path
