"""What an application becomes when one of its entries is struck."""

from permits.applications.acts.corrections import record_contact
from tests.support import fresh, strike


def test_a_struck_contact_gives_way_to_the_earlier_one_and_frees_whom_it_named(story):
    application, before = story.application, list(story.application.contacts.order_by("id").values())
    contact = {"name": "Sample Engineer", "address": "1 Road", "phone": "715-555-0100"}
    record_contact(application, story.clerk, part="developer", email=story.engineer.email, **contact)
    assert not fresh(story).case.roles_of(story.engineer)
    strike(application, story.clerk, "record_contact")
    assert list(application.contacts.order_by("id").values()) == before
    assert fresh(story).case.roles_of(story.engineer)
