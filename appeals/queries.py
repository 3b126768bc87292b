"""What acts and their forms both ask of a case."""

from datetime import date

from django.db.models import Q

from appeals.contested import Contested, decisions_on, standards_on
from appeals.deadlines.clocks import ENTER_AGAIN, HEAR
from appeals.models import Appeal, Hearing, Member, Outcome, Procedure
from casework.accounts.models import User
from casework.deadlines.calendar import DAY
from casework.deadlines.models import Deadline
from casework.localtime import today
from casework.pages import Refused
from casework.words import searchable
from standards.measures import limit_in_words


def recorded(appeal: Appeal) -> str:
    return "none" if appeal.limit is None else limit_in_words(appeal.limit, appeal.unit)


DECIDING_ACTS = (
    "approve",
    "disapprove",
    "issue_permit",
    "recommend",
    "overrule_finding",
    "record_determination",
    "determine",
    "dispose_of_complaint",
    "open_violation",
    "decide_review",
)


def barred_members(appeal: Appeal) -> dict[Member, str]:
    """Who may not vote, with the reason."""
    events = appeal.source.events.not_struck().filter(
        Q(name__in=DECIDING_ACTS) | Q(data__letter=appeal.letter_id or 0)
    )
    deciders = User.objects.filter(pk__in=events.values("actor"))
    took_part = {key for user in deciders for key in (user.email.lower(), searchable(user.name))}
    named = {
        *appeal.case.conflicts_of_interest.filter(cleared=False).values_list("identifier", flat=True),
        searchable(appeal.name),
    }
    recused = set(appeal.hearings.values_list("recused", flat=True))
    found = {}
    for member in Member.objects.filter(serving=True):
        keys = {member.email.lower(), searchable(member.name)}
        reasons = {
            "took part in the decision": keys & took_part,
            "is named on the case": keys & named,
            "is recused": member.pk in recused,
        }
        if reason := next((words for words, applies in reasons.items() if applies), ""):
            found[member] = reason
    return found


def serving_members() -> dict[str, Member]:
    if not (roster := {str(member.pk): member for member in Member.objects.filter(serving=True)}):
        raise Refused(
            "The Commission has no members on its roster. The clerk adds them under Office, Plan Commission."
        )
    return roster


def short_notice(hearing: Hearing) -> bool:
    return bool(hearing.serve_by and (hearing.served_on or date.max) > hearing.serve_by)


def linkable_decisions(appeal: Appeal, user: User) -> dict[str, Contested]:
    if appeal.kind == Appeal.Kind.VARIANCE:
        return standards_on(appeal.source)
    found = decisions_on(appeal.source, user)
    return {key: each for key, each in found.items() if (each.on or appeal.filed_on) <= appeal.filed_on}


MOTIONS = {
    Outcome.AFFIRM: "To affirm the decision",
    Outcome.REVERSE: "To reverse it",
    Outcome.MODIFY: "To modify it",
    Outcome.REMAND: "To send it back to be decided again",
}
VARIANCE_MOTIONS = {Outcome.GRANT: "To grant the variance", Outcome.DENY: "To deny it"}


def motions_for(appeal: Appeal) -> dict[Outcome, str]:
    return VARIANCE_MOTIONS if appeal.kind == Appeal.Kind.VARIANCE else MOTIONS


def window(appeal: Appeal) -> tuple[date, date | None]:
    """The first day that gives notice if it goes out today, and the last day allowed."""
    hear = HEAR.open_on(appeal.case)
    if ENTER_AGAIN.open_on(appeal.case):  # the hearing that met it was struck
        hear = appeal.case.deadlines.filter(clock=HEAR.name, state=Deadline.State.MET).last()
    return today() + Procedure.current().days_of_notice * DAY, hear.due_on if hear else None
