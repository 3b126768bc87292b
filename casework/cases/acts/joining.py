"""Joining an applicant who filed on paper to the account that they have since made."""

from allauth.account.models import EmailAddress

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.forms import JoinForm
from casework.cases.models import Capacity
from casework.cases.subjects import Subject
from casework.exceptions import Refused
from casework.letters.outbox import notify_users
from casework.words import same_name


@act(
    "Join the applicant to their account",
    on=Subject,
    by=COUNTER,
    form=JoinForm,
    when=lambda subject: not subject.case.parties.filter(capacity=Capacity.APPLICANT).exists(),
    place="more",
    tab="messages",
    undo=struck("case__parties"),
)
def join_applicant(ctx: ActContext, subject: Subject, *, email: str) -> None:
    """They can then read the case and its letters, and act on it online."""
    confirmed = EmailAddress.objects.filter(email__iexact=email, verified=True, user__is_active=True).first()
    if confirmed is None:
        raise Refused("No confirmed account has that address. Ask them to make one first.", "email")
    user, applicant = confirmed.user, subject.addressee.name
    if not same_name(user.name, applicant):
        ctx.effects.append(f"The account is that of {user}, who will act for the applicant, {applicant}.")
    ctx.case.parties.update_or_create(user=user, defaults={"capacity": Capacity.APPLICANT})
    ctx.record(f"{user} can now act online as the applicant.")
    notify_users(ctx.case, [user], "Your application is now online", f"{ctx.by} joined it to your account.")
