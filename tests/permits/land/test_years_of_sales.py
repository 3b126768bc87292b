"""Years of sales, splits and merges, played against a model of the county."""

import os
from random import Random

import pytest

from casework.cases.models import Task
from casework.deadlines.sweep import sweep
from casework.letters.models import Letter
from casework.localtime import today
from enforcement.acts.violations import create_violation
from permits.applications.models import Application
from permits.land.acts.locations import place_on_map
from permits.land.acts.parcel_changes import settle_parcel_change
from permits.land.models import ParcelChange
from permits.maintenance.acts.listing import open_listing
from permits.maintenance.acts.reminders import remind_of_upkeep
from permits.maintenance.answering import answers_for
from permits.maintenance.models import Practice
from permits.maintenance.reply_links import read_reply_link, report_link
from somerset.demo.land import number_of
from somerset.title_letters.queries import findings_on
from tests.county import feature, outline, place_in
from tests.permits.land.county_model import CELLS, County, Lot

WIDTH = 0.25  # of a sample lot, for each cell
SEEDS = range(1, 1 + int(os.environ.get("SOMERSET_COUNTIES", "2")))


def address_of(lot):
    return f"{lot.cells.start + 1} CELL RD"


def in_the_file(lot):
    corners = outline(1, lot.cells.start * WIDTH, 0, lot.cells.stop * WIDTH, 1)
    owner = {"OWNERNME1": lot.owner, "PSTLADRESS": f"1 {lot.owner} ST"}
    return feature(corners, PARCELID=lot.number, SITEADRESS=address_of(lot), **owner)


class Village:
    """The portal's side: its practices, each in a cell, and every link that it has given out."""

    def __init__(self, story, model):
        self.story, self.model, self.cells, self.links = story, model, {}, {}
        model.burden(story.application.case.number, model.lots[0].cells)
        for practice in story.application.current_practices:
            cell = self.cells[practice.pk] = model.random.choice(model.lots[0].cells)
            place_on_map(story.application, story.clerk, practice=practice, **self.point_in(cell))

    def point_in(self, cell):
        return place_in(1, (cell + 0.5) * WIDTH)

    def list_a_pond(self):
        cell = self.model.random.randrange(CELLS)
        owner = self.model.lot_at(cell).owner
        known = {"owner": owner, "owner_address": f"1 {owner} ST", **self.point_in(cell)}
        pond = open_listing(self.story.clerk, name=f"Pond {len(self.cells)}", **known)
        self.cells[pond.practices.get().pk] = cell
        self.model.burden(pond.case.number, [cell])

    def open_a_violation(self):
        lot = self.model.random.choice(self.model.lots)
        where = self.model.random.choice([{"parcels": [lot.number]}, {"location": address_of(lot)}])
        facts = {
            "nature": f"Fill {len(self.model.burdens)}",
            "began_on": today(),
            "name": "N",
            "address": "A",
        }
        violation = create_violation(
            self.story.inspector, confirmed=True, has_no_permit=True, **where, **facts
        )
        self.model.burden(violation.case.number, lot.cells)

    def accept_changes(self, share):
        for change in ParcelChange.objects.filter(settled_on=None):
            if self.model.random.random() < share:
                answers = {"accepts": True, "takes_over": True, "note": "Seen."}
                answers["accepts"] = (
                    "accepts" in settle_parcel_change.form(change.application, str(change.pk)).fields
                )
                settle_parcel_change(
                    change.application, self.story.clerk, change=change, confirmed=True, **answers
                )

    def owner_of(self, practice):
        return self.model.lot_at(self.cells[practice.pk]).owner

    def check_a_site(self, application):
        """Check that its practices, letters and links are their present owners', unless it has a task."""
        practices = list(application.current_practices)
        assert all(answers_for(application, practice) for practice in practices)
        if Task.objects.filter(case=application.case, act="settle_parcel_change").exists():
            return
        for practice in practices:
            assert answers_for(application, practice).name == self.owner_of(practice)
            self.links[report_link(application, practice)] = (application.pk, self.owner_of(practice))
        owners = {self.owner_of(practice) for practice in practices}
        for link, (site, holder) in self.links.items():
            if site == application.pk:
                assert read_reply_link(link.split("/")[-2]).is_current == (holder in owners), holder
        earlier = list(Letter.objects.values_list("pk", flat=True))
        remind_of_upkeep(application, self.story.clerk)
        assert {letter.addressed_to[0] for letter in Letter.objects.exclude(pk__in=earlier)} <= owners
        waiting = application.case.letters.uninformed().filter(voided_on=None).exclude(kind="new_owner")
        assert {letter.addressed_to[0] for letter in waiting} <= owners

    def check_title_letters(self):
        for lot in self.model.lots:
            findings = findings_on(lot.number)
            words = " ".join(line for lines in findings.values() for line in lines)
            doubts = " ".join(findings.get("What is not certain", ()))
            for number, cells in self.model.burdens.items():
                if cells.intersection(lot.cells):
                    assert (number in words, number in doubts) == (True, False), (number, lot)
                elif self.model.kin[number].isdisjoint(lot.cells):
                    assert number not in words or number in doubts, (number, lot)


@pytest.mark.parametrize(
    ("seed", "years"), [(0, 3), *(pytest.param(seed, 8, marks=pytest.mark.walk) for seed in SEEDS)]
)
def test_duties_letters_and_burdens_follow_the_land(maintained, county, at, seed, years):
    first_owner = answers_for(maintained.application).name
    model = County(Random(seed), Lot(number_of(1), range(4), first_owner))
    county(*map(in_the_file, model.lots))
    village = Village(maintained, model)
    for year in range(1, years + 1):
        at(f"{2027 + year}-03-03")
        village.list_a_pond()
        village.open_a_violation()
        at(f"{2027 + year}-04-03")
        sweep()
        model.pass_a_year()
        county(*map(in_the_file, model.lots))
        village.check_title_letters()
        village.accept_changes(share=0.6 if year < years else 1)
        for application in Application.objects.filter(practices__in=Practice.objects.all()).distinct():
            village.check_a_site(application)
        village.check_title_letters()
    assert maintained.application.sales.exists() or Letter.objects.filter(kind="new_owner").exists()
