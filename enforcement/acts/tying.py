"""Tying a violation to its permit or pond, and changing that later with all that follows from it."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import corrected
from casework.acts.wrapper import Writes, act
from casework.cases.conflicts_of_interest import inherit_conflicts
from casework.cases.models import Audience
from casework.exceptions import Refused
from casework.ledger.posting import reverse
from casework.people.models import same_person
from casework.words import day, money
from enforcement import letters
from enforcement.acts.bills import withdraw_bill
from enforcement.acts.orders import record_on_permits, retract
from enforcement.forms.violations import NO_SITE, TieForm
from enforcement.models import DrawCredit, Order, Violation
from enforcement.party import answerer_for, cite
from enforcement.queries import drawable_by_portion, guaranteeing_applications, site_applications
from enforcement.sites import candidates_of, land_within, numbers_ever_of, site_numbered
from ordinance.names import NAMES, section
from permits.applications.models import LISTING, Application, State
from permits.maintenance.models import Authority
from permits.maintenance.responsibility import authority_over
from standards.findings import listed

Basis = Violation.Basis


def _basis_at(application: Application | None, field: str) -> tuple[str, str]:
    """Return the basis of a violation at this site, and any authority other than the Chapter. Refuse if the
    Village can cite nobody there."""
    if application is None:
        return Basis.NO_PERMIT, ""
    if application.state == State.STRUCK and application.case.kind == LISTING:
        raise Refused("That pond was listed in error, and its file was struck.", field)
    if (authority := authority_over(application)).basis == Authority.Basis.VILLAGE:
        raise Refused("This is the Village's own, so there is nobody to cite.", field)
    if not authority.binds:
        raise Refused(
            "The Village has no known authority over this site, so it can only ask. If there is an "
            "agreement, an easement or an ordinance, enter it on the site's page first.",
            field,
        )
    permit = application.permit
    if not authority.is_the_chapters:
        return Basis.OTHER, str(authority)
    if application.is_listed or (permit and permit.ended_on):
        return Basis.AGREEMENT, ""
    if permit:
        return Basis.DEEMED if permit.decision.deemed else Basis.PERMIT, ""
    return Basis.NO_PERMIT, ""


def tie(ctx: ActContext, violation: Violation, application: Application | None, field: str) -> None:
    """Tie a violation to a site or to none, and take its authority and conflicts of interest from there."""
    if application and Role.INSPECTOR not in application.case.roles_of(ctx.by):
        raise PermissionDenied
    violation.application = application
    violation.basis, violation.authority = _basis_at(application, field)
    if application:
        inherit_conflicts(ctx.case, application.case)


def _first_permit(application: Application | None) -> Application | None:
    return application.with_those_it_renews[-1] if application else None


def _retract_what_falls(ctx: ActContext, violation: Violation, application: Application | None) -> None:
    """Retract each order that rests on the permit or the authority which the violation is leaving."""
    basis, authority = _basis_at(application, "site")
    falling: list[str] = []
    if _first_permit(application) != _first_permit(violation.application):
        falling += Order.AGAINST_PERMIT
    if basis == Basis.NO_PERMIT:
        falling.append(Order.Kind.DIRECTIVE)
    if authority != violation.authority:
        falling += Order.Kind.values
    reasons = "It rested on a permit or an authority that this violation does not come under."
    for order in list(violation.in_force.filter(kind__in=falling, repaired_on=None)):
        ctx.effects.append(f"{order} is retracted, and {violation.name} gets a letter. {reasons}")
        text = retract(ctx, violation, order, f"the {NAMES.inspector}", ctx.today)
        ctx.record(f"{text}\n{reasons}")
        letters.retraction(violation, order, text, reasons).issue(ctx, "retraction")


def _draws_from_elsewhere(violation: Violation) -> QuerySet[DrawCredit]:
    """Return the credits that came from the guarantee of a site other than the violation's."""
    credits = DrawCredit.objects.filter(cost__in=violation.costs.filter(reversal=None))
    return credits.exclude(draw__application__in=site_applications(violation))


def _follow_with_costs(ctx: ActContext, violation: Violation) -> None:
    """Put back what another site's guarantee paid, and withdraw a bill that this site's must meet first."""
    for credit in list(_draws_from_elsewhere(violation)):
        amount, number = money(-credit.cost.amount), credit.draw.application.case.number
        text = f"{amount} from the guarantee of {number} no longer counts toward these costs."
        if credit.draw.drawn_for_id:
            text = f"{amount} goes back into the guarantee of {number}, and is owed again."
        ctx.effects.append(text)
        reverse(ctx, violation, credit.cost, f"{ctx.case.number} does not come under {number}.")
        ctx.record(text)
    if not drawable_by_portion(violation):
        return
    if violation.billed_on and violation.owed > 0:
        ctx.effects.append(f"The bill of {day(violation.billed_on)} is void. The guarantee comes first.")
        withdraw_bill(ctx, violation, "the site's guarantee must be used first")
    if violation.on_roll:
        ctx.effects.append(
            f"{money(violation.on_roll)} stays on the tax roll, though the guarantee should have been used "
            "first. Reverse that entry on the Costs tab, and then take it from the guarantee."
        )


def _follow_with_land(ctx: ActContext, violation: Violation, former: Application | None) -> None:
    """Give the violation its new site's land, if it has no parcel or has only the former site's."""
    assert violation.application is not None
    case, site, new = violation.case, violation.case.site, violation.application.case.site
    address, parcels = site.address, {parcel.number for parcel in site.parcels.all()}
    if former and parcels <= numbers_ever_of(former.case.site) and not parcels & numbers_ever_of(new):
        address, parcels = ("" if address == former.case.site.address else address), set()
    if parcels:
        return
    address, numbers = land_within(new, address, [])
    site.address = address or new.place or site.address
    site.save(update_fields=["address"])
    site.set_parcels(numbers)
    case.title = f"Violation at {site.address}"[:200]
    case.save(update_fields=["title"])
    if former:
        on = f", on parcel {listed(numbers)}" if numbers else ""
        ctx.effects.append(f"The violation will be at {site.address}{on}.")


def _cite_its_party(ctx: ActContext, violation: Violation) -> None:
    person = answerer_for(violation)
    if not (person and person.address):
        raise Refused("That site's file has nobody with a mailing address.", "takes_party")
    cite(ctx, violation, person)


def _move(ctx: ActContext, violation: Violation, application: Application | None, takes_party: bool) -> None:
    """Move a violation to another site or to none, with its orders, its land and its costs."""
    former = violation.application
    _retract_what_falls(ctx, violation, application)
    tie(ctx, violation, application, "site")
    violation.practice = None
    violation.follows_site = same_person(violation.person, answerer_for(violation))
    violation.save()
    if application:
        _follow_with_land(ctx, violation, former)
        if takes_party:
            _cite_its_party(ctx, violation)
        elif application.instruments.exists() and not guaranteeing_applications(violation):
            ctx.effects.append(f"The site's guarantee does not answer for {violation.name}, who stays cited.")
    orders = ", ".join(map(str, violation.in_force.filter(kind__in=Order.RESTRAINING)))
    for site, change in ((former, "no longer applies"), (application, "now applies")):
        if site and orders:
            ctx.effects.append(f"{orders} {change} to {site.case.number}.")
            record_on_permits(ctx, site, f"{orders} {change} here.")
    _follow_with_costs(ctx, violation)
    for site in filter(None, (former, application)):
        _catch_up_with(ctx, site)
    if violation.orders.filter(addressed_to="").exists() or violation.works.exists():
        letters.change_of_site(violation, former).issue(ctx, "change_of_site", appealable=False)


def _catch_up_with(ctx: ActContext, site: Application) -> None:
    """Have a site's restraints and debts follow the violations that it now has."""
    with lock_related_case(ctx, site.case) as (_, application):
        renewals = list(application.renewals.filter(case__number__isnull=False))
    for renewal in renewals:
        _catch_up_with(ctx, renewal)


@act(
    "Say which permit or pond it is under",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("8(c)(7)"),
    form=TieForm,
    place="more",
    tab="orders",
    undo=corrected("tie_violation"),
    writes=Writes.INSTRUMENT,
)
def tie_violation(
    ctx: ActContext, violation: Violation, *, site: str, reason: str = "", takes_party: bool = False
) -> None:
    """A stop work order then restrains that permit and no other, and its guarantee is used before any bill.
    You are shown what changes before it is kept."""
    application, former = None if site == NO_SITE else site_numbered(site, "number"), violation.application
    if application and application == former:
        raise Refused(f"It is already under {application.case.number}.", "site")
    if former and not reason:
        raise Refused(f"Say why it is not under {former.case.number}.", "reason")
    if application is None:
        others = [candidate.application for candidate in candidates_of(violation)]
        violation.ruled_out.add(*others, *filter(None, [former]))
    text = f"The violation is under {application.case if application else 'no permit or pond'}."
    if application or former:
        was = f" It was under {former.case.number}." if former else ""
        is_another = _first_permit(application) != _first_permit(former)
        ctx.record(f"{text}{was}\n{reason}".strip(), to_another_permit=is_another)
        _move(ctx, violation, application, takes_party)
    else:
        ctx.record(f"{text}\n{reason}".strip(), audience=Audience.OFFICE)


def follow_site_after_striking(ctx: ActContext, violation: Violation) -> None:
    """Bring the present site in line with a struck entry that was made under another, and refuse one that
    would revive an order against the former permit or a draw on its guarantee."""
    moved = ctx.case.events.of("tie_violation").filter(data__to_another_permit=True).last()
    if moved is None:
        return
    issued_since = {event.data.get("letter") for event in ctx.case.events.filter(sequence__gt=moved.sequence)}
    against_permit = violation.in_force.filter(kind__in=Order.AGAINST_PERMIT)
    is_revived = any(order.letter_id not in issued_since for order in against_permit)
    if is_revived or _draws_from_elsewhere(violation).exists():
        raise Refused("That entry was made under another permit than the violation's, so it must stand.")
    if violation.application:
        _catch_up_with(ctx, violation.application)
