"""What keeps the pages short and the code's names and numbers in one place."""

import re
from datetime import date

from django.urls import reverse

from casework.acts.context import ActContext
from casework.village.models import Village
from enforcement.acts.orders import issue_notice
from enforcement.acts.service import record_service
from somerset.demo.dispute_story import ViolationStory
from tests.support import ROOT, text_of

TYPED_LIMIT = re.compile(r"\b(90|30)[ -]business[ -]days?|\b180[ -]days?")


def test_the_chapters_periods_are_not_typed_out():
    folders = [
        ROOT / name for name in ("somerset", "casework", "permits", "enforcement", "appeals", "templates")
    ]
    files = [path for folder in folders for kind in ("*.py", "*.html") for path in folder.rglob(kind)]
    typed = [
        str(path.relative_to(ROOT))
        for path in files
        if "migrations" not in path.parts and TYPED_LIMIT.search(path.read_text())
    ]
    assert typed == []


def test_the_overview_says_a_far_deadline_once_with_what_follows(permitted, people, as_):
    violation = ViolationStory(people, "Mud.", permit_number=permitted.application.case.number).violation
    order = issue_notice(violation, people["inspector"], remedy="Sweep", comply_by=date(2027, 9, 1))
    record_service(violation, people["clerk"], order=order, served_how="hand", served_on=date(2027, 3, 1))
    for handle in ("applicant", "clerk"):
        page = text_of(as_(handle).get(violation.case.get_absolute_url()))
        assert "Also to do" not in page
        assert handle == "clerk" or "Report that it is corrected" in page
        assert "Legal deadline After September 1, 2027 the Village may do the work" in page


def test_history_is_paged_with_the_newest_first(story, as_):
    for number in range(41):
        ActContext(story.application.case, "add_note", actor=story.inspector).record(f"Note {number}.")
    history = reverse("case_tab", args=[story.application.case_id, "history"])
    first, second = (text_of(as_("inspector").get(history, {"page": page})) for page in (1, 2))
    assert ("Note 40." in first, "Note 0." in first, "Note 0." in second) == (True, False, True)


def test_the_set_up_list_shows_what_is_still_to_do(as_):
    def address_is_done():
        tasks = as_("clerk").get(reverse("office")).context["set_up"]
        return next(task.done for task in tasks if task.url == reverse("village_details"))

    assert not address_is_done()
    Village.objects.update(phone="715-555-0100")
    assert address_is_done()
