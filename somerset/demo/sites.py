"""The demo's sites: permits under construction, at sign-off and in maintenance."""

from collections.abc import Generator
from datetime import time
from decimal import Decimal

from casework.deadlines.calendar import DAY
from casework.localtime import now, today
from ordinance.names import NAMES
from permits.construction.acts import extensions, log, modifications
from permits.construction.models import Rain
from permits.construction.views import rain
from permits.guarantees.acts import releases
from permits.inspections.acts.scheduling import request_inspection
from permits.maintenance.acts.recording import add_easement
from permits.maintenance.acts.reports import pass_responsibility, submit_maintenance_report
from permits.maintenance.acts.transfers import split_parcel
from permits.off_site.acts.charges import charge_share
from permits.off_site.acts.treatment import approve_off_site
from permits.off_site.models import Facility
from somerset.demo.land import site_on
from somerset.demo.site_story import SiteStory, sample_photograph
from somerset.demo.story import People, Steps, sample_file


def _permitted(
    people: People, ago: int, details: dict[str, object], good_for_days: int = 0
) -> Generator[int, None, SiteStory]:
    """Play a project up to a permit issued `ago` days ago, and return its story.

    With `good_for_days`, it has a letter of credit that expires that many days after the permit's issue."""
    yield ago + 30
    story = SiteStory.start(people, details).meet().fill_in().draft_agreement().file().pay()
    yield ago
    if good_for_days:
        story.guarantee(expires_on=today() + good_for_days * DAY)
    return story.record_agreement().permit(notices=["excavating the infiltration basin"]).record_the_rest()


def under_construction(people: People) -> Steps:
    details = site_on(20, "Sample hotel", "A 60-room hotel")
    story = yield from _permitted(people, 40, details, 85)
    story.begin_work(today() + 9 * DAY)
    yield 26
    story.log(
        photographs=[sample_photograph()],
        findings="Silt fence is down at the north corner.",
        repairs="Reset it.",
    )
    yield 12
    story.log(phase="Utilities").inspect(
        "construction",
        "Sediment is filling the forebay. Dig it out.",
        photographs=[sample_photograph()],
        publishes_photographs=True,
    )
    story.post_letters().upload({"ponds.0.outlets.1.length_ft": 5})
    modifications.send_modification(story.application, story.applicant, note="The spillway is a foot longer.")
    yield 3
    rain.save_village_rain(story.clerk, Rain(ended_at=now(), inches=Decimal("0.8"), by=story.clerk))
    request_inspection(
        story.application, story.applicant, kind="construction", note="The forebay is dug out."
    )


def shut_down(people: People) -> Steps:
    details = site_on(21, "Sample subdivision", "Twelve house lots")
    story = yield from _permitted(people, 165, details)
    story.begin_work(today() + 130 * DAY)
    split_parcel(
        story.application,
        story.clerk,
        parcel="181-9021-00-000",
        lots=["181-9021-00-001 Lot 1", "181-9021-00-002 Lot 2"],
    )
    add_easement(story.application, story.engineer, easement="drainage and access to the wet pond")
    yield 29
    story.log()
    log.record_rain(story.application, story.applicant, inches=Decimal("0.2"), on=today(), at=time(6))
    log.declare_shutdown(
        story.application,
        story.applicant,
        first_day=today(),
        last_day=today() + 120 * DAY,
        stabilized="Seeded and mulched.",
    )
    yield 4
    extensions.request_extension(
        story.application,
        story.applicant,
        until=today() + 200 * DAY,
        progress="The pond is dug. Paving waits for spring.",
    )


def at_sign_off(people: People) -> Steps:
    details = site_on(22, "Sample pharmacy", "A pharmacy")
    story = yield from _permitted(people, 30, details, 400)
    story.begin_work(today() + 9 * DAY)
    yield 16
    story.log()
    releases.release_guarantee(
        story.application,
        story.inspector,
        portion="construction",
        amount=Decimal(4000),
        on=today(),
        reason="The wet pond, half of the work, is built.",
    )
    yield 10
    story.complete().inspect("final")
    story.post_letters()


def in_maintenance(people: People) -> Steps:
    details = site_on(23, "Sample condominiums", "24 condominiums")
    story = yield from _permitted(people, 1200, details, 1500)
    story.begin_work(today() + 9 * DAY)
    yield 1186
    story.complete().sign_off()
    releases.release_guarantee(
        story.application,
        story.inspector,
        portion="construction",
        on=today(),
        reason="The as-built plans are certified.",
    )
    pass_responsibility(
        story.application,
        story.inspector,
        kind="association",
        name="Sample Condominium Association",
        address=f"33 Sample River Bend\n{NAMES.last_address_line}",
        email="association@example.org",
        on=today(),
        evidence=sample_file("assumption agreement"),
    )
    for ago in (830, 470, 110):
        yield ago
        submit_maintenance_report(
            story.application,
            story.clerk,
            reporter="Sample board member",
            maintenance="Mowed, and cleared the outlet.",
            working="yes",
        )
    yield 95
    story.inspect("maintenance", "Willows are growing on the bank. Remove them.")
    yield 60
    releases.give_notice_of_default(
        story.application, story.inspector, unmet="The willows were not removed in time."
    )
    story.post_letters()
    yield 30
    releases.draw_on_guarantee(
        story.application,
        story.inspector,
        portion="maintenance",
        amount=Decimal(650),
        on=today(),
        reason="Clearing the bank.",
    )
    releases.release_guarantee(
        story.application,
        story.inspector,
        portion="maintenance",
        on=today(),
        reason="The association has taken it on.",
    )
    story.post_letters().close_corrections()


def treated_off_site(people: People) -> Steps:
    yield 33
    details = site_on(24, "Sample car dealer", "A showroom and lot")
    story = SiteStory.start(people, details, "applicant2")
    story.meet().fill_in({"water_quality.areas.0.discharged_lb": 900}).file().pay()
    facility = Facility.objects.create(
        name="Sample regional pond",
        location="Sample Business Park, outlot 1",
        system_plan="Sample Business Park system plan",
        in_place_on=today() - 900 * DAY,
        capacity_acres=80,
        maintainer=NAMES.village,
        easements="SAMPLE-0042",
    )
    yield 8
    basis = "Six of the pond's 80 acres, of its $240,000 cost."
    approve_off_site(
        story.application,
        story.inspector,
        facility=facility,
        acres=Decimal(6),
        standards=["tss_reduction"],
        fee=Decimal(18_000),
        basis=basis,
    )
    charge_share(
        story.application,
        story.inspector,
        kind="oversizing",
        work="A larger trunk sewer",
        cost=Decimal(12_000),
        acres=Decimal(6),
        of_acres=Decimal(40),
    )
    story.post_letters()


SITES = (under_construction, shut_down, at_sign_off, in_maintenance, treated_off_site)
