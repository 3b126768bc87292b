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
from casework.letters.issuing import pdf_of
from casework.letters.models import OutboxMessage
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
    return json.loads((DATA / f"{name}.json").read_text())


def squeeze(text):
    return " ".join(text.split())


def text_of(response):
    return squeeze(html.unescape(strip_tags(response.content.decode().replace("<", " <"))))


def text_in_pdf(content):
    return squeeze(" ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)))


def pdf_text(story, kind):
    with pdf_of(story.application.case.letters.filter(kind=kind).last()).file.open("rb") as file:
        return text_in_pdf(file.read())


def act_url(story, *act):
    return reverse("act", args=[story.application.case_id, *act])


def case_text(client, story):
    return page_text(client, story.application.case)


def pages_of(client, case):
    """The overview, and each tab that it links to."""
    overview = client.get(case.get_absolute_url())
    tabs = dict.fromkeys(re.findall(rf'href="(/cases/{case.pk}/tab/\w+/)"', overview.content.decode()))
    return [overview, *map(client.get, tabs)]


def page_text(client, case):
    return " ".join(map(text_of, pages_of(client, case)))


def page_html(client, case):
    return " ".join(squeeze(each.content.decode()) for each in pages_of(client, case))


def hidden_fields(response):
    """What a browser would send back unseen."""
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', response.content.decode()))


def submit(client, url, **answers):
    """Open a form and send it, as a person would."""
    return client.post(url, hidden_fields(client.get(url)) | answers, follow=True)


def mail_to(handle, containing=""):
    return list(OutboxMessage.objects.filter(to=f"{handle}@example.org", subject__contains=containing))


def fresh(story):
    story.application.refresh_from_db()
    story.application.case.refresh_from_db()
    return story.application


def deadlines(story):
    """The open deadlines of review and of the permit, by clock."""
    rows = story.application.case.deadlines.filter(state__in=["running", "overdue"], owed_by="")
    return {deadline.clock: deadline.due_on.isoformat() for deadline in rows}


def duties(story):
    """The soonest of each kind."""
    return {
        each.clock: each.due_on.isoformat() for each in story.application.case.deadlines.duties().reverse()
    }


def link_in(notice):
    return re.search(r"/reply/\S+", notice.body)[0]


class _Answers(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found, self.select, self.textarea = {}, None, None

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        self.select = has["name"] if tag == "select" else self.select
        self.textarea = has["name"] if tag == "textarea" else None
        if tag == "option" and "selected" in has:
            self.found[self.select] = has["value"]
        elif tag == "input" and has["type"] == "checkbox" and "checked" in has:
            self.found.setdefault(has["name"], []).append(has.get("value", "on"))
        elif tag == "input" and (has["type"] not in ("radio", "checkbox", "file") or "checked" in has):
            self.found[has["name"]] = has.get("value", "")

    def handle_data(self, data):
        if self.textarea:
            self.found[self.textarea], self.textarea = data.strip(), None


def answers_on(response):
    """What a browser would send if nothing on the page were touched."""
    parser = _Answers()
    parser.feed(response.content.decode())
    return parser.found


def letter_text(case, kind):
    return squeeze(html.unescape(strip_tags(case.letters.filter(kind=kind).last().html.replace("<", " <"))))


def owed(case):
    return {each.clock: each.due_on.isoformat() for each in case.deadlines.duties().reverse()}


def on_case(case, *act):
    return reverse("act", args=[case.pk, *act])


def body_of(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


REGISTER = (
    "Permit No,Project,Applicant,Address,Received,Info Requested,Info Received,Issued,Denied,Final "
    "Inspection,Withdrawn"
)


def entry_of(case, act):
    return case.events.of(act).filter(undo_record=case.events.of(act).last().undo_record).first()


def strike(subject, by, act):
    """The latest entry of that act."""
    strike_entry(subject, by, event=entry_of(subject.case, act), reason="A slip.", confirmed=True)
    subject.case.refresh_from_db()


def live_letters(case, kind):
    return list(case.letters.filter(kind=kind, voided_on=None))


def work_text(user):
    return " ".join(each.text for each in work_of(user))


@cache
def _recomputed(inputs):
    return recompute(validate_plan(json.loads(inputs)))


def findings_on(plan, village=None):
    """As `check_plan`, with the hydrology of plans that share it computed once."""
    inputs = json.dumps({key: value for key, value in plan.as_data().items() if key in INPUTS})
    return check_against(plan, village or Village(), _recomputed(inputs))


def box(browser, story):
    """What the overview says, and its buttons."""
    page = browser.get(story.application.case.get_absolute_url())
    return text_of(page), [act.title for act, _ in page.context["buttons"]]


def papers(name, role="report"):
    return [Paper(sample_file(name), role)]
