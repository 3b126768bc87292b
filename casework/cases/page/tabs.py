"""The tabs of a case's page, and which of them each act belongs on."""

from collections.abc import Collection
from typing import NamedTuple

from django.urls import reverse

from casework.accounts.models import OFFICE, Role
from casework.acts.wrapper import ACTS, Act
from casework.cases.kinds import KINDS, NextStepPage, Tab
from casework.cases.models import Case
from casework.cases.subjects import Subject

OVERVIEW = Tab("", "Overview", lists_openings=True)


def _in_touch(subject: Subject, roles: set[Role]) -> bool:
    takes_messages = "send_message" in KINDS[subject.case.kind].state_machine.table
    return bool(roles & set(OFFICE)) or (Role.APPLICANT in roles and takes_messages)


RECORDS = "Letters and history"
EVERY_CASES = (
    Tab("letters", "Letters and files", group=RECORDS),
    Tab("messages", "Messages", _in_touch, group=RECORDS),
    Tab("deadlines", "Deadlines", lambda subject, roles: subject.case.number, group=RECORDS),
    Tab("history", "History", group=RECORDS),
)
EVERY_CASES_WAYS = {
    "messages": NextStepPage("Read the message", OFFICE, "messages"),
    "email": NextStepPage("Read the e-mail", OFFICE, "messages", route="next_email"),
}
OPENING = ("file_application", "receive_on_paper", "open_violation", "file_appeal", "list_site")


def tabs_of(case: Case) -> list[Tab]:
    return [OVERVIEW, *KINDS[case.kind].tabs, *EVERY_CASES]


def tab_of(act: Act, case: Case) -> str:
    """Return the slug of the tab on which this case's page shows the act."""
    slugs = {tab.slug for tab in tabs_of(case)}
    return next((slug for slug in act.tabs if slug in slugs), OVERVIEW.slug)


def tab_url(case: Case, slug: str) -> str:
    return reverse("case_tab", args=[case.pk, slug]) if slug else case.get_absolute_url()


def page_for(act: Act, case: Case) -> str:
    """Return the page to go back to after an act: its tab, or the overview for a next step or a draft."""
    on_a_tab = case.number and act.place in ("", "more") and act.name not in OPENING
    return tab_url(case, tab_of(act, case) if on_a_tab else "")


class Action(NamedTuple):
    """A link by which a task is done."""

    title: str
    tab: str
    url: str


def action_for(case: Case, names: str, item: str, roles: Collection[Role]) -> Action:
    """Return the one thing that someone in these roles can do about a task, which names its acts or its
    way."""
    ways = EVERY_CASES_WAYS | KINDS[case.kind].ways
    for name in names.split():
        if name in ACTS and set(ACTS[name].by) & set(roles):
            act = ACTS[name].as_seen_by(roles)
            url = reverse("act", args=[case.pk, name, item] if item else [case.pk, name])
            return Action(act.title, tab_of(act, case), url)
        if name in ways and set(ways[name].by) & set(roles):
            way = ways[name]
            url = reverse(way.route, args=[case.pk]) if way.route else tab_url(case, way.tab)
            return Action(way.title, way.tab, url)
    return Action("Open the case", OVERVIEW.slug, case.get_absolute_url())
