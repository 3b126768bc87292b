"""Letting a regional facility meet some of a site's standards."""

from collections.abc import Collection
from datetime import date
from decimal import Decimal

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.exceptions import Refused
from casework.ledger.models import Kind
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_parties
from casework.words import day, money
from ordinance.names import NAMES, section
from permits.applications.facts import TO_SUBMIT
from permits.applications.models import Application
from permits.decisions import prerequisites
from permits.decisions.models import Prerequisite
from permits.off_site.acts.charges import add_charge, check_acres, payment_sections
from permits.off_site.forms import SubmittalsForm, TreatmentForm
from permits.off_site.models import Facility, any_facility
from permits.plans.required_documents import ITEMS
from permits.plans.versions import check_latest_version
from standards.findings import figure
from standards.rules import RULES
from standards.village import DeterminationKind

DECIDERS = (Role.INSPECTOR, Role.ENGINEER)


def unmet_conditions(facility: Facility, acres: Decimal, today: date) -> list[str]:
    """Return, in words, each condition of 15-8-7(e)(2)a and b that the facility does not meet for these
    acres."""
    left = facility.acres_left
    conditions = {
        "no approved system plan covers it": not facility.system_plan,
        "it is not yet in place": not facility.is_in_place(today),
        f"it has room for only {figure(left, 'more acres')}": acres > left,
        "nobody is bound to maintain it": not facility.maintainer,
        "its easements are not recorded": not facility.easements,
    }
    return [words for words, unmet in conditions.items() if unmet]


@act(
    "Approve off-site treatment",
    on=Application,
    by=DECIDERS,
    cites=section("7(e)(2)"),
    form=TreatmentForm,
    when=lambda application: any_facility(),
    place="more",
    tab="plan",
    undo=struck("treatments determinations prerequisites case__ledger", then=check_latest_version),
    writes=Writes.LETTER,
)
def approve_off_site(
    ctx: ActContext,
    application: Application,
    *,
    facility: Facility,
    acres: Decimal,
    standards: Collection[str],
    fee: Decimal,
    basis: str,
    eased: bool = False,
) -> None:
    """The plan is checked again with these standards counted as met. The applicant gets a letter, and owes
    the fee."""
    check_acres(application, acres)
    # Two sites must not take the same room.
    facility = Facility.objects.select_for_update().get(pk=facility.pk)
    if eased and not ctx.by.is_engineer:
        raise Refused(f"Only the {NAMES.engineer} may ease a standard ({section('4(c)(3)')}).", "eased")
    acres_in_use = facility.acres_by_site.get(application.with_those_it_renews[-1].pk, Decimal(0))
    if not eased and (unmet := unmet_conditions(facility, acres - acres_in_use, ctx.today)):
        raise Refused(f"The Chapter does not allow it, because {'; '.join(unmet)}.", "facility")
    kind = DeterminationKind.EASED if eased else DeterminationKind.MET_OFF_SITE
    reason = f"{facility} serves {figure(acres, 'acres')} of the site."
    determinations = [
        application.determinations.create(kind=kind, rule=rule, reason=reason, by=ctx.by, on=ctx.today)
        for rule in (*standards, *(() if eased else ("off_site",)))
    ]
    application.treatments.create(facility=facility, acres=acres).determinations.set(determinations)
    check_latest_version(ctx, application)
    titles = [RULES[name].title for name in standards]
    ctx.record(f"Off-site treatment was approved. {reason}\n{'; '.join(titles)}. Fee: {money(fee)}.")
    prerequisites.meet(ctx, application, Prerequisite.Kind.FEE_IN_LIEU, ctx.today)
    what_next = "This is not a permit. Every other standard still applies on the site."
    if eased and not facility.is_in_place(ctx.today):
        what_next += f" No work may start until {facility} is operating."
        application.prerequisites.create(
            kind=Prerequisite.Kind.OTHER, text=f"{facility} must be operating ({section('4(c)(3)')})"
        )
    if fee:
        add_charge(ctx, application, Kind.FEE_IN_LIEU, fee, basis)

    def write() -> None:
        sections: dict[str, str | list[str]] = {
            "Standards that it covers": titles,
            "The fee": f"{money(fee)}. {basis}",
            **payment_sections(application),
            "What happens next": what_next,
        }
        title, facts = "Approval of off-site treatment", {"Decided": day(ctx.today)}
        write_notice(ctx, "off_site", title, reason, facts=facts, sections=sections)

    ctx.afterward(write)


@act(
    "Set alternative submittal requirements",
    on=Application,
    by=DECIDERS,
    cites=section("9(b)"),
    form=SubmittalsForm,
    place="more",
    tab="plan",
    undo=struck("waived_items alternative_submittals"),
)
def prescribe_submittals(
    ctx: ActContext, application: Application, *, instead: str, waived: Collection[str] = ()
) -> None:
    """This is for an applicant who seeks off-site treatment. Their task list changes at once, and they are
    told."""
    application.waived_items, application.alternative_submittals = list(waived), instead
    application.save(update_fields=["waived_items", "alternative_submittals"])
    excused = "; ".join(ITEMS[key].title for key in waived) or "none"
    text = (
        f"The Village set alternative submittal requirements.\nNot needed: {excused}.\nNeeded instead: "
        f"{instead}"
    )
    ctx.record(text)
    notify_parties(ctx.case, "What you must submit has changed", text, tells=TO_SUBMIT())
