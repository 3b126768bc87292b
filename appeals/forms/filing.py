"""Forms for filing and withdrawing, for exhibits, and for linking the decision that is meant."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied

from appeals.contested import OTHER, Contested, decisions_on, is_own_case, standards_on
from appeals.models import Appeal, Procedure
from appeals.queries import linkable_decisions
from appeals.state_machine import PENDING
from casework.accounts.models import STAFF, Role, User
from casework.acts.forms import ActForm, ReceivedForm
from casework.cases.kinds import subject_of
from casework.cases.models import Case
from casework.cases.subjects import S, Subject
from casework.documents.uploads import UploadField
from casework.exceptions import Refused
from casework.forms import PastDayField, PhoneField, ProseField, optional_day, public, radios, set_choices
from ordinance.names import NAMES


class ExhibitForm(ActForm[S]):
    button = "Add it"
    description = forms.CharField(label="What is it, and who offers it?", max_length=160)
    document = UploadField("File")


class AnswerForm(ExhibitForm[Subject]):
    """An exhibit from the other side, who offers it on their own case."""

    def prepare(self) -> None:
        appeal = self.pick(self.subject.case.appeals.filter(state__in=PENDING))
        self.about, self.chosen = str(appeal.case), {"appeal": appeal}


ROUTES = [
    (Appeal.Kind.APPEAL.value, f"Appeal to the {NAMES.commission}, which holds a hearing"),
    (
        Appeal.Kind.REVIEW.value,
        f"Ask the {NAMES.inspector} to review it first. You can still appeal afterward",
    ),
]


class AppealForm(ReceivedForm[Appeal]):
    kind = radios("What do you want?", ROUTES, initial=Appeal.Kind.APPEAL.value)
    contested = radios("Which decision?", ())
    other = public(forms.CharField(label="If it is something else, say what", max_length=300, required=False))
    learned_on = PastDayField("Day you received or learned of it", initial=None)
    grounds = ProseField("How does it affect you, and why is it wrong?")
    relief = public(ProseField("What should be done instead?", rows=2))
    document = UploadField("A file that supports it", required=False)
    name = forms.CharField(label="Name", max_length=200)
    address = ProseField("Mailing address", rows=3, max_length=300)
    email = forms.EmailField(label="E-mail address", max_length=254, required=False)
    phone = PhoneField()
    by_holder = forms.BooleanField(
        label="They hold the permit or are under the order, or act for whoever is",
        help_text="A permit's holder who contests one of its terms cannot lose the permit.",
        required=False,
    )
    mailed_on = optional_day(
        "If it came by mail, the day of its postmark", "It is in time if it was mailed by the last day."
    )
    sections = {"name": "Who is filing it"}
    needed_sometimes = ("other",)
    button = "File it"

    def start_from(self, source: Case, user: User, *, variance: bool = False, letter: str = "") -> None:
        """Fit the form to the contested case, to who is filing, and to whether they ask for a variance."""
        on_paper, is_own = Role.APPLICANT not in self.roles, is_own_case(source, user)
        if variance and not ((is_own or on_paper) and source.kind == "application"):
            raise PermissionDenied
        self.options = standards_on(source) if variance else decisions_on(source, user)
        self.about, self.chosen = str(source), {"source": source, "on_paper": on_paper}
        self.title = "Ask for a variance" if variance else "Appeal a decision"
        choices = [(key, option.words) for key, option in self.options.items()]
        set_choices(self, "contested", [*choices, (OTHER, "Something else")])
        if on_paper:
            self.title = "Enter a paper variance request" if variance else "Enter a paper appeal"
            self.fields["kind"].label = "What do they want?"
            self.fields["learned_on"].label = "Day they received or learned of the decision"
        else:
            del self.fields["by_holder"], self.fields["mailed_on"]
            self.initial = {"name": user.name, "email": user.email}
            if is_own:
                self.initial |= subject_of(source).addressee._asdict() | {"email": user.email}
        procedure = Procedure.current()
        self.fields["learned_on"].help_text = (
            f"An appeal is due within {procedure.days_to_appeal} days of that day, and a request for "
            f"review within {procedure.days_to_ask}."
        )
        if picked := self.options.get(letter):
            self.initial |= {"contested": letter, "learned_on": picked.on}
        if variance:
            self.chosen["kind"] = Appeal.Kind.VARIANCE
            self.fields["contested"].label = "From which standard?"
            why = "What is special about the site, and what difficulty or hardship would the standard cause?"
            self.fields["grounds"].label = why
            self.fields["relief"].label = "What do you propose instead, and how does it protect the public?"
            del self.fields["kind"], self.fields["learned_on"]
        elif source.kind == "appeal":
            self.chosen["kind"] = Appeal.Kind.APPEAL
            del self.fields["kind"]

    def clean(self) -> dict[str, Any]:
        key, other = self.cleaned_data.get("contested", ""), self.cleaned_data.pop("other", "")
        if key == OTHER and not other:
            self.add_error("other", "Say what it is, with its date or its section of the Chapter.")
        return super().clean() | {"contested": self.options.get(key) or Contested(other)}


class WithdrawalForm(ReceivedForm[Appeal]):
    reason = ProseField("Why?", rows=2, required=False)
    document = UploadField("The written withdrawal, if it came on paper", required=False)


class LinkForm(ActForm[Appeal]):
    button = "Link it"
    contested = radios("Which is meant?", ())

    def prepare(self) -> None:
        appeal = self.subject
        self.about = f"It was filed about: {appeal.contests}\n{appeal.grounds}"
        staff = appeal.source.staff(*STAFF)
        options = linkable_decisions(appeal, staff[0]) if staff else {}
        if not options:
            raise Refused("The case that it concerns has no decision that it could mean.")
        set_choices(self, "contested", [(key, option.words) for key, option in options.items()])


class SourceForm(forms.Form):
    case = forms.CharField(
        label="Case number",
        max_length=40,
        help_text="From the letter, the sign at the site or the public register, such as SW-2027-0001.",
    )
