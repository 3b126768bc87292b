"""What an appeal's acts, forms and deadlines ask about its hearing, its members and its decision."""

from datetime import date

from django.db.models import Q

from appeals.contested import Contested, decisions_on, standards_on
from appeals.deadlines.clocks import (
    ENTER_AGAIN,
    HEAR,
)
from appeals.models import Appeal, Hearing, Member, Outcome, Procedure
from casework.accounts.models import User
from casework.deadlines.calendar import DAY
from casework.deadlines.models import Deadline
from casework.exceptions import Refused
from casework.localtime import today
from casework.words import searchable
from ordinance.names import NAMES
from standards.measures import limit_in_words


def figure_on_record(appeal: Appeal) -> str:
    """Return the figure that a variance allows, in words."""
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
    """Return the serving members who may not vote on this matter, each with the reason."""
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
    barred = {}
    for member in Member.objects.filter(serving=True):
        keys = {member.email.lower(), searchable(member.name)}
        reasons = {
            "took part in the decision": keys & took_part,
            "is named on the case": keys & named,
            "is recused": member.pk in recused,
        }
        if reason := next((words for words, applies in reasons.items() if applies), ""):
            barred[member] = reason
    return barred


def serving_members() -> dict[str, Member]:
    """Return the serving members by their keys in a form. Refuse if the roster is empty."""
    if not (roster := {str(member.pk): member for member in Member.objects.filter(serving=True)}):
        raise Refused(
            "The Commission has no members on its roster. The clerk adds them under Office, "
            f"{NAMES.commission}."
        )
    return roster


def is_notice_short(hearing: Hearing) -> bool:
    """Say whether a notice of hearing that was needed is not recorded as served in time."""
    return bool(hearing.serve_by and (hearing.served_on or date.max) > hearing.serve_by)


def linkable_decisions(appeal: Appeal, user: User) -> dict[str, Contested]:
    """Return the decisions or standards that a filing about "something else" could have meant."""
    if appeal.kind == Appeal.Kind.VARIANCE:
        return standards_on(appeal.source)
    decisions = decisions_on(appeal.source, user)
    return {
        key: decision
        for key, decision in decisions.items()
        if (decision.on or appeal.filed_on) <= appeal.filed_on
    }


MOTIONS = {
    Outcome.AFFIRM: "To affirm the decision",
    Outcome.REVERSE: "To reverse it",
    Outcome.MODIFY: "To modify it",
    Outcome.REMAND: "To send it back to be decided again",
}
VARIANCE_MOTIONS = {Outcome.GRANT: "To grant the variance", Outcome.DENY: "To deny it"}


def motions_for(appeal: Appeal) -> dict[Outcome, str]:
    """Return the words of each motion that fits this kind of filing."""
    return VARIANCE_MOTIONS if appeal.kind == Appeal.Kind.VARIANCE else MOTIONS


def hearing_window(appeal: Appeal) -> tuple[date, date | None]:
    """Return the first day for a hearing whose notice goes out today, and the last day allowed."""
    hear = HEAR.open_on(appeal.case)
    if ENTER_AGAIN.open_on(appeal.case):  # the hearing that met it was struck
        hear = appeal.case.deadlines.filter(clock=HEAR.name, state=Deadline.State.MET).last()
    return today() + Procedure.current().days_of_notice * DAY, hear.due_on if hear else None


def hearings_held(appeal: Appeal) -> list[Hearing]:
    """Return the hearings that were closed or continued, the earliest first."""
    held = appeal.hearings.filter(state__in=[Hearing.State.CONTINUED, Hearing.State.CLOSED])
    return list(held.select_related("meeting"))


def reviews_before(appeal: Appeal) -> list[Appeal]:
    """Return the decided reviews of what an appeal contests."""
    decided = appeal.source.appeals.filter(kind=Appeal.Kind.REVIEW, letter=appeal.letter).exclude(outcome="")
    reviews = decided.exclude(pk=appeal.pk).select_related("case")
    return [review for review in reviews if appeal.letter_id or review.contests in appeal.contests]
