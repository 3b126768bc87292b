"""What the office can do on a case of any kind."""

from datetime import date
from typing import Any, cast

from django import forms

from somerset.core.accounts.models import COUNTER, OFFICE, STAFF, User
from somerset.core.cases.acts import act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.models import Audience, Document
from somerset.core.cases.record import Step
from somerset.core.cases.uploads import UploadField
from somerset.core.forms import PastDayField, ProseField, radios, set_choices, ticks
from somerset.core.notices.letters import mark_informed
from somerset.core.notices.outbox import notify_users
from somerset.core.pages import Refused
from somerset.core.words import day


class DeliveryForm(ActForm):
    letters = ticks("Which letters?")
    how = radios(
        "How did they go out?",
        [("mailed", "By mail"), ("handed over", "By hand")],
    )
    on = PastDayField("Day they went out")

    def prepare(self) -> None:
        choices = [
            (str(letter.pk), f"{letter}, {day(letter.dated)}")
            for letter in self.subject.case.letters.uninformed()
        ]
        set_choices(self, "letters", choices)
        self.initial["letters"] = [pk for pk, _ in choices]


@act(
    "Record that a letter was mailed or handed over",
    by=COUNTER,
    form=DeliveryForm,
    when=lambda subject: subject.case.letters.uninformed(),
)
def record_delivery(step: Step, subject: Any, *, letters: list[str], how: str, on: date) -> None:
    """No mail server has accepted these letters. Print them
    from the case page, send them, and record it here."""
    for letter in step.case.letters.uninformed().filter(pk__in=letters):
        if on < letter.dated:
            raise Refused(f'"{letter}" is dated {day(letter.dated)}. Enter that day or a later one.', "on")
        mark_informed(step, letter, on, how)


class NoteForm(ActForm):
    text = ProseField("Note")
    document = UploadField("File", required=False)


@act("Add a staff note", by=OFFICE, form=NoteForm, place="more")
def add_note(step: Step, subject: Any, *, text: str, document: Document | None = None) -> None:
    """The portal does not show it to the applicant. It stays on the record, and public records law may
    reach it."""
    step.attach(document, "Staff note", Audience.OFFICE)
    step.record(f"A staff note was added.\n{text}", audience=Audience.OFFICE)


class AssignmentForm(ActForm):
    button = "Assign it"
    to = forms.ModelChoiceField(
        User.objects.none(), label="Who looks after it?", empty_label="Nobody in particular", required=False
    )
    needed_sometimes = ("to",)

    def prepare(self) -> None:
        free = [each.pk for each in self.subject.case.staff(*STAFF)]
        cast("forms.ModelChoiceField[User]", self.fields["to"]).queryset = User.objects.filter(pk__in=free)
        self.initial["to"] = self.subject.case.assigned_to


@act("Assign the case", by=OFFICE, form=AssignmentForm, place="more")
def assign(step: Step, subject: Any, *, to: User | None = None) -> None:
    """They get an e-mail, and the case carries their name in every list. Everyone in a role still sees its
    deadlines, so that a day off misses none."""
    if to and to not in step.case.staff(*STAFF):
        raise Refused(f"{to} cannot act on this case for the Village.", "to")
    step.case.assigned_to = to
    step.case.save(update_fields=["assigned_to"])
    step.record(f"The case was assigned to {to or 'nobody in particular'}.", audience=Audience.OFFICE)
    notify_users(
        step.case,
        [to] if to and to != step.actor else [],
        "Assigned to you",
        f"{step.by} assigned this case to you.",
    )
