"""Confirming or correcting the record of the figure that a variance allows."""

from decimal import Decimal

from django.utils.text import capfirst

from appeals.effects import apply_figure
from appeals.forms.decisions import ANOTHER, AS_RECORDED, FigureForm
from appeals.models import SECRETARY, Appeal, Procedure
from appeals.notifications import note_on_source, write_to_both_sides
from appeals.queries import figure_on_record
from appeals.variances import figure_allowed, finding_among, units_of, warn_if_not_covered
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Event
from casework.exceptions import Refused
from casework.letters.models import Letter
from casework.words import day
from ordinance.names import NAMES, section
from permits.applications.models import Application, State
from permits.applications.state_machine import GRANTED
from permits.decisions.overruling import DECISION_LETTERS
from permits.maintenance.renewal import filed_renewals
from permits.plans.versions import check_latest_version
from standards.findings import listed


def _applications_under(appeal: Appeal) -> list[Application]:
    """Return the application for which the variance was granted, and its filed renewals."""
    application = Application.objects.get(case=appeal.source_id)
    return [application, *filed_renewals(application)]


def _figure_given(
    appeal: Appeal, answer: str, limit: Decimal | None, unit: str
) -> tuple[Decimal | None, str]:
    """Return the limit and the unit that the secretary's answers come to."""
    if answer == ANOTHER and limit is None:
        raise Refused("Enter the figure that the Commission set.", "limit")
    if answer != ANOTHER and limit is not None:
        raise Refused('Empty this box, or choose "The figure that I enter below".', "limit")
    return (appeal.limit, appeal.unit) if answer == AS_RECORDED else figure_allowed(appeal, limit, unit)


def _is_at_odds(application: Application, appeal: Appeal) -> bool:
    """Say whether an approval stands though the plan now falls short, or a disapproval though it does not."""
    finding = finding_among(application.plan.findings, appeal) if application.plan else None
    if finding is None:
        return False
    if application.state == State.DISAPPROVED:
        return not finding.status.needs_attention
    is_live = application.permit.is_open if application.permit else application.state in GRANTED
    return is_live and finding.status.needs_attention


def _send_correction(ctx: ActContext, appeal: Appeal, was: str, reason: str) -> None:
    """Write to both sides that the figure is corrected. A decision that may have rested on the wrong one goes
    back to the Building Inspector."""
    follows = "The plan was checked again. A permit that is still open is amended to match."
    applications = _applications_under(appeal)
    if at_odds := [str(decided.case.number) for decided in applications if _is_at_odds(decided, appeal)]:
        by_hand = (
            f"The decision on {listed(at_odds)} stands, but may have rested on the wrong figure. The "
            f"{NAMES.inspector} will look at it again."
        )
        ctx.effects.append(by_hand)
        follows += f" {by_hand}"
        appeal.to_carry_out = True
        appeal.save(update_fields=["to_carry_out"])
    write_to_both_sides(
        ctx,
        appeal,
        "appeal_decision",
        f"Correction of the {NAMES.commission}'s decision",
        f"The record of the variance granted on {day(appeal.decided_on or ctx.today)} is corrected. "
        f"{appeal.extent}",
        facts={"Figure that was on record": capfirst(was)},
        sections={
            "Reason": reason,
            "What is allowed": appeal.allowed,
            "What follows": f"{follows} The rest of the decision stands, with any conditions.",
            "If you disagree": f"Tell the {NAMES.clerk} at once. The time to ask the circuit court for "
            f"review is only {Procedure.current().days_to_court} days (Wis. Stat. 68.13).",
        },
        appealable=False,
        must_inform=True,
        signed_as=f"For the {NAMES.commission}",
    )


def _check_with_the_earlier_figure(ctx: ActContext, appeal: Appeal) -> None:
    """Check the plans again once the entry is struck, unless a later letter was written from its figure."""
    assert ctx.struck is not None
    cases = [application.case for application in _applications_under(appeal)]
    since = Event.objects.filter(case__in=cases, pk__gt=ctx.struck.events.latest("id").pk)
    issued = [event.data["letter"] for event in since if "letter" in event.data]
    if later := Letter.objects.filter(pk__in=issued, kind__in=DECISION_LETTERS, voided_on=None).first():
        raise Refused(f'"{later}" of {day(later.dated)} rests on it. Correct the figure again instead.')
    for case in cases:
        with lock_related_case(ctx, case) as (site_ctx, application):
            check_latest_version(site_ctx, application)


@act(
    "Confirm or correct the figure",
    on=Appeal,
    by=SECRETARY,
    cites=section("14(b)"),
    form=FigureForm,
    when=lambda appeal: appeal.determination_id and units_of(appeal),
    place=lambda appeal: "next" if appeal.is_figure_in_doubt else "more",
    undo=struck(
        "limit unit determination to_carry_out",
        then=_check_with_the_earlier_figure,
        corrected_by="check_figure",
    ),
    writes=Writes.INSTRUMENT,
)
def check_figure(
    ctx: ActContext, appeal: Appeal, *, answer: str, reason: str, limit: Decimal | None = None, unit: str = ""
) -> None:
    """This only makes the record say what the Commission decided. To allow something else takes a new
    request and a hearing. The plan and its renewals are checked again, and a permit that is still open is
    amended. If the figure changes, both sides get a letter."""
    was, figure = figure_on_record(appeal), _figure_given(appeal, answer, limit, unit)
    corrected = figure != (appeal.limit, appeal.unit)
    if not (corrected or appeal.is_figure_in_doubt):
        raise Refused(f"That is already the figure on record: {was}.", "answer")
    variance = appeal.determination
    assert variance is not None
    appeal.limit, appeal.unit = variance.limit, variance.unit = figure
    variance.in_doubt = False
    variance.save()
    appeal.save()
    done = f'corrected from "{was}" to "{figure_on_record(appeal)}"' if corrected else f"confirmed: {was}"
    text = f"The record of the variance's figure was {done}."
    ctx.record(f"{text}\n{reason}", corrected=corrected)
    apply_figure(ctx, appeal)
    warn_if_not_covered(ctx, appeal)
    if corrected:
        _send_correction(ctx, appeal, was, reason)
    else:
        note_on_source(ctx, appeal, f"{ctx.case.number}: {text}")
