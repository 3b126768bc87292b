"""Tags and filters for figures, deadlines, names and links to acts."""

import re
from datetime import date
from decimal import Decimal

from django import template
from django.template import Context
from django.template.defaultfilters import stringfilter
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.text import Truncator

from casework.accounts.models import Role, User
from casework.acts.wrapper import ACTS
from casework.cases.kinds import KINDS
from casework.cases.models import Case, Task
from casework.cases.page.tabs import tab_url
from casework.contacts import without_contacts
from casework.deadlines.calendar import OfficeCalendar
from casework.localtime import today
from casework.words import counted, money
from ordinance.edition import Period
from ordinance.names import NAMES, section

URGENT_DAYS, SOON_DAYS = 5, 15
BRIEF_WORDS = 24

register = template.Library()
register.filter(money)
register.filter(section)


@register.filter
@stringfilter
def public(text: str, case: Case | None = None) -> str:
    """Return a text as the public may see it: without contacts, and in any public wording of its case."""
    return case.site.in_public(text) if case else without_contacts(text)


@register.filter
def figure(value: Decimal | None) -> str:
    """Return a number with commas and no trailing zeros."""
    return "" if value is None else f"{value.normalize():,f}"


@register.simple_tag
def days_left(due_on: date, calendar: OfficeCalendar, business: bool = True, legal: bool = True) -> str:
    """Return a tag that says how long is left until a due date, colored by how near that is. Only a
    legal deadline is ever red."""
    on = today()
    days = (due_on - on).days
    # Business days set the color, so that one date has one color.
    is_far = days > 3 * SOON_DAYS
    working = days if is_far and not business else calendar.business_days_between(on, due_on)
    if days < 0:
        words = f"Overdue by {counted(-days, 'day')}"
    else:
        words = f"{Period(working if business else days, business)} left" if days else "Due today"
    tone = "overdue" if legal and working <= URGENT_DAYS else "soon" if working <= SOON_DAYS else "plain"
    return format_html('<span class="tag tag--{}">{}</span>', tone, words)


@register.simple_tag(takes_context=True)
def by_when(context: Context, task: Task, calendar: OfficeCalendar) -> str:
    """Return a task's day, whether that is only a target, and how long is left."""
    if task.last_day is None:
        return format_html('<span class="quiet">{}</span>', "No deadline")
    on, whose = date_format(task.due_on, "M j, Y"), "" if context["user"].offices else "the Village's "
    if task.target:
        on = format_html('{} <span class="quiet">({}target)</span>', on, whose)
    return format_html("{} <br> {}", on, days_left(task.due_on, calendar, task.business, task.is_legal))


@register.simple_tag(takes_context=True)
def act_link(
    context: template.Context, name: str, item: object = "", *, label: str = "", of: object = ""
) -> str:
    """Return a link to an act, if this user can do it now. `of` tells a screen reader its row."""
    url, act = act_url(context["case"], name, item), context["acts"].get(name)
    if act is None:
        return ""
    which = format_html('<span class="usa-sr-only">: {}</span>', of) if of else ""
    return format_html('<a class="act" href="{}">{}{}</a>', url, label or act.title, which)


@register.filter
def role_name(role: str, case: Case) -> str:
    """Return a role's title, which for the side that is not the Village depends on the case."""
    return str(KINDS[case.kind].party(case) if role == Role.APPLICANT else Role(role).label)


@register.filter
def noun(case: Case) -> str:
    """Return what a sentence calls this case, such as "violation" or "request for review"."""
    return KINDS[case.kind].noun(case)


@register.simple_tag
def act_url(case: Case, name: str, item: object = "") -> str:
    return reverse("act", args=[case.pk, ACTS[name].name, *([item] if item else [])])


@register.filter
def first_line(text: str) -> str:
    return text.partition("\n")[0]


@register.filter
def in_brief(text: str) -> str:
    """Shorten a text to as many whole sentences as fit, so that no date is cut in half."""
    brief, *later = re.split(r"(?<=\.) (?=[A-Z])", text)
    for sentence in later:
        if len(f"{brief} {sentence}".split()) > BRIEF_WORDS:
            break
        brief += f" {sentence}"
    return Truncator(brief).words(2 * BRIEF_WORDS)


@register.simple_tag
def tab_link(case: Case, slug: str) -> str:
    return tab_url(case, slug)


@register.filter
def as_named(user: User | str | None, when: date | None) -> str:
    """Return the name that a user had at the time, so that a past entry does not change."""
    return user.name_at(when) if when and isinstance(user, User) else str(user or "")


@register.simple_tag
def name(which: str) -> str:
    """Return a name from the Chapter's file, such as the county's or an officer's title."""
    return str(getattr(NAMES, which))
