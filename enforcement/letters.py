"""The wording of every notice, order and bill in a violation. The acts decide when each is issued.

The stop work poster is `templates/enforcement/letters/stop_work_poster.html`. The right of appeal and the
signature, which close a letter, are in `templates/casework/letters/base.html`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import Any

from casework.acts.context import ActContext
from casework.letters.issuing import write_notice
from casework.letters.models import Letter
from casework.payments.queries import how_to_pay
from casework.words import day, money
from enforcement.models import Order, TaxRollItem, Violation
from ordinance.edition import Edition
from ordinance.names import NAMES, section
from ordinance.phrases import fill, phrase
from permits.applications.models import Application


@dataclass(frozen=True, kw_only=True)
class LetterText:
    """What one letter says."""

    title: str
    lead: str  # its opening paragraph, which is also the e-mail that announces it
    facts: Mapping[str, object] = field(default_factory=dict)
    sections: Mapping[str, str | Sequence[str]]  # by heading. A list is numbered, and an empty one left out

    def issue(self, ctx: ActContext, kind: str, **options: Any) -> Letter:
        """Put the letter on the case's record and send it, with any of `write_notice`'s options."""
        return write_notice(
            ctx, kind, self.title, self.lead, facts=self.facts, sections=self.sections, **options
        )


# Notices and orders, which are served. Each takes its title from `Order.Kind`.

FURTHER_ACTION = (
    "The Village may stop the work, suspend or revoke any permit, and ask a court for an injunction and "
    "for a forfeiture of {forfeiture} for each day. It may also do the work itself, and "
    "take the cost from any financial guarantee, bill you, or place it on the tax roll as a special charge "
    f"({section('13')})."
)
UNTIL_RETRACTED = (
    f"It stays in force until the Village, the {NAMES.commission} or a court retracts it. An appeal does not "
    f"put it on hold ({section('13(h)')})."
)
GROUNDS = {
    "condition": f"A condition of the permit was violated ({section('8(d)(1)')})",
    "chapter": f"A provision of the Chapter was violated ({section('13(g)')})",
    "plan": f"The approved plan was not followed ({section('13(g)')})",
    "misrepresentation": "A material fact was misrepresented in the application or plan "
    f"({section('13(g)')})",
}


def further_action(violation: Violation, edition: Edition) -> str:
    """Return the usual warning of what the Village may do, under the Chapter or under another authority."""
    if not violation.authority:
        return fill(FURTHER_ACTION, edition)
    return f"The Village may take the steps that {violation.authority} allows."


def notice_of_violation(
    violation: Violation, remedy: str, schedule: str, comply_by: date, warning: str
) -> LetterText:
    return LetterText(
        title=Order.Kind.NOTICE.label,
        lead=f"This site is in violation of {violation.rests_on}. You must correct it by {day(comply_by)}.",
        sections={
            "What you must do": remedy,
            "By when": f"{schedule}\n\nAll of it by {day(comply_by)}.".strip(),
            "What may happen if you do not": warning,
        },
    )


def directive_to_repair(damage: str, comply_by: date, edition: Edition) -> LetterText:
    return LetterText(
        title=Order.Kind.DIRECTIVE.label,
        lead=(
            f"You are directed to repair this damage at your own expense by {day(comply_by)} "
            f"({section('8(d)(9)')}, (16))."
        ),
        sections={
            "The damage and its repair": damage,
            "What may happen if you do not": fill(FURTHER_ACTION, edition),
        },
    )


def stop_work_order(kind: Order.Kind, activity: str, edition: Edition) -> LetterText:
    """Word a stop work order, or a cease and desist order, which differs only in when its days start."""
    start = "posted or mailed, whichever is later" if kind == Order.Kind.STOP_WORK else "served"
    return LetterText(
        title=kind.label,
        lead=(
            "You are ordered to cease this activity, or bring it into compliance with Chapter "
            f"{NAMES.chapter}, within {phrase('to_cease:exact', edition)}. They run from the day this order "
            f"is {start}. They are not permission to keep working."
        ),
        sections={
            "The activity": activity,
            f"The {edition.to_cease}": f"Each day of violation is a separate offense ({section('13(j)')}).",
            "How long this order lasts": UNTIL_RETRACTED,
            "What may happen if you do not comply": fill(FURTHER_ACTION, edition),
        },
    )


def suspension_or_revocation(
    kind: Order.Kind, grounds: Collection[str], reasons: str, noticed_on: date
) -> LetterText:
    """Word an order against the permit. `grounds` are keys of `GROUNDS`."""
    done = "suspended" if kind == Order.Kind.SUSPENSION else "revoked"
    return LetterText(
        title=kind.label,
        lead=(
            f"Your storm water permit is {done} from today. No work may go on, except the corrective actions "
            "that the Village has ordered."
        ),
        sections={
            "Grounds": [f"{GROUNDS[ground]}." for ground in grounds],
            "Reasons": f"{reasons}\n\nA notice of violation was served on {day(noticed_on)}.",
            "How long this lasts": f"{UNTIL_RETRACTED} The permit's own term keeps running.",
        },
    )


def with_particulars(text: LetterText, violation: Violation, issued_on: date, today: date) -> LetterText:
    """Add what every notice and order starts with: the site's case, any day on paper, and the violation."""
    facts = {}
    if site := violation.application:
        facts["Site's file" if site.is_listed else "Permit case"] = site.case.number
    if issued_on != today:
        facts["First issued on paper"] = f"{day(issued_on)}. This copy was made on {day(today)}."
    return replace(text, facts=facts, sections={"The violation": violation.nature, **text.sections})


# What follows a notice or an order.


def change_of_site(violation: Violation, former: Application | None) -> LetterText:
    """Word the letter that corrects which permit or pond the earlier ones were about."""
    site = violation.application
    lead = "The Village has corrected its record. This violation is under "
    lead += f"case {site.case}." if site else "no permit or maintenance agreement."
    return LetterText(
        title="Correction of the site's case",
        lead=f"{lead} It is not under {former.case.number}." if former else lead,
        sections={
            "Still in force, with the same days": [str(order) for order in violation.in_force if order.binds]
        },
    )


def retraction(violation: Violation, order: Order, lead: str, reasons: str) -> LetterText:
    """Word the letter for an order that has just been retracted. `lead` is what the record says of it."""
    permit = violation.its_permit
    reinstated = order.kind in Order.AGAINST_PERMIT and permit and not permit.restraint
    return LetterText(
        title="Reinstatement of the permit" if reinstated else "Retraction",
        lead=lead,
        sections={
            "Reasons": reasons,
            "Still in force": [str(other) for other in violation.in_force.filter(kind__in=Order.RESTRAINING)],
        },
    )


def finding_of_compliance(violation: Violation, inspected_on: date) -> LetterText:
    what_next = (
        "Any stop work order, suspension or revocation stands until the Village retracts it in writing. "
        "Costs already incurred are still owed."
    )
    if violation.authority:  # under which there are no such orders
        what_next = "Costs already incurred are still owed."
    return LetterText(
        title="Finding that a violation is corrected",
        lead=f"The Village inspected on {day(inspected_on)} and found the violation corrected.",
        sections={"What happens next": what_next},
    )


def referral_to_attorney(violation: Violation, request: str, today: date) -> LetterText:
    least, most = violation.forfeiture_range
    lead = (
        f"This violation of Chapter {NAMES.chapter} is referred to you for legal proceedings "
        f"({section('13(i)')})."
    )
    facts = {
        "Responsible party": f"{violation.name}\n{violation.addressee.address}",
        "Days": (
            f"{violation.days:,}, from {day(violation.began_on)} through "
            f"{day(violation.ended_on or today)}{'' if violation.ended_on else ', and continuing'}"
        ),
        "Forfeiture": f"An estimate: {money(least)} to {money(most)}, with the costs of prosecution",
        "Unpaid costs": money(violation.owed),
    }
    if len(offenses := violation.offenses) > 1:
        facts["Forfeiture"] += "".join(f"\n{run}" for run in offenses)
    if violation.authority:
        lead = f"This violation of {violation.authority} is referred to you for legal proceedings."
        del facts["Forfeiture"]
    return LetterText(
        title=f"Referral to the {NAMES.attorney}",
        lead=lead,
        facts=facts,
        sections={
            "The violation": violation.nature,
            "Notices and orders": [f"{order}: {order.status_in_words}." for order in violation.orders.all()],
            "What is asked": request,
        },
    )


# The Village's work, and its costs.


def notice_of_work(violation: Violation, emergency: bool, on: date, description: str) -> LetterText:
    what_next = (
        f"The requirements of Chapter {NAMES.chapter} were not met. You owe the cost, with any interest and "
        "legal costs. The Village will take it from any financial guarantee and bill you for the rest, which "
        "may go on the tax roll if it is not paid."
    )
    if violation.authority:
        what_next = (
            f"The Village did this under {violation.authority}, and will bill you for the cost as that "
            "allows."
        )
    return LetterText(
        title="Notice of work by the Village",
        lead=f"The Village {'took emergency action' if emergency else 'did work'} on the site on {day(on)}.",
        sections={"What was done": description, "What happens next": what_next},
    )


def accounting(violation: Violation) -> list[str]:
    """Return a line for each entry in the violation's costs."""
    return [
        f"{day(cost.on)}. {cost.label}: {cost.particulars}. {money(cost.amount)}"
        for cost in violation.costs.all()
    ]


def bill(violation: Violation, due_on: date, replaces: Letter | None) -> LetterText:
    lead = f"You owe the Village {money(violation.owed)} for its work on the site. Pay it by {day(due_on)}."
    if_unpaid = (
        f"The {NAMES.board} may place it on the tax roll as a special charge or assessment against the "
        "land (Wis. Stat. 66.0627, 66.0703)."
    )
    if violation.authority:
        lead += f" This bill rests on {violation.authority}."
        if_unpaid = (
            f"The Village may collect it as {violation.authority} and state law allow, which may include a "
            "special charge on the tax roll (Wis. Stat. 66.0627)."
        )
    if replaces:
        lead += f" This is the whole balance. It replaces the bill of {day(replaces.dated)}."
    return LetterText(
        title="Bill for the Village's costs",
        lead=lead,
        sections={
            "The accounting": accounting(violation),
            "How to pay": how_to_pay(violation.case),
            "If you do not pay": if_unpaid,
        },
    )


def notice_of_tax_roll(
    violation: Violation, items: Sequence[TaxRollItem], *, on: date, resolution: str, kind: str, year: int
) -> LetterText:
    total = sum((item.amount for item in items), Decimal(0))
    return LetterText(
        title="Notice of a charge on the tax roll",
        lead=f"On {day(on)} the {NAMES.board} placed {money(total)} on the {year} tax roll.",
        facts={"Imposed as": TaxRollItem.Kind(kind).label, "Board's action": resolution},
        sections={
            "What it is for": (
                f"The Village's work on the site, which it billed on {day(violation.billed_on or on)} and "
                "which has not been paid."
            ),
            "Each parcel's share": [f"{item.parcel}: {money(item.amount)}" for item in items],
            "What happens next": (
                f"It is added to each parcel's {year} property tax bill, and collected with the taxes. Ask "
                f"the {NAMES.clerk} if you have a question or want to pay it sooner."
            ),
        },
    )
