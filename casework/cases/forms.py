"""The forms of the acts that cases of every kind share."""

from typing import cast

from django import forms
from django.utils.timezone import localdate

from casework.accounts.models import STAFF, User
from casework.acts.forms import ActForm
from casework.cases.models import Capacity
from casework.cases.queries import public_parts, stranded_messages
from casework.documents.uploads import UploadField
from casework.forms import PastDayField, ProseField, checkboxes, radios, set_choices
from casework.letters.certified import CertifiedNumberField
from casework.letters.models import Letter, unsent_letters
from casework.letters.waiting import postscript
from casework.words import day


class JoinForm(ActForm):
    button = "Join them"
    email = forms.EmailField(label="E-mail address of their account", max_length=254)

    def prepare(self) -> None:
        self.initial["email"] = self.subject.addressee.email


class MessageForm(ActForm):
    button = "Send the message"
    text = ProseField("Message", rows=5)
    document = UploadField("File", required=False)


def _with_postscript(letter: Letter) -> str:
    return f". Tell them this too. {since}" if (since := postscript(letter)) else ""


def _with_enclosures(letter: Letter) -> str:
    names = [document.name for document in letter.enclosures.all()]
    return f", with {'; '.join(names)} enclosed" if names else ""


class DeliveryForm(ActForm):
    template = "casework/cases/delivery.html"
    letters = checkboxes("Which letters?")
    how = radios(
        "How did they go out?",
        [("mailed", "By mail"), ("handed over", "By hand")],
    )
    on = PastDayField("Day they went out")

    def prepare(self) -> None:
        self.unsent = unsent_letters(self.subject.case)
        choices = [
            (
                str(letter.pk),
                f"{letter}, {day(letter.dated)}{_with_enclosures(letter)}{_with_postscript(letter)}",
            )
            for letter in self.unsent
        ]
        set_choices(self, "letters", choices)
        self.initial["letters"] = [pk for pk, _ in choices]


class PassOnForm(ActForm):
    template = "casework/cases/pass_on.html"
    button = "Record it"
    notices = checkboxes("Which have you passed on?")
    how = radios("How?", [("mailed", "By mail"), ("handed over", "By hand"), ("read out", "By telephone")])
    tracking = CertifiedNumberField("Tracking number, if it went certified")

    def prepare(self) -> None:
        self.stranded = list(stranded_messages(self.subject).select_related("letter"))
        for message in self.stranded:
            vars(message)["postscript"] = message.letter and postscript(message.letter)
        choices = [
            (str(message.pk), f"{message.subject}, {day(localdate(message.written_at))}")
            for message in self.stranded
        ]
        set_choices(self, "notices", choices)
        self.initial["notices"] = [pk for pk, _ in choices]


class NoteForm(ActForm):
    text = ProseField("Note")
    document = UploadField("File", required=False)


class AssignmentForm(ActForm):
    button = "Assign it"
    to = forms.ModelChoiceField(
        User.objects.none(), label="Who looks after it?", empty_label="Nobody in particular", required=False
    )
    needed_sometimes = ("to",)

    def prepare(self) -> None:
        free = [member.pk for member in self.subject.case.staff(*STAFF)]
        cast("forms.ModelChoiceField[User]", self.fields["to"]).queryset = User.objects.filter(pk__in=free)
        self.initial["to"] = self.subject.case.assigned_to


class InviteForm(ActForm):
    button = "Send the invitation"
    email = forms.EmailField(label="Their e-mail address", max_length=254)
    capacity = radios(
        "Their part in the project",
        [choice for choice in Capacity.choices if choice[0] != Capacity.APPLICANT],
    )

    def prepare(self) -> None:
        if self.item == Capacity.ENGINEER:
            self.about, self.chosen = "Your engineer", {"capacity": Capacity.ENGINEER.value}
            del self.fields["capacity"]


class InvitationForm(ActForm):
    def prepare(self) -> None:
        invitation = self.pick(self.subject.case.invitations.all())
        self.about, self.chosen = invitation.email, {"invitation": invitation}


class PartyForm(ActForm):
    def prepare(self) -> None:
        party = self.pick(self.subject.case.parties.exclude(capacity=Capacity.APPLICANT))
        self.about, self.chosen = f"{party.user} ({party.user.email})", {"party": party}


class PublicTextForm(ActForm):
    button = "Save the public text"
    guarded = True

    def prepare(self) -> None:
        for name, (label, text) in public_parts(self.subject).items():
            shown = self.subject.case.site.in_public(text)
            hint = "" if shown == text else f"The record says: {text}"
            rows = min(1 + len(shown) // 70 + shown.count("\n"), 8)
            self.fields[name] = ProseField(label, rows=rows, initial=shown, required=False, help_text=hint)
        self.needed_sometimes = set(self.fields)
