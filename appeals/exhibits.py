"""Exhibits and briefs, from either side."""

from typing import Any

from django import forms

from appeals.clocks import SECRETARY
from appeals.life import PENDING
from appeals.models import Appeal
from somerset.core.accounts.models import OFFICE, Role
from somerset.core.acts.wrapper import act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.models import Document
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.cases.uploads import UploadField
from somerset.core.notices.outbox import notify_parties, notify_staff


class ExhibitForm(ActForm):
    button = "Add it"
    description = forms.CharField(label="What is it, and who offers it?", max_length=160)
    document = UploadField("File")


@act(
    "Add an exhibit or brief",
    by=(Role.APPLICANT, *OFFICE, Role.COMMISSION),
    cites="Wis. Stat. 68.11(3)",
    form=ExhibitForm,
    place="more",
    undo=struck(),
)
def add_exhibit(step: Step, appeal: Appeal, *, description: str, document: Document) -> None:
    """It joins the record, where the appellant can read it, and goes in the Commission's packet."""
    title = f"Exhibit {step.case.events.filter(name='add_exhibit').count() + 1}: {description}"
    step.attach(document, title)
    step.record(f"{title}.")
    if not step.by_party:
        notify_parties(step.case, "An exhibit was added", title)


class AnswerForm(ExhibitForm):
    def prepare(self) -> None:
        appeal = self.pick(self.subject.case.appeals.filter(state__in=PENDING))
        self.about, self.chosen = str(appeal.case), {"appeal": appeal}


@act(
    "Offer an exhibit or brief",
    by=(Role.APPLICANT,),
    cites="Wis. Stat. 68.11(3)",
    form=AnswerForm,
    place="",
    undo=struck(),
)
def answer_appeal(step: Step, subject: Any, *, appeal: Appeal, description: str, document: Document) -> None:
    """It joins this case's record and goes in the Commission's packet, and the appellant may ask to see
    it. You may also come to the hearing."""
    step.attach(document, title := f"For {appeal.case.number}: {description}")
    step.record(f"An exhibit was offered. {title}.")
    notify_staff(step.case, [Role.INSPECTOR, *SECRETARY], "An exhibit was offered", title)
