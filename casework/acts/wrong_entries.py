"""The page behind "This is wrong": what can be done about an entry, and what would follow."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.db import transaction
from django.db.models import ManyToOneRel
from django.urls import reverse

from casework.accounts.models import COUNTER, OFFICE, STAFF, Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm, NeedsConfirmation
from casework.acts.journal import Change
from casework.acts.striking import in_words, strike, undo_of, why_it_stands
from casework.acts.undo import final
from casework.acts.wrapper import ACTS, act
from casework.cases.locks import lock_calendar, lock_case
from casework.cases.models import Audience, Document, Event, audiences
from casework.cases.subjects import Subject
from casework.exceptions import Refused
from casework.forms import ProseField, checkboxes, set_choices
from casework.words import day
from ordinance.names import section

CITES = section("8(c)(7)")
NOTHING_ELSE = "No status, deadline, balance or letter changes."


def _why_not_theirs(event: Event, roles: Collection[str]) -> str:
    """Return why these roles may not strike the entry, or nothing. Whoever could have made an entry may
    strike it, and the counter may strike a party's."""
    may = [role for role in ACTS[event.name].by if role in STAFF] or list(COUNTER)
    return (
        ""
        if set(may) & set(roles)
        else f"Only the {' or the '.join(role.label for role in may)} can strike it."
    )


def _strike(ctx: ActContext, event: Event, reason: str) -> None:
    ctx.effects += strike(ctx, event, reason)
    if not ctx.effects:
        ctx.effects.append(NOTHING_ELSE)


def _above(subject: Subject, inputs: Mapping[str, Any]) -> list[int]:
    """Return the cases that the entry's own act locked first, which striking it must lock first too."""
    undo_record = inputs["event"].undo_record if "event" in inputs else None
    return undo_record.above if undo_record else []


class StrikeForm(ActForm):
    template = "casework/cases/wrong_entry.html"
    title = "This is wrong"
    button = "Strike the entry"
    keeps_draft = False
    reason = ProseField(
        "What was wrong with it?", rows=2, help_text="Whoever could read the entry can read this."
    )

    @classmethod
    def runs_alone(cls, inputs: Mapping[str, Any]) -> bool:
        made_by = ACTS.get(inputs["event"].name) if "event" in inputs else None
        return bool(made_by and made_by.form.runs_alone({}))

    def prepare(self) -> None:
        visible = self.subject.case.events.filter(audience__in=audiences(set(map(Role, self.roles))))
        self.event = event = self.pick(visible)
        self.about, self.chosen = f"{day(event.happened_on)}, {event.by}\n{event.text}", {"event": event}
        self.why_not = why_it_stands(event) or _why_not_theirs(event, self.roles)
        self.follows = None if self.why_not else self._tried()
        if self.follows:
            self.ask_to_confirm()
            self.fields["confirmed"].label = "I have read what would change. Strike this entry."
            self.needed_sometimes = ("confirmed",)
            self.initial["shown"] = self.follows.digest

    def _tried(self) -> NeedsConfirmation | None:
        """Strike the entry and roll that back, and return what would follow."""
        try:
            with transaction.atomic():
                if self.runs_alone(self.chosen):
                    lock_calendar()
                for pk in _above(self.subject, self.chosen):
                    lock_case(pk)
                ctx = ActContext(lock_case(self.subject.case.pk), "strike_entry")
                _strike(ctx, self.event, "")
                transaction.set_rollback(True)
        except Refused as refusal:
            self.why_not = str(refusal)
            return None
        return NeedsConfirmation.of(ctx.effects)

    def ask_to_confirm(self, effects: NeedsConfirmation | None = None) -> None:
        if effects or "confirmed" not in self.fields:
            super().ask_to_confirm(effects)

    def corrections(self) -> Iterator[tuple[str, str]]:
        """Yield the title and address of each act that corrects the entry, and that this person can do
        now."""
        undo_record, case = self.event.undo_record, self.subject.case
        row = (
            Change(*undo_record.changes[0]).pk
            if undo_record and undo_record.changes and not undo_record.struck_on
            else None
        )
        for way in undo_of(self.event).corrected_by.split():
            name, _, item = way.partition("/")
            chosen = ACTS[name].as_seen_by(self.roles)
            if chosen.open_to(self.subject, set(map(Role, self.roles))):
                url = reverse("act", args=[case.pk, name, *([item.format(row)] if item else [])])
                yield chosen.title, url if row or not item else ""
        if strike_photograph.open_to(self.subject, set(map(Role, self.roles))) and photographs_of(self.event):
            yield strike_photograph.title, reverse("act", args=[case.pk, "strike_photograph", self.event.pk])


@act(
    "Strike an entry",
    on=Subject,
    by=STAFF,
    cites=CITES,
    form=StrikeForm,
    when=lambda subject: subject.case.before_village,
    place="",
    tab="history",
    undo=final("If the entry was right after all, enter it again."),
    above=_above,
)
def strike_entry(ctx: ActContext, subject: Subject, *, event: Event, reason: str) -> None:
    """The entry stays in the history, marked as struck, and counts for nothing. The case becomes what it
    would have been without it. A letter that has gone out is answered by another."""
    if why := why_it_stands(event) or _why_not_theirs(event, ctx.case.roles_of(ctx.by)):
        raise Refused(why)
    _strike(ctx, event, reason)


def photographs_of(event: Event) -> list[Document]:
    attached = event.case.documents.filter(pk__in=event.data.get("documents", {}), struck_on=None)
    return list(attached.exclude(preview=""))


class PhotographForm(ActForm):
    button = "Strike them"
    photographs = checkboxes("Which photographs are wrong?")
    reason = ProseField("What is wrong with them?", rows=2)

    def prepare(self) -> None:
        self.event = self.pick(self.subject.case.events.all())
        self.about = in_words(self.event)
        set_choices(
            self,
            "photographs",
            [(str(photograph.pk), photograph.name) for photograph in photographs_of(self.event)],
        )


@act(
    "Strike only a photograph",
    on=Subject,
    by=OFFICE,
    cites=CITES,
    form=PhotographForm,
    when=lambda subject: subject.case.before_village,
    place="",
    tab="history",
    undo=final("The file is kept for the office. If it was right after all, add it again."),
)
def strike_photograph(
    ctx: ActContext, subject: Subject, *, photographs: Collection[str], reason: str
) -> None:
    """It leaves every page that the applicant or the public can see, and is kept for the office. A report
    that printed it stays as it was issued until you correct that report."""
    wrong = list(ctx.case.documents.filter(pk__in=photographs, struck_on=None).exclude(preview=""))
    if not wrong:
        raise Refused("Choose a photograph that has not been struck.", "photographs")
    for relation in Document._meta.get_fields(include_hidden=True):
        link: Any = relation.related_model
        if isinstance(relation, ManyToOneRel) and link._meta.auto_created:
            link._base_manager.filter(**{f"{relation.field.name}__in": wrong}).delete()
    ctx.case.documents.filter(pk__in=[photograph.pk for photograph in wrong]).update(
        struck_on=ctx.today, audience=Audience.OFFICE
    )
    ctx.record(f"Struck, as added in error: {', '.join(photograph.name for photograph in wrong)}.\n{reason}")
