"""What someone who is no expert sees first: the home page, the menu and the top of a case."""

import re
from base64 import b64encode

import pytest
from django.test import Client

from casework.cases.models import Task, Weight
from casework.localtime import today
from casework.village.models import Letterhead
from permits.applications.acts.drafts import open_application, start_application
from permits.applications.progress import progress_of
from somerset.demo.dispute_story import AppealStory, ViolationStory
from somerset.work_lists.views import ALWAYS_SHOWN
from tests.support import fresh, pages_of, text_of


def test_the_home_page_has_a_way_in_for_each_visitor(db):
    page = Client().get("/").content.decode().partition('class="ways-in"')[2].partition("</ul>")[0]
    ways = re.findall(r'<(?:a|form)\b[^>]*?(?:href|action)="([^"]+)"', page)
    assert [Client().get(url).status_code for url in ways] == [200] * 4


def test_every_page_bears_the_letterheads_logo_or_else_the_portals_mark(db):
    assert Client().get("/logo").content.startswith(b"<svg")
    Letterhead.objects.create(pk=1, logo=f"data:image/png;base64,{b64encode(b'our seal').decode()}")
    assert (Client().get("/logo").content, b'src="/logo"' in Client().get("/").content) == (b"our seal", True)


def test_staff_have_applications_in_their_menu_only_once_they_have_one(people, as_):
    assert "Your applications" not in text_of(as_("clerk").get("/work/"))
    open_application(start_application, people["clerk"], title="My garage")
    assert "Your applications" in text_of(as_("clerk").get("/work/"))


def test_the_busiest_case_has_seven_tabs_which_lead_to_all_its_parts(begun, people, as_):
    case = begun.application.case
    ViolationStory(people, "Mud.", permit_number=case.number).notice()
    pages = pages_of(as_("inspector"), case)
    assert {len(page.context["tabs"]) for page in pages} == {7}
    assert len({page.context["tab"].slug for page in pages}) == 12
    assert all(sum(tab.is_current for tab in page.context["tabs"]) == 1 for page in pages)


@pytest.mark.parametrize(
    ("fixture", "step", "has_ended"),
    [
        ("ready", "Apply", False),
        ("story", "Review", False),
        ("refused", "Disapproved", True),
        ("begun", "Build", False),
    ],
)
def test_the_step_indicator_says_where_an_application_is(request, fixture, step, has_ended):
    progress = progress_of(fresh(request.getfixturevalue(fixture)))
    assert (progress.steps[progress.at], progress.has_ended) == (step, has_ended)
    assert ("Maintain" in progress.steps) is not has_ended


def test_an_appeals_overview_marks_its_present_step(refused, people, as_):
    appeal = AppealStory(people, refused.application.case).appeal
    assert "Filed (done) Hearing Vote Written decision" in text_of(
        as_("applicant").get(appeal.case.get_absolute_url())
    )


def test_the_step_indicator_never_says_build_while_no_work_is_allowed(begun, people, at):
    def shown():
        progress = progress_of(fresh(begun))
        return progress.steps[progress.at], progress.has_ended

    violation = ViolationStory(people, "Mud.", permit_number=begun.application.case.number)
    at("2028-01-03")
    assert shown() == ("Expired", False)
    violation.notice()
    violation.stop()
    assert shown() == ("Stopped", False)
    at("2028-02-01")
    violation.revoke()
    assert shown() == ("Revoked", True)


def test_your_work_warns_when_a_near_legal_deadline_does_not_fit(story, as_):
    legal = {"case": story.application.case, "role": "inspector", "weight": Weight.LEGAL, "due_on": today()}
    for count, is_warned in ((ALWAYS_SHOWN["legal"] - 1, False), (2, True)):
        Task.objects.bulk_create(Task(text="Decide.", **legal) for _ in range(count))
        assert ("More of these are near" in text_of(as_("inspector").get("/work/"))) is is_warned
