"""Splits, merges and renumbering: what title letters say of a lot, and what one click accepts."""

from datetime import date
from importlib import import_module

import pytest
from django.apps import apps
from django.template.loader import render_to_string
from django.utils.html import strip_tags

from casework.cases.models import Site
from casework.localtime import today
from enforcement.acts.violations import create_violation
from permits.construction.acts.extensions import renew_permit
from permits.land.acts.locations import place_on_map
from permits.land.history import cases_touching
from permits.land.models import ParcelChange
from permits.maintenance.acts.listing import open_listing
from permits.maintenance.answering import answers_for
from somerset.demo.land import number_of
from somerset.demo.site_story import SiteStory
from somerset.models import TitleLetter
from somerset.title_letters import views as title_letters
from tests.county import feature, outline, parcel, place_in
from tests.support import answers_on, on_case, page_text, strike, submit, text_of, work_text

OLD, WEST, EAST = number_of(1), "181-9001-00-100", "181-9001-00-200"
SELLER = {"owner": "Sample Owner 1", "owner_address": "PO Box 1", "owner_email": "seller@example.org"}
TASK = "change of parcel"


def lot(number, west, east, owner="SAMPLE OWNER 1", address=""):
    mailing = "PO BOX 1, SOMERSET, WI 54025" if owner == "SAMPLE OWNER 1" else f"{len(owner)} BUYER RD"
    corners = outline(1, west, 0, east, 1)
    return feature(corners, PARCELID=number, OWNERNME1=owner, PSTLADRESS=mailing, SITEADRESS=address)


@pytest.fixture
def title_letter(as_, monkeypatch):
    """Ask for a title letter, and return its words, or else those of the page that asks something first."""

    def as_text(title, template, context):
        return b"%PDF-1.4 " + " ".join(strip_tags(render_to_string(template, context)).split()).encode()

    monkeypatch.setattr(title_letters, "print_pdf", as_text)

    def ask(number, **answers):
        page = as_("clerk").post("/office/title-letters/", {"parcel": number, "asked_by": "Title"} | answers)
        return (
            text_of(page) if page.status_code == 200 else TitleLetter.objects.first().pdf.file.read().decode()
        )

    return ask


def task_page(client, application):
    return client.get(on_case(application.case, "settle_parcel_change", application.parcel_changes.last().pk))


def accept(client, application):
    page = task_page(client, application)
    return text_of(client.post(page.request["PATH_INFO"], answers_on(page), follow=True))


def keeper(application, practice=None):
    application.refresh_from_db()
    return answers_for(application, practice or application.practices.get())


def numbers_of(application):
    return Site.objects.get(cases=application.case).parcel_numbers


def test_a_lot_split_from_a_permitted_site_is_listed_with_who_maintains_it(maintained, county, title_letter):
    county(parcel(1), parcel(2))
    county(lot(WEST, 0, 0.5), lot(EAST, 0.5, 1, "A BUYER"), parcel(2))
    letter, application = title_letter(EAST), maintained.application
    for fact in (application.case.number, application.recordings.first().document_number, OLD):
        assert fact in letter
    assert f"Responsible for maintenance {application.responsibilities.last().name}" in letter
    assert "which the Village has not yet confirmed" in letter
    assert title_letter(number_of(2), checked="on").count("None is on record.") == 5
    assert f"Its land went to {WEST} and {EAST}" in title_letter(OLD)


def test_an_order_by_address_is_listed_and_a_possible_one_is_put_to_the_clerk(people, county, title_letter):
    sure, unsure, lost = (
        create_violation(
            people["inspector"], location=at, nature="Fill", began_on=date(2026, 5, 3), name="N", address="A"
        )
        for at in ("102 Sample Avenue", "9 Elm Street", "By the old mill")
    )
    assert "None is on record" not in title_letter(OLD, checked="on")
    county(parcel(1), *(parcel(twin, SITEADRESS="9 ELM ST") for twin in (2, 3)))
    letter = title_letter(OLD)
    assert f"Violation {sure.case.number}" in letter
    assert "does not yet know which parcel is meant in 1 other file" in letter
    assert "None is on record" not in letter
    assert lost.case.number not in letter
    assert f"{unsure.case.number} may be on this land" in title_letter(number_of(2), checked="on")
    assert TitleLetter.objects.count() == 2
    for answer, expected in {"yes": (True, False), "unsure": (True, True), "no": (False, False)}.items():
        letter = title_letter(number_of(2), **{f"match_{unsure.case_id}": answer})
        assert (f"Violation {unsure.case.number}" in letter, "may be about other land" in letter) == expected


def test_a_small_outlot_that_passes_to_an_association_is_a_task(maintained, county, as_):
    application, clerk = maintained.application, maintained.clerk
    county(parcel(1))
    pond, *others = application.current_practices
    for practice in application.current_practices:
        place_on_map(application, clerk, practice=practice, **place_in(1, 0.98 if practice == pond else 0.3))
    before = keeper(application, pond)
    county(lot(OLD, 0, 0.964), lot(EAST, 0.964, 1, "POND ASSOCIATION"))
    assert TASK in work_text(clerk)
    assert "POND ASSOCIATION" not in page_text(as_("applicant"), application.case)
    assert f"On parcel {EAST}: {pond}" in text_of(task_page(as_("clerk"), application))
    accept(as_("clerk"), application)
    assert keeper(application, pond).name == "POND ASSOCIATION"
    assert {keeper(application, practice) for practice in others} == {before}
    assert (numbers_of(application), TASK in work_text(clerk)) == (f"{OLD}, {EAST}", False)
    strike(application, clerk, "settle_parcel_change")
    assert (keeper(application, pond), numbers_of(application), TASK in work_text(clerk)) == (
        before,
        OLD,
        True,
    )


@pytest.mark.parametrize(
    ("next_year", "now_on"),
    [
        ([lot(OLD, 0, 1, "A BUYER")], OLD),
        ([lot(WEST, 0, 0.5, "A NEIGHBOR"), lot(EAST, 0.5, 1, "A BUYER")], EAST),
        ([lot(EAST, 0, 2, "A BUYER")], EAST),
        ([lot(WEST, 0, 2, "A BUYER")], WEST),
        ([lot(EAST, 0, 1, "A BUYER"), lot(WEST, 1, 2, "A NEIGHBOR")], EAST),
    ],
    ids=["sold", "split", "merged", "taken in", "renumbered"],
)
def test_one_click_accepts_the_buyer_and_the_lot_of_a_pond_listed_by_coordinates(
    people, county, as_, next_year, now_on
):
    pond = open_listing(people["clerk"], name="Mill pond", **place_in(1, 0.8), **SELLER)
    county(
        parcel(1),
        lot(WEST if len(next_year) == 1 or now_on == WEST else "181-9099-00-000", 1, 2, "A NEIGHBOR"),
    )
    county(*next_year)
    assert f"Parcel {now_on} may have been sold. Its owner was SAMPLE OWNER 1, and is now A BUYER" in text_of(
        task_page(as_("clerk"), pond)
    )
    accept(as_("clerk"), pond)
    assert (keeper(pond).details[:3], numbers_of(pond)) == (("A BUYER", "7 BUYER RD", ""), now_on)
    assert TASK not in work_text(people["clerk"])
    assert pond.case_id in cases_touching(numbers=[OLD]).sure


def test_a_task_left_for_a_year_names_the_latest_buyer_and_an_old_page_accepts_nothing(people, county, as_):
    county(parcel(1))
    pond = open_listing(people["clerk"], name="Mill pond", **place_in(1, 0.8), **SELLER)
    county(lot(WEST, 0, 1, "A BUYER"))
    old_page = task_page(as_("clerk"), pond)
    county(lot(EAST, 0, 1, "A LATER BUYER"))
    sent = as_("clerk").post(old_page.request["PATH_INFO"], answers_on(old_page))
    assert "changed after you opened the page" in text_of(sent)
    accept(as_("clerk"), pond)
    assert (keeper(pond).name, numbers_of(pond), pond.parcel_changes.count()) == ("A LATER BUYER", EAST, 1)


def test_the_lot_of_a_pond_that_is_not_on_the_map_is_not_guessed(people, county, as_):
    county(parcel(1))
    pond = open_listing(people["clerk"], name="Mill pond", parcels=[OLD], **SELLER)
    county(lot(WEST, 0, 0.6, "A NEIGHBOR"), lot(EAST, 0.6, 1, "A BUYER"))
    assert "does not show which lot Mill pond is on" in text_of(task_page(as_("clerk"), pond))
    assert "Say what you did" in accept(as_("clerk"), pond)
    place_on_map(pond, people["clerk"], practice=pond.practices.get(), **place_in(1, 0.8))
    accept(as_("clerk"), pond)
    assert (keeper(pond).name, numbers_of(pond)) == ("A BUYER", EAST)


def test_an_unknown_owner_and_a_new_address_are_offered_too(people, county, as_):
    pond = open_listing(people["clerk"], name="Mill pond", parcels=[OLD])
    county(parcel(1))
    accept(as_("clerk"), pond)
    owner = keeper(pond)
    assert (owner.name, pond.case.letters.count()) == ("SAMPLE OWNER 1", 0)
    county(parcel(1, PSTLADRESS="9 ELM ST"))
    accept(as_("clerk"), pond)
    assert (keeper(pond).pk, keeper(pond).address) == (owner.pk, "9 ELM ST")


def test_a_lot_inherits_only_what_touched_its_own_land(people, county, at):
    at("2027-03-01")
    county(lot(OLD, 0, 1), lot(number_of(9), 1, 2))
    early = open_listing(people["clerk"], name="Early", parcels=[OLD]).case_id
    county(lot(number_of(8), 0, 2))
    county(lot(WEST, 0, 1), lot(EAST, 1, 2))
    county(lot(WEST, 0, 0.5), lot(number_of(7), 0.5, 1.005), lot(EAST, 1.005, 2))
    at("2027-04-01")
    party = {"name": "N", "address": "A"}
    late = create_violation(
        people["inspector"], parcels=[WEST], nature="Fill", began_on=date(2027, 4, 1), **party
    )
    found = {number: cases_touching(numbers=[number]) for number in (WEST, number_of(7), EAST)}
    assert [set(touching.sure) for touching in found.values()] == [{early, late.case_id}, {early}, set()]
    assert not any(touching.possible for touching in found.values())


def test_lineage_outlasts_a_file_that_lacks_the_land(permitted, county, as_):
    county(parcel(1), parcel(2))
    county(parcel(2))
    county(lot(WEST, 0, 0.5), lot(EAST, 0.5, 1), parcel(2))
    application = permitted.application
    assert application.case_id in cases_touching(numbers=[EAST]).sure
    assert f"was split into {WEST} and {EAST}" in application.parcel_changes.get().text
    submit(as_("clerk"), task_page(as_("clerk"), application).request["PATH_INFO"], accepts="on")
    assert numbers_of(application) == f"{WEST}, {EAST}"


def test_a_split_that_the_last_release_kept_as_a_sentence_gives_lineage_and_a_buyer(people, county, as_):
    pond = open_listing(people["clerk"], name="Mill pond", parcels=[OLD], **place_in(1, 0.8), **SELLER)
    known = {"last_known": ["SAMPLE OWNER 1", "PO BOX 1"], "found_on": today()}
    county(lot(WEST, 0, 0.5), lot(EAST, 0.5, 1, "A BUYER"))
    pond.parcel_changes.create(text=f"Parcel {OLD} was split into {WEST} and {EAST}.", **known)
    import_module("permits.migrations.0032_lots_of_each_change").read_changes(apps, None)
    assert pond.case_id in cases_touching(numbers=[WEST]).sure
    accept(as_("clerk"), pond)
    assert (keeper(pond).name, numbers_of(pond)) == ("A BUYER", EAST)


def test_a_renewal_stands_in_for_its_permit(permitted, people, county, as_, at, title_letter):
    county(parcel(1))
    at("2027-09-15")
    renewal = (
        SiteStory(people, renew_permit(permitted.application, permitted.applicant)).file().pay().permit()
    )
    county(lot(WEST, 0, 1, "A BUYER"))
    assert ParcelChange.objects.get().application == renewal.application
    letter = title_letter(WEST)
    assert (letter.count(permitted.application.case.number), letter.count("as the permittee")) == (1, 1)
