"""Every route, as every role."""

import re
from uuid import uuid4

import pytest
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.test import Client, RequestFactory
from django.urls import URLResolver, get_resolver, reverse

from casework.accounts.access import PUBLIC, TOKEN, AccessMiddleware
from casework.accounts.models import User
from casework.cases.acts.office import add_note
from casework.village.models import Village
from permits.applications.acts.drafts import save_contact
from permits.applications.state_machine import STATE_MACHINE
from permits.decisions.acts.decisions import approve
from somerset.api.acts import OFFERED
from somerset.api.urls import RECORDS
from somerset.demo.story import sample_file
from tests.support import act_url, case_text, submit, text_of


def routes(resolver=None):
    for entry in (resolver or get_resolver()).url_patterns:
        yield from routes(entry) if isinstance(entry, URLResolver) else [entry]


def address(route, story):
    case = story.application.case
    rows = {
        "document": case.documents.first(),
        "letter": case.letters.first(),
        "deadline": case.deadlines.first(),
    }
    known = {
        "pk": rows.get("document" if route.name.startswith("sheet") else route.name, case).pk,
        "token": uuid4(),
        "name": "add_note",
        "year": 2027,
        "way": "once",
        "id": case.pk,
        "version": "full",
    }
    return reverse(route.name, kwargs={key: known.get(key, 1) for key in route.pattern.regex.groupindex})


def test_every_route_says_who_may_use_it():
    assert [route.name for route in routes() if not getattr(route.callback, "allowed", None)] == []


def test_a_route_that_does_not_say_is_closed(people):
    request = RequestFactory().get("/")
    request.user = people["clerk"]
    with pytest.raises(PermissionDenied):
        AccessMiddleware(HttpResponse).process_view(request, lambda request: HttpResponse())


def test_every_route_turns_away_whoever_it_does_not_name(story, people, as_):
    clients = {handle: as_(handle) for handle in people}
    for route in routes():
        allowed, url = route.callback.allowed, address(route, story)
        if PUBLIC in allowed:
            continue
        if TOKEN in allowed:  # a signed-in browser is no token
            assert clients["clerk"].get(url).status_code == 401, url
            continue
        assert Client().get(url).url.startswith("/account/sign-in/"), url
        for handle, client in clients.items():
            if not allowed & people[handle].roles:
                assert (client.get(url).status_code, client.post(url).status_code) == (403, 403), (
                    url,
                    handle,
                )


def test_a_stranger_finds_nothing_of_anothers_case(story, as_):
    stranger = as_("applicant2")
    private = [
        url
        for route in routes()
        if re.match("/(cases|documents|letters|deadlines)/", url := address(route, story))
    ]
    assert len(private) > 10
    for url in private:
        assert {stranger.get(url).status_code, stranger.post(url).status_code} - {405} in ({403}, {404}), url
    assert "Hardware store" not in text_of(stranger.get("/mine/"))


def test_the_api_gives_each_role_only_its_own_acts_and_a_stranger_nothing(story, people, api):
    clients, case = {handle: api(handle) for handle in people}, story.application.case
    for act in (act for name, act in OFFERED.items() if name in STATE_MACHINE.table):
        url = f"/api/v1/cases/{case.pk}/acts/{act.name}/"
        assert clients["applicant2"].post(url).status_code == 404
        for handle in people.keys() - {"applicant2", *(role.replace("lead", "applicant") for role in act.by)}:
            assert clients[handle].post(url).status_code == 403, (url, handle)
    for name in ("receive_on_paper", "open_violation"):
        assert clients["engineer"].post(f"/api/v1/acts/{name}/").status_code == 403
    for name in RECORDS:
        assert clients["applicant2"].get(f"/api/v1/{name}/").json()["results"] == []


def test_a_draft_is_private_and_a_meeting_request_shows_only_itself(new_draft, as_):
    draft, inspector = new_draft().fill_in(), as_("inspector")
    assert inspector.get(draft.application.case.get_absolute_url()).status_code == 404
    page = case_text(inspector, draft.ask_to_meet())
    assert "Mornings suit us best" in page
    assert "Sample landowner" not in page
    assert inspector.get(draft.application.case.documents.first().get_absolute_url()).status_code == 404
    assert inspector.get(reverse("working_findings", args=[draft.application.case_id])).status_code == 404


@pytest.mark.parametrize(
    ("handle", "sees"), [("engineer", True), ("applicant", False), ("commission", False)]
)
def test_staff_notes_stay_in_the_office(story, as_, handle, sees):
    document = sample_file("note")
    add_note(
        story.review("disapprove", "Private doubts").application,
        story.clerk,
        text="Private note",
        document=document,
    )
    page = case_text(as_(handle), story)
    assert (
        "Private note" in page,
        "Private doubts" in page,
        as_(handle).get(document.get_absolute_url()).status_code == 200,
    ) == (sees,) * 3


def test_an_inspector_who_applies_has_only_a_partys_rights(story, as_):
    User.objects.filter(pk=story.applicant.pk).update(is_inspector=True)
    client = as_("applicant")
    assert client.post(act_url(story, "approve"), {"version": 1}).status_code == 403
    assert not any(page for _, _, page in client.get(reverse("work")).context["sections"])


def test_an_engineer_appointed_later_cannot_review_a_plan_that_they_certified(story, as_):
    User.objects.filter(pk=story.engineer.pk).update(license_number="99999-6")
    assert as_("engineer").get(act_url(story, "recommend")).status_code == 403
    assert "Sample Engineer is named on this case as the certifying engineer" in case_text(
        as_("inspector"), story
    )


def test_naming_all_the_staff_as_contacts_cannot_lock_the_village_out(story, as_):
    for part, handle in (("developer", "inspector"), ("installer", "clerk")):
        save_contact(
            story.application,
            story.applicant,
            part=part,
            name="N",
            address="A",
            phone="7155550100",
            email=f"{handle}@example.org",
        )
    assert as_("inspector").get(act_url(story, "approve")).status_code == 403
    interest = story.application.case.conflicts_of_interest.get(identifier="inspector@example.org")
    submit(
        as_("clerk"),
        reverse("clear_interest", args=[story.application.case_id, interest.pk]),
        reason="Not the developer.",
    )
    approve(story.application, story.inspector, version=1)
    assert story.application.state == "permitted"


def test_only_the_demo_shows_its_mail(story):
    assert Client().get("/demo/mail/").status_code == 404
    Village.objects.update(use="demo")
    assert "Receipt R-2027-0001" in text_of(Client().get("/demo/mail/"))
