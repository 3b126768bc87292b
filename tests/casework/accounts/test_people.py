import re

from django.test import Client

from casework.accounts.models import User
from casework.cases.acts.joining import join_applicant
from casework.cases.acts.messages import send_message
from casework.cases.acts.office import add_note, assign
from casework.cases.models import Case, ConflictOfInterest
from casework.deadlines.escalation import escalate
from casework.letters.models import OutboxMessage
from casework.letters.outbox import notify_staff
from permits.applications.models import Application
from somerset.demo.people import PASSWORD
from somerset.work_lists.queries import work_of
from tests.support import page_text, strike, text_of

NEW = {"name": "Sample Renamed", "email": "New@example.org", "password": PASSWORD}


def link():
    return re.search(r"/account/details/\S+", OutboxMessage.objects.get(to="new@example.org").body)[0]


def test_a_new_address_waits_for_its_link_and_past_entries_keep_their_name(story, people, as_, at):
    user, case = people["applicant"], story.application.case
    send_message(story.application, user, text="Hello.")
    at("2027-03-02")
    as_("applicant").post("/account/details/", NEW)
    assert User.objects.get(name="Sample Renamed").email == user.email
    assert Case.objects.matching("renamed").get() == case
    thread = text_of(as_("clerk").get(f"/cases/{case.pk}/tab/messages/"))
    assert f"{user.name} March 1, 2027" in thread
    url = link()
    assert Client().get(url).status_code == 200
    assert User.objects.get(pk=user.pk).email == user.email
    Client().post(url)
    assert OutboxMessage.objects.filter(to=user.email, subject="Your e-mail address was changed").exists()
    assert Application.objects.get().addressee.email == "new@example.org"
    assert "has been used" in text_of(Client().post(url, follow=True))
    signed_in = Client().post("/account/sign-in/", {"login": NEW["email"], "password": PASSWORD}, follow=True)
    assert "Your applications" in text_of(signed_in)


def test_an_address_is_refused_without_saying_whose_and_needs_the_password(people, as_):
    applicant = as_("applicant")
    page = text_of(applicant.post("/account/details/", NEW | {"email": people["clerk"].email.upper()}))
    assert "That address cannot be used" in page
    assert people["clerk"].name not in page
    assert "Enter your own password" in text_of(applicant.post("/account/details/", NEW | {"password": "x"}))
    assert not OutboxMessage.objects.exists()
    assert not User.objects.filter(name=NEW["name"]).exists()


def test_the_clerk_can_move_an_account_which_frees_nobody_from_a_case(story, people, as_):
    inspector, case, clerk = people["inspector"], story.application.case, as_("clerk")
    ConflictOfInterest.objects.create(case=case, identifier=inspector.email, named_as="the owner")
    clerk.post(f"/office/accounts/{inspector.pk}/", NEW)
    Client().post(link())
    assert case.roles_of(User.objects.get(email="new@example.org")) == set()
    reset = clerk.post(f"/office/staff/{people['applicant'].pk}/lost-phone/", follow=True)
    assert "now needs no code" in text_of(reset)


def test_a_paper_applicant_is_joined_to_their_account_and_that_can_be_struck(story, people, as_):
    case = story.application.case
    case.parties.all().delete()
    join_applicant(story.application, people["clerk"], confirmed=True, email="Applicant2@example.org")
    assert case.number in page_text(as_("applicant2"), case)
    strike(story.application, people["clerk"], "join_applicant")
    assert as_("applicant2").get(case.get_absolute_url()).status_code == 404


def test_a_stand_in_gets_cases_and_reminders_only_while_the_person_is_away(story, people, as_, at):
    case, engineer = story.application.case, people["engineer"]
    assign(story.application, people["clerk"], to=people["inspector"])
    away = {"stand_in": engineer.pk, "away_from": "2027-03-02", "away_through": "2027-03-03"}
    assert "cannot act as Building Inspector" in text_of(
        as_("inspector").post("/account/away/", away, follow=True)
    )
    for on, is_away in (("2027-03-01", False), ("2027-03-03", True), ("2027-03-04", False)):
        at(on)
        notify_staff(case, ["inspector"], f"Reminder {on}", "Soon.")
        assert OutboxMessage.objects.filter(to=engineer.email, subject__contains=on).exists() == is_away
        assert work_of(engineer).filter(role="inspector").exists() == is_away


def test_a_close_legal_deadline_that_nobody_touched_goes_to_all_staff_once(story, people, at):
    def told(on):
        at(on)
        escalate()
        return sorted(
            OutboxMessage.objects.filter(subject__startswith="To all staff").values_list("to", flat=True)
        )

    assert told("2027-06-24") == []
    add_note(story.application, people["clerk"], text="I will look.")
    assert told("2027-07-01") == []
    everyone = sorted(people[handle].email for handle in ("clerk", "engineer", "inspector"))
    assert told("2027-07-02") == told("2027-07-06") == everyone


def test_tries_at_the_password_are_counted(as_, settings):
    settings.ACCOUNT_RATE_LIMITS = {"manage_email": "2/m/user"}
    applicant = as_("applicant")
    pages = [text_of(applicant.post("/account/details/", NEW | {"password": "x"})) for _ in range(3)]
    assert "too many tries" in pages[-1]
