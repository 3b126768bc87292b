"""Twenty sample practices that have no permit, with their inspections over the years."""

from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from functools import partial
from itertools import accumulate
from random import Random

from casework.localtime import today
from ordinance.names import NAMES
from permits.applications.models import Application
from permits.inspections.acts.record_inspection import record_inspection
from permits.inspections.checklists import ChecklistAnswer, lines_for
from permits.inspections.models import open_actions
from permits.maintenance.acts.listing import open_listing, record_authority
from somerset.demo.land import number_of, outline_of, place_of
from somerset.demo.site_story import SiteStory, sample_photograph
from somerset.demo.story import People, Steps
from somerset.demo.town.platting import FIRST_POND_LOT, POND_LOTS, the_town
from standards.choices import PracticeKind

KINDS = ("wet_pond", "dry_pond", "infiltration_basin", "rain_garden", "swale", "underground")
WITH_A_HISTORY = 5  # the others have only their latest inspection, since each takes time to play
PLACES = ("Meadows", "Park", "School", "Woods", "Plaza")
FAULTS = {
    "outlet": "Clear the debris from the outlet.",
    "vegetation": "Cut the brush on the banks.",
    "inlets": "Repair the scour at the inlet.",
}


def _inspect(people: People, listing: Application, fault: str, sediment_in: int) -> None:
    checklist = []
    for line in lines_for(listing.practices.all()):
        checked = ChecklistAnswer(line.what, "ok", reading=f"{sediment_in} in" * line.is_measured)
        if fault and fault in line.what:
            checked = ChecklistAnswer(line.what, "correct", FAULTS[fault], photographs=[sample_photograph()])
        checklist.append(checked)
    due_on = today() + timedelta(days=45)
    record_inspection(
        listing,
        people["inspector"],
        kind="maintenance",
        done_on=today(),
        checklist=checklist,
        correct_by=due_on,
        seen_done=list(open_actions(listing)),
    )
    SiteStory(people, listing).post_letters()


def _listed(number: int, people: People) -> Steps:
    """Play one practice's story: its listing, and up to three inspections over five years."""
    chance, lot, kind = (
        Random(number),
        FIRST_POND_LOT + number,
        PracticeKind(KINDS[number % 6 if number > 5 else number % 2]),
    )
    yield (ago := 1900 - 3 * number)
    has_owner, (pond,) = number % 7 != 3, the_town().ponds_on(lot)
    listing = open_listing(
        people["clerk"],
        name=f"Sample {PLACES[number % 5]} {kind.label.lower()} {number + 1}",
        kind=kind,
        address=the_town().by_key[lot].address,
        parcels=[number_of(lot)],
        drainage_acres=Decimal(chance.randrange(2, 40)),
        year_built=chance.randrange(1988, 2005),
        owner=f"Sample owner {lot}" * has_owner,
        owner_address=f"PO Box {lot}\n{NAMES.last_address_line}" * has_owner,
        is_the_villages=number % 5 == 1,
        outline=outline_of(pond),
        **place_of(pond),
    )
    if has_owner and number % 5 in (0, 2):
        record_authority(
            listing, people["clerk"], basis="earlier", document_number=f"SAMPLE-{lot}", inspection_months=24
        )
    visits = list(enumerate(accumulate((30, 800, chance.choice((600, 1000)))[: 3 - (number % 4 == 0)])))
    for visit, days_later in visits if number < WITH_A_HISTORY else visits[-1:]:
        yield ago - days_later
        _inspect(people, listing, chance.choice([*FAULTS, *[""] * 5]), 2 + visit * (1 + number % 3))


PONDS: list[Callable[[People], Steps]] = [partial(_listed, number) for number in range(POND_LOTS)]
