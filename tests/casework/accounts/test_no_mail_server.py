"""With no mail server, no page promises an e-mail, and only the clerk is shown a link to hand over."""

import re

import pytest
from django.test import Client

from casework.accounts.models import User
from casework.letters.outbox import FOLDER
from casework.village.models import OfficeChange
from tests.support import text_of

NEW = {"name": "New Inspector", "email": "new@example.org", "roles": ["inspector"]}
PASSWORD = "a long enough password"


@pytest.fixture
def no_server(settings):
    settings.EMAIL_BACKEND = FOLDER


@pytest.fixture
def signed_in(people, as_):
    def with_a_password(handle):
        people[handle].set_password(PASSWORD)
        people[handle].save()
        return as_(handle)

    return with_a_password


def path_in(page):
    return re.search(r"https?://[^/\s]+(/account/\S+)", text_of(page))[1]


def choose_a_password(path):
    browser = Client()
    browser.post(
        browser.get(path).url, {"password1": "chosen by its owner", "password2": "chosen by its owner"}
    )
    return User.objects.get(email=NEW["email"]).check_password("chosen by its owner")


def test_the_clerk_is_shown_an_invitations_link_and_it_works(no_server, as_):
    page = as_("clerk").post("/office/staff/add/", NEW)
    assert ("no e-mail was sent" in text_of(page), "no-store" in page["Cache-Control"]) == (True, True)
    assert "was shown to the clerk" in OfficeChange.objects.latest("pk").text
    assert choose_a_password(path_in(page))


def test_with_a_server_no_link_is_shown(as_, people):
    page = text_of(as_("clerk").post("/office/staff/add/", NEW, follow=True))
    assert ("is e-mailing New Inspector" in page, "/account/reset/" in page) == (True, False)
    assert as_("clerk").get(f"/office/accounts/{people['applicant'].pk}/link/").status_code == 404


def test_someone_who_signs_up_is_sent_to_the_clerk_who_alone_can_get_their_link(no_server, signed_in, as_):
    answers = {"name": "New Person", "email": NEW["email"], "password1": "typed by anybody at all"}
    assert "Ask the Village Clerk" in text_of(Client().post("/account/sign-up/", answers, follow=True))
    url, clerk = f"/office/accounts/{User.objects.get(email=NEW['email']).pk}/link/", signed_in("clerk")
    assert url in clerk.get("/office/accounts/").content.decode()
    assert {as_(handle).get(url).status_code for handle in ("inspector", "applicant")} <= {403, 404}
    assert "Enter your own password" in text_of(clerk.post(url, {"password": "wrong"}))
    path = path_in(clerk.post(url, {"password": PASSWORD}))
    assert not User.objects.get(email=NEW["email"]).has_usable_password()
    assert choose_a_password(path)


def test_only_the_clerk_is_shown_the_link_to_a_new_address(no_server, signed_in, people):
    answers = {"name": people["applicant"].name, "email": NEW["email"], "password": PASSWORD}
    assert "Ask the Village Clerk" in text_of(signed_in("applicant").post("/account/details/", answers))
    Client().post(
        path_in(signed_in("clerk").post(f"/office/accounts/{people['applicant'].pk}/", answers)), {"use": ""}
    )
    assert User.objects.get(pk=people["applicant"].pk).email == NEW["email"]


@pytest.mark.parametrize("path", ["sign-up/", "confirm/", "confirm/used/", "reset/", "reset/sent/"])
def test_no_page_promises_an_email(no_server, people, path):
    page = text_of(Client().get(f"/account/{path}"))
    assert "Village Clerk" in page
    assert not re.search("[Ww]e (will|are) (e-mail|send)|Check your e-mail", page)


@pytest.mark.parametrize("handle", ["applicant", "inspector"])
@pytest.mark.parametrize("page", ["link/", ""])
def test_whoever_owns_an_account_is_told_that_the_clerk_had_its_link(
    no_server, signed_in, as_, people, at, handle, page
):
    at("2027-03-01")
    answers = {"name": people[handle].name, "email": NEW["email"], "password": PASSWORD}
    assert path_in(signed_in("clerk").post(f"/office/accounts/{people[handle].pk}/{page}", answers))
    warning = "On March 1, 2027 the Village Clerk was given a link that opens your account"
    assert warning in text_of(as_(handle).get("/", follow=True))
    assert warning not in text_of(as_("clerk").get("/", follow=True))
    at("2027-07-01")
    assert warning not in text_of(as_(handle).get("/", follow=True))
