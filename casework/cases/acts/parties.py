"""Inviting the owner, engineer or contractor onto a case, and taking them off it."""

from datetime import timedelta

from django.conf import settings
from django.urls import reverse

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import final
from casework.acts.wrapper import act
from casework.cases.forms import InvitationForm, InviteForm, PartyForm
from casework.cases.models import Audience, Capacity, Event, Invitation, Party
from casework.cases.subjects import Subject
from casework.exceptions import Refused
from casework.letters.facts import Fact
from casework.letters.outbox import has_mail_server, notify

LEAD = (Role.LEAD,)
MOST_INVITATIONS_A_DAY = 20
BY_THE_LEAD = final("The applicant decides who is on their side of the case, and can change that again.")
INVITED = Fact[Subject](
    "invited", lambda subject, email: subject.case.invitations.filter(email=email).exists()
)
IS_A_PARTY = Fact[Subject](
    "is_a_party", lambda subject, user: subject.case.parties.filter(user=int(user)).exists()
)


@act("Invite someone", on=Subject, by=LEAD, form=InviteForm, place="", tab="messages", undo=BY_THE_LEAD)
def invite(ctx: ActContext, subject: Subject, *, email: str, capacity: str) -> None:
    """Once they accept, they see all that you see on this case, and can edit, file and
    answer for you. Only you can invite or remove people, or withdraw."""
    case, email = ctx.case, email.lower()
    if case.parties.filter(user__email=email).exists():
        raise Refused("That person is already on this case.", "email")
    if (
        Event.objects.filter(actor=ctx.by, name=ctx.name, recorded_at__gt=ctx.now - timedelta(days=1)).count()
        >= MOST_INVITATIONS_A_DAY
    ):
        raise Refused(f"You can send {MOST_INVITATIONS_A_DAY} invitations a day. Try again tomorrow.")
    case.invitations.update_or_create(email=email, defaults={"capacity": capacity, "by": ctx.by})
    text = f"{email} was invited, as the {capacity}."
    if not has_mail_server():
        text += " The portal cannot send e-mail yet, so tell them to sign in with that address and accept."
    ctx.record(text, audience=Audience.PARTIES)
    body = (
        f'{ctx.by} invites you to work on the storm water permit case "{case}", as the '
        f"{capacity}.\n\nSign in, or create an account, with this e-mail address. Then accept the "
        f"invitation at:\n{settings.PORTAL_URL}{reverse('my_applications')}"
    )
    notify([email], "You are invited to a storm water permit case", body, case=case, tells=INVITED(email))


@act(
    "Cancel the invitation",
    on=Subject,
    by=LEAD,
    form=InvitationForm,
    place="",
    tab="messages",
    undo=BY_THE_LEAD,
)
def cancel_invitation(ctx: ActContext, subject: Subject, *, invitation: Invitation) -> None:
    """It can no longer be accepted."""
    if not ctx.case.invitations.filter(pk=invitation.pk).delete()[0]:
        raise Refused("It has already been answered. Go back to the case to see who is on it.")
    ctx.record(f"The invitation to {invitation.email} was canceled.", audience=Audience.PARTIES)


@act("Remove from this case", on=Subject, by=LEAD, form=PartyForm, place="", tab="messages", undo=BY_THE_LEAD)
def remove_party(ctx: ActContext, subject: Subject, *, party: Party) -> None:
    """They can no longer open the case, and they are told. Their work stays."""
    ctx.case.parties.filter(pk=party.pk).exclude(capacity=Capacity.APPLICANT).delete()
    ctx.record(f"{party.user} was removed from the case.", audience=Audience.PARTIES)
    notify(
        [party.user.email],
        f"You were removed from {ctx.case}",
        f"{ctx.by} took you off this case.",
        case=ctx.case,
        tells=IS_A_PARTY(party.user_id),
    )
