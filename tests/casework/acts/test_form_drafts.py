"""The last keys before a page is left, in a real browser."""

import pytest
from django.urls import reverse

from casework.cases.models import FormDraft
from tests.people import Person
from tests.support import act_url

pytestmark = pytest.mark.django_db(transaction=True)


def kept(person, words):
    for _ in range(100):
        if FormDraft.objects.filter(answers__contains=words).exists():
            return True
        person.page.wait_for_timeout(100)
    return False


def test_no_way_of_leaving_loses_the_last_keys(browser, live_server, story, as_):
    url, person = act_url(story, "send_message"), Person(browser, live_server.url, as_("applicant"))

    person.open(url).fill({"Message": "reloaded"}).page.reload()
    person.page.locator("form:not([inert]) textarea", has_text="reloaded").wait_for()

    closed, person.page = person.page, person.page.context.new_page()
    closed.get_by_label("Message").fill("closed")
    closed.close(run_before_unload=True)
    assert kept(person.open("/mine/"), "closed")

    person.open(url).page.context.set_offline(True)
    person.fill({"Message": "offline"}).sees("kept on this device only").page.context.set_offline(False)
    assert kept(person, "offline")

    left_open, person.page = person.page, person.page.context.new_page()
    person.open(url).fill({"Message": "signedout"})
    with person.page.expect_event("load"):
        person.page.get_by_role("button", name="Sign out").click()
    assert kept(person, "signedout")

    story.applicant.emailaddress_set.update(verified=True)
    person.sign_in("applicant").page = left_open
    person.fill({"Message": "Sent from the old page"}).press("Send the message").sees("A message was sent")
    assert story.application.case.messages.get().text == "Sent from the old page"


def test_typing_is_never_kept_under_whoever_signed_in_next(story, as_):
    headers = {"X-Autosave": "1", "X-Typed-By": str(story.applicant.pk)}
    url = reverse("act", args=[story.application.case_id, "send_message"])
    sent = as_("inspector").post(url, {"once": "1" * 32, "text": "Mine"}, headers=headers)
    assert (sent.status_code, FormDraft.objects.count()) == (409, 0)


def test_cancel_discards_typing_that_is_kept_waiting_or_on_its_way(browser, live_server, story, as_):
    url, person = act_url(story, "send_message"), Person(browser, live_server.url, as_("applicant"))

    def nothing_is_left():
        person.open("/mine/").page.wait_for_load_state("networkidle")
        return (FormDraft.objects.count(), person.page.evaluate("localStorage.length")) == (0, 0)

    assert kept(person.open(url).fill({"Message": "kept"}), "kept")
    person.open(FormDraft.objects.get().get_absolute_url()).fill({"Message": "waiting"})
    person.press("Cancel").sees("What you had typed was discarded")
    assert nothing_is_left()

    slow = []
    person.open(url).page.route(f"**{url}", lambda route: slow.append(route), times=1)
    with person.page.expect_request(f"**{url}"):
        person.fill({"Message": "on its way"})
    person.activate(person.find("button", "Cancel"))
    with person.page.expect_event("load"):
        slow[0].continue_()
    assert nothing_is_left()

    assert kept(person.open(url).fill({"Message": "scriptless"}), "scriptless")
    scriptless = Person(browser, live_server.url, as_("applicant"), java_script_enabled=False)
    scriptless.open(url).follow("Go on with it").press("Cancel")
    assert not FormDraft.objects.exists()
