"""The demo's cases. Each is a generator that yields how many days ago its next acts happen."""

from collections.abc import Callable, Generator
from datetime import datetime, time, timedelta
from decimal import Decimal
from heapq import heapify, heappop, heappush
from uuid import uuid4

from django.db.models import F

from casework.cases.acts.messages import send_message
from casework.cases.acts.office import assign
from casework.cases.acts.parties import invite
from casework.cases.models import Event
from casework.deadlines.closures import confirm_year, unconfirmed_years
from casework.deadlines.models import office_calendar
from casework.deadlines.sweep import sweep
from casework.editions.history import todays_edition
from casework.jobs.queue import Progress
from casework.letters.models import OutboxMessage
from casework.localtime import as_of, now, today
from casework.village.models import Village, Wording
from drawings.marks import measurement
from ordinance.edition import Period
from ordinance.names import NAMES, section
from permits.applications.acts import drafts, filing, paper
from permits.applications.acts.meetings import schedule_meeting
from permits.applications.models import Application
from permits.decisions.acts import decisions
from permits.fees.acts.online import report_payment
from permits.inspections.rounds import make_round, visits_due
from permits.land.acts.locations import place_on_map
from permits.maintenance.acts.listing import describe_practice
from permits.plans.acts.sheets import say_which_sheets
from permits.plans.papers import Paper
from permits.plans.required_documents import FileRole
from permits.review.acts import comments
from permits.review.acts import requests as information
from permits.review.acts.memorandum import write_memorandum
from permits.review.findings import open_points
from permits.screening.acts import request_determination
from somerset.demo.amendment import draft_an_amendment
from somerset.demo.disputes import DISPUTES
from somerset.demo.emails import receive_sample_emails
from somerset.demo.land import load_parcels, load_sample_map, number_of, outline_of, place_of, site_on
from somerset.demo.papers import sample_report, typed_file
from somerset.demo.people import make_people
from somerset.demo.plan_set import at, sample_drawings
from somerset.demo.ponds import PONDS
from somerset.demo.sites import SITES
from somerset.demo.story import People, Steps, Story, sample_file
from somerset.demo.subdivision import subdivision
from somerset.demo.town.platting import FIRST_POND_LOT, the_town

ABOUT_ALL_EVENTS = 760  # how many the stories record, which measures their progress
SHORT_OF_SOLIDS: dict[str, object] = {"water_quality.areas.0.discharged_lb": 560}
SHALLOW_GROUNDWATER: dict[str, object] = {"infiltration_devices.0.separation_ft": 3.5}


def _filed(
    people: People,
    ago: int,
    details: dict[str, object],
    changes: dict[str, object] | None = None,
    applicant: str = "applicant",
    *,
    drawn: bool = False,
) -> Generator[int, None, Story]:
    """Play a project from its meeting to its filing and payment, `ago` days ago, and return its story."""
    yield ago + 12
    story = Story.start(people, details, applicant).meet()
    yield ago
    story.fill_in(changes)
    if drawn:
        drawing = story.draw().application.plan_documents.latest("id").document_id
        shown_on = {"Wet pond": [drawing, 3], "Infiltration basin": [drawing, 3]}
        say_which_sheets(story.application, story.applicant, shown_on=shown_on)
    return story.file().pay()


def _request(story: Story) -> None:
    """Mark up the drawings, and request information about the groundwater."""
    text = (
        "Boring 3 shows mottling at 3.5 ft. Raise the basin floor, or show that this is not seasonal "
        "groundwater."
    )
    story.mark(3, "cloud", [at(65, 28), at(235, 142)], text)
    to_the_creek = [at(150, 36), at(150, -41)]
    measured = measurement("length", to_the_creek, 30)
    story.mark(
        3, "length", to_the_creek, "Dimension the basin's distance from the creek.", measurement=measured
    )
    story.mark(4, "arrow", [(1800, 1120), (1490, 1040)], "Show a trash rack on this outlet.")
    story.review("request_information", "The plan falls short as the findings say.")
    information.request_information(
        story.application, story.inspector, version=story.version, points=open_points(story.application)
    )
    story.post_letters()


def _permit(story: Story) -> None:
    condition = f"Tell the {NAMES.engineer} 2 business days before the infiltration basin is excavated."
    decisions.approve(
        story.review().application, story.inspector, version=story.version, special_conditions=[condition]
    )
    story.post_letters()


def expired(people: People) -> Steps:
    details = site_on(1, "Sample self-storage", "Four storage buildings")
    story = yield from _filed(people, 290, details)
    yield 240
    _permit(story)


def expiring(people: People) -> Steps:
    details = site_on(2, "Sample dental clinic", "A clinic and its parking lot")
    story = yield from _filed(people, 215, details, drawn=True)
    yield 168
    _permit(story)


def deemed_approved(people: People) -> Steps:
    details = site_on(3, "Sample contractor's yard", "A shop and gravel yard")
    yield from _filed(people, 160, details, applicant="applicant2")


def nearly_deemed(people: People) -> Steps:
    three_days_left = office_calendar().before(
        today(), Period(todays_edition().review.length - 3, business=True)
    )
    details = site_on(4, "Sample grocery", "A grocery store with 140 parking stalls")
    story = yield from _filed(people, (today() - three_days_left).days, details)
    yield 9
    story.review("approve_with_conditions", "Keep construction traffic off the infiltration basin.")
    write_memorandum(
        story.application,
        story.engineer,
        version=1,
        notes="The claimed flows agree with the recomputed ones.",
    )


def disapproved(people: People) -> Steps:
    details = site_on(5, "Sample truck wash", "A truck wash and fuel island")
    fueling = {"site.fueling_or_vehicle_maintenance": True, "measures.petroleum_controls": False}
    story = yield from _filed(people, 100, details, fueling | SHORT_OF_SOLIDS, "applicant2")
    yield 20
    story.review("disapprove", "The applicant has declined to revise the plan.")
    decisions.disapprove(story.application, story.inspector, version=1, points=open_points(story.application))
    story.post_letters()


def answered(people: People) -> Steps:
    details = site_on(6, "Sample senior apartments", "48 apartments")
    story = yield from _filed(people, 85, details, SHALLOW_GROUNDWATER, drawn=True)
    yield 55
    _request(story)
    yield 24
    comment = story.application.comments.get(number=1)
    comments.answer_comment(
        story.application,
        story.applicant,
        comment=comment,
        text="We moved the basin to higher ground. See boring 5.",
    )
    information.answer_request(
        story.upload().draw(2).application, story.applicant, note="The basin is now 7 ft above groundwater."
    )


def approved(people: People) -> Steps:
    details = site_on(7, "Sample credit union", "A branch with a drive-through")
    story = yield from _filed(people, 70, details)
    yield 6
    decisions.approve(
        story.review().application,
        story.inspector,
        version=1,
        before_issue=["guarantee", "agreement_recorded"],
    )
    story.post_letters()


def awaiting_information(people: People) -> Steps:
    details = site_on(8, "Sample garden center", "A garden center and greenhouse")
    story = yield from _filed(people, 48, details, SHALLOW_GROUNDWATER | SHORT_OF_SOLIDS, drawn=True)
    yield 11
    _request(story)
    yield 1
    receive_sample_emails(story)


def withdrawn(people: People) -> Steps:
    details = site_on(9, "Sample drive-in", "A restaurant")
    story = yield from _filed(people, 60, details, applicant="applicant2")
    yield 31
    filing.withdraw(story.application, story.applicant, reason="The land purchase fell through.")


def on_paper(people: People) -> Steps:
    yield 26
    arrived = office_calendar().before(today(), Period(3, business=True))
    drafts.open_application(
        paper.receive_on_paper,
        people["clerk"],
        **site_on(10, "Sample pole barn", "A pole barn and driveway"),
        **dict.fromkeys(
            ("form_received_on", "plan_received_on", "agreement_received_on", "paid_on"), arrived
        ),
        applicant_name="Sample paper applicant",
        applicant_address=f"1877 Sample Town Line Road\n{NAMES.last_address_line}",
        papers=[
            Paper(typed_file("Sample application form.pdf", ["A sample of a scanned form"]), FileRole.FORM),
            Paper(sample_report(), FileRole.REPORT),
            Paper(sample_drawings(1), FileRole.DRAWINGS),
            Paper(sample_file("maintenance agreement"), FileRole.AGREEMENT),
        ],
        method="cash",
        amount=Decimal(300),
    )


def to_review(people: People) -> Steps:
    changes = SHORT_OF_SOLIDS | {
        "water_quality.model": "winslamm",
        "ponds.1.outlets.1.diameter_in": 24,  # larger than the one that the claims were modeled with
        "protective_areas.0.impervious_setback_ft": 42,
        "protective_areas.0.explanation": "The fire lane cannot be moved.",
    }
    details = site_on(11, "Sample machine shop", "A machine shop with loading docks")
    yield from _filed(people, 15, details, changes)


def unpaid(people: People) -> Steps:
    yield 10
    details = site_on(12, "Sample day care", "A day care center and playground")
    story = Story.start(people, details).meet()
    yield 2
    story.fill_in().file()
    invite(story.application, story.applicant, email="contractor@example.org", capacity="contractor")
    report_payment(
        story.application, story.applicant, confirmation="SAMPLE-4471", amount=Decimal(300), paid_on=today()
    )
    send_message(story.application, story.applicant, text="We paid online today. Is anything else missing?")


def shed(people: People) -> Steps:
    yield 4
    request_determination(
        None,
        once=uuid4(),
        site_address="12 Sample Elm Street",
        parcels=[number_of(15)],
        sketch=sample_file("sketch"),
        screening="in_village=yes&work=home_change&zoned_home=yes&disturbed_sf=1500&impervious_sf=1100&acres=0.6",
        name="Sample homeowner",
        address=f"12 Sample Elm Street\n{NAMES.last_address_line}",
        phone="715-555-0101",
        email="homeowner@example.org",
        work="A 24 by 30 foot garage and its apron, where the old gravel drive is.",
    )


def meeting_scheduled(people: People) -> Steps:
    meet_on = office_calendar().last_day(today(), Period(6, business=True))
    yield 3
    details = site_on(13, "Sample townhomes", "22 townhomes")
    story = Story.start(people, details, "applicant2").ask_to_meet()
    schedule_meeting(
        story.application, story.inspector, day=meet_on, at=time(9, 30), place="The Village office"
    )


def ready_to_file(people: People) -> Steps:
    yield 5
    details = site_on(14, "Sample hardware store", "A hardware store and lumber yard")
    Story.start(people, details).meet().fill_in()


STORIES: tuple[Callable[[People], Steps], ...] = (
    *(expired, expiring, deemed_approved, nearly_deemed, disapproved, answered, approved),
    *(awaiting_information, withdrawn, on_paper, to_review, unpaid, shed, meeting_scheduled, ready_to_file),
)


def _furnish_office(people: People) -> None:
    """Add what no one story makes: saved wording, places on the map, a sale, a round and an assignment."""
    draft_an_amendment()
    Wording.objects.create(
        use="condition", text="Stabilize the pond's side slopes before it takes any runoff."
    )
    Wording.objects.create(
        use="finding",
        text="Show the soil borings that support the infiltration rate.",
        citation=section("7(c)(3)e"),
    )
    for application in Application.objects.filter(permits__isnull=False).order_by("id"):
        lot = int(application.case.site.parcel_numbers[5:8])
        practices = list(application.current_practices)
        for practice, pond in zip(practices, the_town().ponds_on(lot, len(practices)), strict=True):
            place_on_map(application, people["inspector"], practice=practice, **place_of(pond))
            describe_practice(application, people["inspector"], practice=practice, outline=outline_of(pond))
    load_parcels(people["clerk"], sold=FIRST_POND_LOT + 2)
    make_round(
        people["inspector"], [visit.case_id for visit in visits_due(people["inspector"])[:5] if visit.case_id]
    )
    for application in Application.objects.filter(state="under_review", case__waiting_on="engineer")[:1]:
        assign(application, people["inspector"], to=people["engineer"])


def _send_the_mail() -> None:
    OutboxMessage.objects.exclude(try_at=None).update(try_at=None, sent_at=F("written_at"))


def describe_village() -> None:
    Village.objects.update(
        address=f"1 Sample Street (sample address)\n{NAMES.last_address_line}",
        phone="715-555-0199",
        email="permits@example.org",
        payment_url="https://example.org/sample-payment-page",
    )


def make_demo(progress: Progress) -> None:
    """Make the sample people, and play every story up to today."""
    progress(0)
    people, morning = make_people(), datetime.combine(today(), time(10), now().tzinfo)
    load_sample_map(people["clerk"])
    # The stories are interleaved by date, so that case numbers, receipts and mail come in order.
    stories = [story(people) for story in (*STORIES, subdivision, *SITES, *DISPUTES, *PONDS)]
    queue = [(-next(steps), number, steps) for number, steps in enumerate(stories)]
    heapify(queue)
    calendar, swept_at = office_calendar(), None
    while queue:
        progress(0.1 + 0.8 * min(Event.objects.count() / ABOUT_ALL_EVENTS, 1))
        days, number, steps = heappop(queue)
        moment = morning + timedelta(days=days)
        while calendar.closed_for(moment.date()):
            moment -= timedelta(days=1)
        with as_of(moment):
            if moment != swept_at:
                swept_at = moment
                sweep()
                _send_the_mail()
            if (ago := next(steps, None)) is not None:
                heappush(queue, (-ago, number, steps))
            _send_the_mail()
    _furnish_office(people)
    sweep()
    _send_the_mail()
    for year in unconfirmed_years():
        confirm_year(people["clerk"], year)
    progress(1)
