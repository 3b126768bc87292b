"""Helpers that tests share for reading pages, letters and deadlines, and for sending forms."""

import html
import json
import re
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import pypdfium2
from django.urls import reverse
from django.utils.html import strip_tags

from casework.acts.wrong_entries import strike_entry
from casework.cases.ranking import RankedTasks
from casework.deadlines.models import open_deadlines
from casework.letters.issuing import pdf_of
from casework.letters.models import OutboxMessage
from ordinance.edition import FIRST_EDITION
from permits.plans.papers import Paper
from somerset.demo.story import sample_file
from somerset.work_lists.queries import work_of
from standards.check import check_against
from standards.hydrology.engine import INPUTS, recompute
from standards.validation import validate_plan
from standards.village import Village

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests/data"


def cases(name):
    """Return the table of test cases in `tests/data/NAME.json`."""
    return json.loads((DATA / f"{name}.json").read_text())


def squeeze(text):
    return " ".join(text.split())


def text_of(response):
    """Return a page's visible words, with single spaces."""
    return squeeze(html.unescape(strip_tags(response.content.decode().replace("<", " <"))))


def text_in_pdf(content):
    return squeeze(" ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)))


def pdf_text(story, kind):
    """Return the words in the PDF of the story's latest letter of this kind."""
    with pdf_of(story.application.case.letters.filter(kind=kind, copy_of=None).last()).file.open(
        "rb"
    ) as file:
        return text_in_pdf(file.read())


def act_url(story, *act):
    return reverse("act", args=[story.application.case_id, *act])


def case_text(client, story):
    return page_text(client, story.application.case)


def pages_of(client, case):
    """Return a case's overview, and each tab that can be reached from it."""
    urls, pages = [case.get_absolute_url()], []
    for url in urls:
        pages.append(client.get(url))
        linked = re.findall(rf'href="(/cases/{case.pk}/tab/\w+/)"', pages[-1].content.decode())
        urls += [tab for tab in dict.fromkeys(linked) if tab not in urls]
    return pages


def page_text(client, case):
    return " ".join(map(text_of, pages_of(client, case)))


def page_html(client, case):
    return " ".join(squeeze(page.content.decode()) for page in pages_of(client, case))


def hidden_fields(response):
    """Return what a browser would send back unseen."""
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', response.content.decode()))


def submit(client, url, **answers):
    """Open a form and send it, as a person would."""
    return client.post(url, hidden_fields(client.get(url)) | answers, follow=True)


def mail_to(handle, containing=""):
    return list(OutboxMessage.objects.filter(to=f"{handle}@example.org", subject__contains=containing))


def fresh(story):
    """Return the story's application, read again from the database."""
    story.application.refresh_from_db()
    story.application.case.refresh_from_db()
    return story.application


def deadlines(story):
    """Return the due dates of the open deadlines of review and of the permit, by clock."""
    rows = [row for row in open_deadlines(story.application.case) if not row.owed_by]
    return {deadline.clock: deadline.due_on.isoformat() for deadline in rows}


def duties(story):
    """Return the due date of the story's soonest open duty of each kind, by clock."""
    return owed(story.application.case)


def link_in(notice):
    """Return the reply link in an e-mail."""
    return re.search(r"/reply/\S+", notice.body)[0]


class _Answers(HTMLParser):
    def __init__(self):
        super().__init__()
        self.answers, self.select, self.textarea = {}, None, None

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        self.select = has["name"] if tag == "select" else self.select
        self.textarea = has["name"] if tag == "textarea" else None
        if tag == "option" and "selected" in has:
            self.answers[self.select] = has["value"]
        elif tag == "input" and has["type"] == "checkbox" and "checked" in has:
            self.answers.setdefault(has["name"], []).append(has.get("value", "on"))
        elif tag == "input" and (has["type"] not in ("radio", "checkbox", "file") or "checked" in has):
            self.answers[has["name"]] = has.get("value", "")

    def handle_data(self, data):
        if self.textarea:
            self.answers[self.textarea], self.textarea = data.strip(), None


def answers_on(response):
    """Return what a browser would send if nothing on the page were touched."""
    parser = _Answers()
    parser.feed(response.content.decode())
    return parser.answers


def letter_text(case, kind):
    return squeeze(html.unescape(strip_tags(case.letters.filter(kind=kind).last().html.replace("<", " <"))))


def owed(case):
    """Return the due date of the case's soonest open duty of each kind, by clock."""
    return {duty.clock: duty.due_on.isoformat() for duty in reversed(open_deadlines(case)) if duty.owed_by}


def on_case(case, *act):
    """Return the address of an act on this case."""
    return reverse("act", args=[case.pk, *act])


def body_of(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


REGISTER = (
    "Permit No,Project,Applicant,Address,Received,Info Requested,Info Received,Issued,Denied,Final "
    "Inspection,Withdrawn"
)


def entry_of(case, act):
    """Return the first event of the latest entry of this act."""
    return case.events.of(act).filter(undo_record=case.events.of(act).last().undo_record).first()


def strike(subject, by, act):
    """Strike the latest entry of this act."""
    strike_entry(subject, by, event=entry_of(subject.case, act), reason="A slip.", confirmed=True)
    subject.case.refresh_from_db()


def live_letters(case, kind):
    return list(case.letters.filter(kind=kind, voided_on=None))


def work_text(user):
    return " ".join(item.text for item in work_of(user))


@cache
def _recomputed(inputs):
    return recompute(validate_plan(json.loads(inputs)))


def findings_on(plan, village=None):
    """Check a plan as `check_plan` does, computing once the hydrology that plans share."""
    inputs = json.dumps({key: value for key, value in plan.as_data().items() if key in INPUTS})
    return check_against(plan, village or Village(FIRST_EDITION), _recomputed(inputs))


def box(browser, story):
    """Return what the case's overview says, and the titles of its buttons."""
    page = browser.get(story.application.case.get_absolute_url())
    return text_of(page), [act.title for act, _ in page.context["buttons"]]


def papers(name, role="report"):
    return [Paper(sample_file(name), role)]


def alerts_on(case):
    """Return the words of the alerts that the case has for the office."""
    return " ".join(case.tasks.filter(is_alert=True).values_list("text", flat=True))


def first_task(user):
    """Return the task that leads a member of staff's work."""
    return RankedTasks(work_of(user))[:1][0]
