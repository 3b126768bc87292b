"""Exhibits and briefs, from either side."""

from appeals.forms.filing import AnswerForm, ExhibitForm
from appeals.models import SECRETARY, Appeal
from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Document
from casework.cases.subjects import Subject
from casework.letters.facts import AN_EVENT
from casework.letters.outbox import notify_parties, notify_staff


@act(
    "Add an exhibit or brief",
    on=Appeal,
    by=(Role.APPLICANT, *OFFICE, Role.COMMISSION),
    cites="Wis. Stat. 68.11(3)",
    form=ExhibitForm,
    place="more",
    tab="appeal",
    undo=struck(),
)
def add_exhibit(ctx: ActContext, appeal: Appeal, *, description: str, document: Document) -> None:
    """It joins the record, where whoever filed this case can read it. If there is a hearing, it goes in the
    Commission's packet."""
    title = f"Exhibit {ctx.case.events.filter(name='add_exhibit').count() + 1}: {description}"
    ctx.attach(document, title)
    ctx.record(f"{title}.")
    if not ctx.by_party:
        notify_parties(ctx.case, "An exhibit was added", title, tells=AN_EVENT)


@act(
    "Offer an exhibit or brief",
    on=Subject,
    by=(Role.APPLICANT,),
    cites="Wis. Stat. 68.11(3)",
    form=AnswerForm,
    place="",
    undo=struck(),
)
def answer_appeal(
    ctx: ActContext, subject: Subject, *, appeal: Appeal, description: str, document: Document
) -> None:
    """It joins this case's record, and the other side may ask to see it. If there is a hearing, it goes in
    the Commission's packet, and you may come."""
    ctx.attach(document, title := f"For {appeal.case.number}: {description}")
    ctx.record(f"An exhibit was offered. {title}.")
    notify_staff(ctx.case, [Role.INSPECTOR, *SECRETARY], "An exhibit was offered", title)
