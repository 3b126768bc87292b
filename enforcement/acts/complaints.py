"""Receiving and closing complaints, each of which the Village must look into (15-8-13(b))."""

from collections.abc import Sequence
from datetime import date
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.urls import reverse

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.fields import PARCEL
from casework.cases.models import Audience, Case, Document, IdempotencyKey, Site
from casework.cases.record import next_number
from casework.deadlines.sweep import catch_up
from casework.letters.facts import AN_EVENT
from casework.letters.outbox import notify, notify_staff
from casework.localtime import today
from enforcement.facts import OUTCOME
from enforcement.forms.violations import DispositionForm
from enforcement.models import Complaint
from ordinance.names import NAMES, section


def tracking_link(complaint: Complaint) -> str:
    return settings.PORTAL_URL + reverse("track_complaint", args=[complaint.token])


@transaction.atomic
def make_complaint(
    *,
    once: UUID,
    location: str,
    problem: str,
    seen_on: date,
    received_on: date | None = None,
    photographs: Sequence[Document] = (),
    **complainant: str,
) -> Complaint:
    """Open a case for a complaint from the public. The site's parties never learn who made it. A second
    sending of the same form returns the first complaint."""
    number = next_number("C", today().year)  # its lock also makes a second sending wait for the first
    sent_before = IdempotencyKey.objects.filter(token=once).values("case")
    if earlier := Complaint.objects.filter(case__in=sent_before).first():
        transaction.set_rollback(True)  # gives the number back
        return earlier
    case = Case.objects.create(
        kind="complaint",
        number=number,
        title=f"Complaint: {location}",
        site=Site.objects.create(address=location),
        before_village=True,
    )
    IdempotencyKey.objects.get_or_create(token=once, defaults={"case": case})
    complaint = Complaint.objects.create(
        case=case, problem=problem, seen_on=seen_on, received_on=received_on or today(), **complainant
    )
    complaint.photographs.set(photographs)
    ctx = ActContext(case, "make_complaint", section("13(b)"), on_behalf="A member of the public")
    for photograph in photographs:
        ctx.attach(photograph, "From the complainant", Audience.OFFICE)
    ctx.record("A complaint arrived.", on=received_on, problem=problem)
    case.site.set_parcels("-".join(parts) for parts in PARCEL.findall(location))
    catch_up(ctx)
    notify_staff(case, [Role.INSPECTOR], "New complaint", "Open it to see what was reported.")
    notify(
        [complaint.email],
        f"We have your complaint, {number}",
        f"The {NAMES.inspector} will look into it. Follow it at this private "
        f"link:\n{tracking_link(complaint)}",
        case=case,
        tells=AN_EVENT,
    )
    return complaint


def dispose(ctx: ActContext, complaint: Complaint, disposition: str, explanation: str) -> None:
    """Record what came of a complaint, and tell the complainant."""
    complaint.disposition, complaint.explanation, complaint.disposed_on = disposition, explanation, ctx.today
    complaint.save()
    text = f"{complaint.get_disposition_display()}.\n{explanation}"
    ctx.record(text)
    notify(
        [complaint.email],
        f"The outcome of your complaint, {ctx.case.number}",
        f"{text}\n\n{tracking_link(complaint)}",
        case=ctx.case,
        tells=OUTCOME(),
    )


@act(
    "Close it with no new violation",
    on=Complaint,
    by=(Role.INSPECTOR,),
    cites=section("13(b)"),
    form=DispositionForm,
    place="",
    undo=struck("state disposition explanation disposed_on"),
)
def dispose_of_complaint(
    ctx: ActContext, complaint: Complaint, *, disposition: str, explanation: str
) -> None:
    """If you found a violation, go back and open one from the complaint instead. That closes it too."""
    dispose(ctx, complaint, disposition, explanation)
