"""What an owner's page shows, and to whom."""

import re
from datetime import date

import pytest
from django.test import Client

from casework.acts.context import ActContext
from casework.cases.acts.office import add_note
from casework.deadlines.sweep import sweep
from casework.documents.seals import placeholder_for, seal_document
from casework.exceptions import Refused
from casework.localtime import today
from casework.people.entering import add_person
from casework.people.models import Details
from permits.inspections.acts.corrective_actions import close_correction
from permits.inspections.acts.record_inspection import record_inspection
from permits.inspections.acts.scheduling import schedule_inspection
from permits.inspections.checklists import ChecklistAnswer, checklist_for
from permits.inspections.models import open_actions
from permits.maintenance.acts.listing import name_responsible
from permits.maintenance.acts.practices import save_practice
from permits.maintenance.reply_links import report_link
from somerset.demo.land import load
from somerset.demo.site_story import sample_photograph
from tests.county import parcel
from tests.snapshots import go_on
from tests.support import link_in, mail_to, submit, text_of


def pictures_on(page):
    return set(re.findall(r'<img src="([^"]+)"', page.content.decode().partition("<main")[2]))


def test_the_page_shows_the_pond_and_nothing_of_the_county_s_or_the_office_s(pond, link, people, inspect):
    load(people["clerk"], "parcels", [parcel(1), parcel(2)])
    add_note(pond, people["clerk"], text="A neighbor complained")
    page = Client().get(link)
    text, html = text_of(page), page.content.decode()
    for words in (
        "One thing needs doing It is due by June 1, 2027",
        "9 Elm Street",
        "100 feet N The blue dot marks it",  # the map's scale and caption
        "hold water all year",
        "as document 555",
        "It was in poor condition",
    ):
        assert words in text
    assert [words for words in ("sample owner", "neighbor", "http") if words in html.lower()] == []
    assert ('class="water"' in html, "no-store" in page["Cache-Control"]) == (True, True)
    (picture,) = pictures_on(page)
    assert Client().get(picture)["Content-Type"] == "image/jpeg"
    assert Client().get(f"{link}agreement/").getvalue() == pond.authorities.last().document.file.read()
    assert inspect(html) == []


def test_a_background_that_the_village_chose_is_not_told_the_link(link, settings):
    settings.MAP_TILES = {"url": "https://{s}.tiles.example/{z}/{x}/{y}.png", "credit": "Sample maps"}
    page = Client().get(link)
    # At zoom 17 a tile is 360 / 2**17 degrees wide, which puts Somerset near column 31,794 and row 47,085.
    assert re.search(r'href="https://a.tiles.example/17/31[78]\d\d/47[01]\d\d.png"', page.content.decode())
    assert page["Referrer-Policy"] == "strict-origin"


def test_sealed_files_and_those_that_it_does_not_show_are_not_served(pond, link):
    (picture,) = pictures_on(Client().get(link))
    ctx, other = ActContext(pond.case, "seal"), sample_photograph()
    ctx.attach(other)
    for document in (pond.inspections.get().photographs.get(), pond.authorities.last().document):
        seal_document(ctx, document, placeholder_for(document), "Private")
    assert pictures_on(Client().get(link)) == set()
    for url in (picture, f"{link}photographs/{other.pk}/", f"{link}agreement/"):
        assert Client().get(url).status_code == 404


def test_a_former_owner_sees_nothing_and_the_next_sees_nothing_of_theirs(pond, link, people):
    action, (picture,) = open_actions(pond).get(), pictures_on(Client().get(link))
    submit(Client(), f"{link}?action={action.pk}", report="Call Pat at home")
    submit(Client(), f"{link}?do=question", text="Pat is ill")
    name_responsible(pond, people["clerk"], kind="owner", name="Buyer", address="1 Road")
    for page in (Client().get(link), Client().post(f"{link}?do=question", {"text": "Again"})):
        assert ("no longer works" in text_of(page), "Mill" in text_of(page)) == (True, False)
    assert [Client().get(url).status_code for url in (picture, f"{link}agreement/")] == [404, 404]
    assert pond.owner_requests.count() == 1
    text = text_of(Client().get(report_link(pond)))
    assert "Clear the outlet Reported done on May 3" in text
    assert [words for words in ("Pat", "Elm Homes", "PO Box", "You reported") if words in text] == []


@pytest.fixture
def two_owners(permitted):
    """A site on which a lot's buyer has taken over the wet pond, and both owners' practices then fail."""

    def play():
        permitted.draft_agreement().record_agreement().begin_work().complete().sign_off()

    maintained = go_on(permitted, "signed off", play)
    site = maintained.application
    site.practices.create(name="Far swale", kind="swale", schedule="Mow")
    buyer = add_person(Details("A buyer", "1 Elm St", "buyer@example.org"))
    site.practices.get(name="Wet pond").takeovers.create(person=buyer, since=today())
    faults = [
        ChecklistAnswer(
            next(what for what in checklist_for(site) if what.startswith(name)),
            "correct",
            note,
            photographs=[sample_photograph()],
        )
        for name, note in (("Wet pond", "Pull the willows"), ("Far swale", "Fill the ruts"))
    ]
    visit = {"kind": "maintenance", "done_on": today(), "correct_by": date(2027, 4, 1)}
    record_inspection(site, maintained.inspector, checklist=faults, **visit)
    return maintained


def test_each_owner_of_a_site_is_ordered_and_shown_only_their_own(two_owners):
    site, links, pictures = two_owners.application, {}, {}
    for who, own, other in (("buyer", "willows", "ruts"), ("maintainer", "ruts", "willows")):
        (notice,) = mail_to(who, "Report of maintenance")
        links[who], letter = link_in(notice), notice.letter
        page = Client().get(links[who])
        (pictures[who],) = pictures_on(page)
        for text in (letter.html, text_of(page)):
            assert (own in text, other in text) == (True, False)
        assert (letter.appealable, letter.must_inform, letter.html.count("image/jpeg")) == (True, True, 1)
    assert "Far swale" not in text_of(Client().get(links["buyer"]))
    assert (
        Client().get(pictures["maintainer"].replace(links["maintainer"], links["buyer"])).status_code == 404
    )
    ruts = open_actions(site).get(text__contains="ruts")
    Client().post(f"{links['buyer']}?action={ruts.pk}", {"report": "Done"})
    Client().post(f"{links['buyer']}?do=time", {"action": ruts.pk, "on": "2027-05-01", "text": "Frost"})
    assert (open_actions(site).exclude(reported_on=None).count(), site.owner_requests.count()) == (0, 0)


def test_reminders_and_later_letters_follow_the_practice_though_it_is_renamed(two_owners, at, as_):
    site = two_owners.application
    pond, willows = site.practices.get(name="Wet pond"), open_actions(site).get(text__contains="willows")
    save_practice(site, two_owners.inspector, practice=pond, name="East pond", schedule="Mow", confirmed=True)
    at("2027-04-02")
    sweep()
    checked = {"outcome": "open", "note": "Stumps", "due_on": date(2027, 5, 1)}
    close_correction(site, two_owners.inspector, action=willows, **checked)
    schedule_inspection(site, two_owners.inspector, kind="maintenance", on=date(2027, 5, 3))
    for who, own in (("buyer", "willows"), ("maintainer", "ruts")):
        assert [own in notice.body for notice in mail_to(who, "Overdue")] == [True]
        assert len(mail_to(who, "Inspection scheduled")) == 1
    assert not mail_to("maintainer", "still needed")
    assert "still needed. Stumps" in text_of(Client().get(link_in(mail_to("buyer", "still needed")[0])))
    both = {"others": ["Mow East pond and Far swale"], "correct_by": date(2027, 5, 1)}
    with pytest.raises(Refused, match="Different people maintain"):
        record_inspection(site, two_owners.inspector, kind="maintenance", done_on=today(), **both)


def test_one_owner_s_report_does_not_stand_for_the_other_s(two_owners, at):
    links = {who: link_in(mail_to(who, "Report of maintenance")[0]) for who in ("buyer", "maintainer")}
    at("2028-02-01")
    url = f"{links['buyer']}?do=report"
    assert "Far swale" not in text_of(Client().get(url))
    submit(Client(), url, reporter="A buyer", maintenance="Mowed", working="yes")
    assert "is due by February 1, 2029" in text_of(Client().get(links["buyer"]))
    text = text_of(Client().get(links["maintainer"]))
    assert ("due by March 1, 2028" in text, "report arrived" in text) == (True, False)


def test_a_fault_that_is_found_again_is_shown_once_with_the_latest_words(pond, link, people, at):
    at("2027-06-10")
    fault = ChecklistAnswer(pond.inspections.get().checklist[0][0], "correct", "Branches block it")
    record_inspection(pond, people["inspector"], kind="maintenance", done_on=today(), checklist=[fault])
    text = text_of(Client().get(link))
    assert "One thing needs doing It is overdue" in text
    assert "Found again on June 10, 2027: Branches block it" in text
