"""What the office can do on a case of any kind."""

from datetime import date
from typing import cast

from django import forms
from django.db.models import QuerySet
from django.utils.timezone import localdate

from casework.accounts.models import COUNTER, OFFICE, STAFF, User
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import corrected, struck
from casework.acts.wrapper import act
from casework.cases.models import Audience, Document
from casework.cases.subjects import Subject
from casework.deadlines.reminders import to_pass_on
from casework.documents.uploads import UploadField
from casework.forms import PastDayField, ProseField, radios, set_choices, ticks
from casework.letters.issuing import mark_informed
from casework.letters.models import Letter, OutboxMessage, unsent_letters
from casework.letters.outbox import notify_users
from casework.pages import Refused
from casework.words import counted, day


def _with_enclosures(letter: Letter) -> str:
    names = [document.name for document in letter.enclosures.all()]
    return f", with {'; '.join(names)} enclosed" if names else ""


class DeliveryForm(ActForm):
    template = "casework/mail/delivery.html"
    letters = ticks("Which letters?")
    how = radios(
        "How did they go out?",
        [("mailed", "By mail"), ("handed over", "By hand")],
    )
    on = PastDayField("Day they went out")

    def prepare(self) -> None:
        self.unsent = unsent_letters(self.subject.case)
        choices = [
            (str(letter.pk), f"{letter}, {day(letter.dated)}{_with_enclosures(letter)}")
            for letter in self.unsent
        ]
        set_choices(self, "letters", choices)
        self.initial["letters"] = [pk for pk, _ in choices]


@act(
    "Record that a letter was mailed or handed over",
    on=Subject,
    by=COUNTER,
    form=DeliveryForm,
    when=lambda subject: unsent_letters(subject.case),
    tab="letters",
    undo=struck(),
)
def record_delivery(ctx: ActContext, subject: Subject, *, letters: list[str], how: str, on: date) -> None:
    """These letters have not gone by e-mail. Print them, send them, and record it here."""
    for letter in ctx.case.letters.uninformed().filter(pk__in=letters):
        if on < letter.dated:
            raise Refused(f'"{letter}" is dated {day(letter.dated)}. Enter that day or a later one.', "on")
        mark_informed(ctx, letter, on, how)


def _stranded(subject: Subject) -> "QuerySet[OutboxMessage]":
    return to_pass_on(subject.case.outbox_messages.all())


class PassOnForm(ActForm):
    template = "casework/mail/pass_on.html"
    button = "Record it"
    notices = ticks("Which have you passed on?")
    how = radios("How?", [("mailed", "By mail"), ("handed over", "By hand"), ("read out", "By telephone")])
    tracking = forms.CharField(label="Tracking number, if it went certified", max_length=60, required=False)

    def prepare(self) -> None:
        self.stranded = list(_stranded(self.subject).select_related("letter"))
        choices = [
            (str(each.pk), f"{each.subject}, {day(localdate(each.written_at))}") for each in self.stranded
        ]
        set_choices(self, "notices", choices)
        self.initial["notices"] = [pk for pk, _ in choices]


@act(
    "Pass on notices by mail or phone",
    on=Subject,
    by=COUNTER,
    form=PassOnForm,
    when=_stranded,
    tab="letters",
    undo=struck("case__outbox_messages__stranded"),
)
def pass_on_notices(
    ctx: ActContext, subject: Subject, *, notices: list[str], how: str, tracking: str = ""
) -> None:
    """These had no e-mail address or no mail server, or their e-mail failed. Print them or telephone, and
    record it here."""
    passed = _stranded(subject).filter(pk__in=notices)
    if not (subjects := list(passed.values_list("subject", flat=True))):
        raise Refused("Those have already gone out.", "notices")
    passed.update(stranded=False, owed=False, refused=False)
    certified = tracking and f", certified, number {tracking}"
    done = f"{counted(len(subjects), 'notice')} {how}{certified}."
    ctx.record("\n".join([done, *subjects]), audience=Audience.OFFICE)


class NoteForm(ActForm):
    text = ProseField("Note")
    document = UploadField("File", required=False)


@act("Add a staff note", on=Subject, by=OFFICE, form=NoteForm, place="more", tab="history", undo=struck())
def add_note(ctx: ActContext, subject: Subject, *, text: str, document: Document | None = None) -> None:
    """The portal does not show it to the applicant. It stays on the record, and public records law may
    reach it."""
    ctx.attach(document, "Staff note", Audience.OFFICE)
    ctx.record(f"A staff note was added.\n{text}", audience=Audience.OFFICE)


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


@act("Assign the case", on=Subject, by=OFFICE, form=AssignmentForm, place="more", undo=corrected("assign"))
def assign(ctx: ActContext, subject: Subject, *, to: User | None = None) -> None:
    """They get an e-mail, and the case carries their name in every list. Everyone in a role still sees its
    deadlines, so that a day off misses none."""
    if to and to not in ctx.case.staff(*STAFF):
        raise Refused(f"{to} cannot act on this case for the Village.", "to")
    ctx.case.assigned_to = to
    ctx.case.save(update_fields=["assigned_to"])
    ctx.record(f"The case was assigned to {to or 'nobody in particular'}.", audience=Audience.OFFICE)
    notify_users(
        ctx.case,
        [to] if to and to != ctx.actor else [],
        "Assigned to you",
        f"{ctx.by} assigned this case to you.",
    )
