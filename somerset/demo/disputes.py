"""The demo's complaints, violations and appeals."""

from calendar import SATURDAY
from collections.abc import Generator
from decimal import Decimal

from appeals.acts.decisions import decide_review
from appeals.acts.extensions import offer_extension
from appeals.acts.filing import withdraw_appeal
from casework.deadlines.calendar import DAY
from casework.localtime import today
from enforcement.acts import bills, compliance, court, orders, payments
from enforcement.acts.complaints import dispose_of_complaint
from enforcement.acts.tax_roll import record_board_action
from permits.decisions.acts.decisions import disapprove
from permits.review.findings import open_points
from somerset.demo.dispute_story import ADDRESS, AppealStory, ViolationStory, complain, post_letters
from somerset.demo.land import number_of, site_on
from somerset.demo.site_story import SiteStory, sample_photograph
from somerset.demo.story import People, Steps

NO_PETROLEUM_CONTROLS = {"site.fueling_or_vehicle_maintenance": True, "measures.petroleum_controls": False}


def _unpermitted(people: People, location: str, lot: int, **details: object) -> ViolationStory:
    return ViolationStory(
        people,
        "About two acres were graded with no permit.",
        location=location,
        parcels=[number_of(lot)],
        name="Sample Excavating LLC",
        address=ADDRESS,
        **details,
    )


def _to_a_weekday() -> int:
    """Return the days from today to a weekday that leaves time for a hearing's notice."""
    return next(days for days in (12, 13, 14) if (today() + days * DAY).weekday() < SATURDAY)


def complaints(people: People) -> Steps:
    yield 20
    dispose_of_complaint(
        complain("14 Sample Court", "A neighbor is digging."),
        people["inspector"],
        disposition="unfounded",
        explanation="It is a home garden.",
    )
    yield 1
    complain(
        "171 Sample Spring Street",
        "Muddy water is running into Sample Creek at the bridge.",
        name="Sample Neighbor",
        photographs=[sample_photograph()],
    )


def on_the_tax_roll(people: People) -> Steps:
    yield 130
    complaint = complain(
        "77 Sample Pit Road", "Mud is washing onto the road.", photographs=[sample_photograph()]
    )
    story = _unpermitted(people, "77 Sample Pit Road", 40, complaint=complaint)
    violation, inspector = story.violation, story.inspector
    story.notice()
    story.serve(story.stop())
    yield 112
    story.village_work()
    bills.bill_costs(violation, inspector)
    court.refer_to_attorney(
        violation, inspector, request="A forfeiture, and an injunction against more grading."
    )
    compliance.record_reinspection(
        violation, inspector, on=today(), found="corrected", notes="The site is stable."
    )
    post_letters(people, violation.case)
    yield 60
    payments.record_cost_payment(
        violation, inspector, amount=Decimal(400), on=today(), reference="Check 2001"
    )
    shares = {violation.case.site.parcels.get().number: violation.owed}
    record_board_action(
        violation,
        people["clerk"],
        on=today(),
        resolution="Sample resolution 12",
        kind="charge",
        year=today().year,
        shares=shares,
    )
    orders.retract_order(
        violation, inspector, order=violation.orders.get(kind="stop_work"), reasons="The site is stable."
    )
    court.record_judgment(
        violation,
        inspector,
        on=today(),
        court="Sample court, case 1",
        outcome="For the Village.",
        a_day=Decimal(50),
        days=10,
        injunction="No grading without a permit.",
    )
    post_letters(people, violation.case)


def order_lacking_a_step(people: People) -> Steps:
    yield 1
    _unpermitted(people, "3 Sample Farm Lane", 41).stop()


def _permitted(people: People, ago: int, title: str, lot: int) -> Generator[int, None, ViolationStory]:
    """Play a project to its permit and then a notice of violation, and return the violation's story."""
    yield ago
    details = site_on(lot, title, "A building and its parking")
    story = SiteStory.start(people, details).meet().fill_in().file().pay().permit()
    yield ago - 10
    violation_story = ViolationStory(
        people, "The pond was not built before grading began.", permit_number=story.application.case.number
    )
    violation_story.notice("Build the pond as the plan shows.")
    return violation_story


def revocation_reversed(people: People) -> Steps:
    story = yield from _permitted(people, 90, "Sample feed mill", 42)
    yield 65
    story.revoke()
    appeal = AppealStory(people, story.violation.case).set_hearing(_to_a_weekday())
    yield 48
    appeal.hear().vote("affirm", "aye aye aye no no no absent").vote("reverse").decide()
    compliance.close_violation(
        story.violation, story.inspector, reason="The pond is built, and the Commission reversed."
    )


def suspended(people: People) -> Steps:
    story = yield from _permitted(people, 45, "Sample lumber yard", 43)
    violation, inspector = story.violation, story.inspector
    yield 22
    story.serve(
        orders.direct_repair(
            violation, inspector, damage="Regrade the washed-out road ditch.", comply_by=today() + 30 * DAY
        )
    )
    withdraw_appeal(AppealStory(people, violation.case).appeal, people["applicant"])
    story.serve(orders.suspend_permit(violation, inspector, reasons="Work went on without the pond."))
    review = AppealStory(people, violation.case, "review").appeal
    yield 12
    decide_review(review, inspector, outcome="affirm", reasons="The pond is still not built.")
    post_letters(people, review.case)
    yield 3
    AppealStory(people, review.case).set_hearing(_to_a_weekday())
    AppealStory(people, violation.case, "review")


def variance(people: People) -> Steps:
    yield 80
    details = site_on(44, "Sample bus garage", "A garage for school buses")
    story = SiteStory.start(people, details).meet().fill_in(NO_PETROLEUM_CONTROLS).file().pay()
    disapprove(story.application, story.inspector, version=1, points=open_points(story.application))
    appeal = AppealStory(people, story.post_letters().application.case, "variance").set_hearing(
        _to_a_weekday()
    )
    yield 63
    appeal.hear().vote("grant").decide(conditions=["Fuel only under the canopy."])
    story.permit()
    yield 30
    heard, voted = (
        AppealStory(people, story.application.case, by="applicant", confirmed=True).set_hearing(
            _to_a_weekday()
        )
        for _ in range(2)
    )
    yield 12
    heard.hear()
    voted.hear().vote("affirm")
    yield 1
    last = AppealStory(people, story.application.case, confirmed=True)
    offer_extension(last.appeal, last.secretary, until=today() + 40 * DAY)
    post_letters(people, last.appeal.case)


DISPUTES = (complaints, on_the_tax_roll, order_lacking_a_step, revocation_reversed, suspended, variance)
