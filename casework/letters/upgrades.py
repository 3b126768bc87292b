"""Finding what the letters and notices of an earlier release tell, from their kinds and their words."""

from collections.abc import Callable
from html import unescape
from typing import Any

from django.utils.html import strip_tags

from casework.acts.context import ActContext
from casework.cases.subjects import Subject
from casework.letters.facts import Claim, fact_of_kind

# Given a case's subject and a text, it returns the fact that the text tells and whether it is still so.
Reading = Callable[[Any, str], tuple[Claim, bool] | None]
# By a letter's kind, or by how a notice's subject line starts.
READINGS: dict[str, Reading] = {}
NO_LONGER_SO = "no longer so"  # the value of a fact that is known only to have changed


def _columns(ctx: ActContext, found: tuple[Claim, bool]) -> dict[str, Any]:
    claim, is_still_so = found
    return claim.columns(ctx.case) | ({} if is_still_so else {"value": NO_LONGER_SO})


def find_what_waiting_mail_tells(ctx: ActContext, subject: Subject) -> None:
    """Give each letter and notice that waits its fact. One whose words show nothing is taken to be true."""
    messages = ctx.case.outbox_messages.waiting()
    letters = ctx.case.letters.filter(pk__in=messages.values("letter")) | ctx.case.letters.uninformed()
    for letter in letters.filter(fact="", voided_on=None).defer(None):
        text, fact = " ".join(unescape(strip_tags(letter.html)).split()), fact_of_kind(letter.kind)
        found = READINGS[letter.kind](subject, text) if letter.kind in READINGS else None
        if fact and not found:
            found = fact(fact.about(letter)), True
        if found:
            ctx.case.letters.filter(pk=letter.pk).update(**_columns(ctx, found))
    for message in messages.filter(fact="", letter=None):
        read = next((read for start, read in READINGS.items() if message.subject.startswith(start)), None)
        if read and (found := read(subject, message.body)):
            ctx.case.outbox_messages.filter(pk=message.pk).update(**_columns(ctx, found))
