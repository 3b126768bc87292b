import re

import pytest
from django.test import Client

from casework.accounts.models import User, license_identifier
from casework.accounts.views.first_account import first_account_link
from casework.letters.models import OutboxMessage
from casework.mail.delivery import deliver
from tests.support import submit, text_of

PASSWORD = "a long quiet river"


def link_sent_to(address):
    return re.search(r"/account/\S+", OutboxMessage.objects.filter(to=address).last().body)[0]


def signs_in(address, password):
    client = Client()
    client.post("/account/sign-in/", {"login": address, "password": password})
    return "_auth_user_id" in client.session


def choose_password(address, password):
    client = Client()
    page = client.get(link_sent_to(address), follow=True)
    client.post(page.redirect_chain[-1][0], {"password1": password, "password2": password})


def sign_up(address, **more):
    Client().post("/account/sign-up/", {"name": "New Person", "email": address, "password1": PASSWORD} | more)


def test_sign_up_needs_a_confirmed_address_and_grants_no_role(people):
    sign_up("New@Example.org", is_clerk="on", roles="clerk")
    assert not signs_in("new@example.org", PASSWORD)
    Client().post(link_sent_to("new@example.org"))
    assert signs_in("NEW@example.org", PASSWORD)
    assert User.objects.get(name="New Person").offices == []


def test_a_password_is_reset_by_a_link_that_is_wiped_once_sent(people):
    Client().post("/account/reset/", {"email": "applicant@example.org"})
    choose_password("applicant@example.org", PASSWORD)
    assert signs_in("applicant@example.org", PASSWORD)
    deliver()
    assert OutboxMessage.objects.get().body == ""


def test_whoever_signed_up_with_a_future_inspectors_address_does_not_get_the_role(as_):
    sign_up("next@example.org")
    submit(
        as_("clerk"),
        "/office/staff/add/",
        name="Next Inspector",
        email="next@example.org",
        roles=["inspector", "engineer"],
    )
    assert not signs_in("next@example.org", PASSWORD)
    choose_password("next@example.org", "the rightful owner")
    assert signs_in("next@example.org", "the rightful owner")
    assert User.objects.get(email="next@example.org").offices == ["inspector", "engineer"]


def test_the_last_clerk_cannot_step_down(as_, people):
    page = submit(as_("clerk"), f"/office/staff/{people['clerk'].pk}/", name="Clerk", roles=[])
    assert "Someone must stay Village Clerk" in text_of(page)
    assert User.objects.get(pk=people["clerk"].pk).is_clerk


def test_the_first_account_link_works_once(db):
    link = first_account_link()
    assert Client().get("/account/first/guess/").status_code == 404
    Client().post(
        link, {"name": "First", "email": "first@example.org", "roles": ["clerk"], "password": PASSWORD}
    )
    assert signs_in("first@example.org", PASSWORD)
    assert (Client().get(link).status_code, first_account_link()) == (404, None)


@pytest.mark.parametrize("typed", ["E-12345", "12345-6", "PE 012345", "12,345"])
def test_one_license_is_recognized_however_it_is_typed(typed):
    assert license_identifier(typed) == "license 12345"
