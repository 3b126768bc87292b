"""Tell the case file what an appeal is, and show appeals on the case that they contest."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.urls import reverse

from appeals.deadlines.clocks import DECIDE, HEAR, extendable
from appeals.deadlines.derivers import duties_after_deciding, pending_duties, unroll_the_court_day
from appeals.filing_days import last_day_to_file
from appeals.models import Appeal, Procedure
from appeals.state_machine import PENDING, STATE_MACHINE
from appeals.upgrades import restore_what_was_decided_on_appeal
from appeals.variances import variances_left_behind, variances_of
from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.striking import letters_of
from casework.cases.hooks import EVERY_KIND, Hooks
from casework.cases.kinds import CaseKind, CaseStatus, Opening, Panel, Restated, Tab, tab_of_panels
from casework.cases.models import LAST_IN_QUEUE
from casework.cases.page.view import case_page
from casework.cases.state_machine import StateMachine, staying
from casework.cases.subjects import Subject
from casework.localtime import today
from casework.pages import Refused
from casework.words import day
from enforcement.kinds import COMPLAINT_KIND, VIOLATION_KIND
from permits.applications.kind import APPLICATION_KIND
from permits.applications.models import KIND as APPLICATION
from permits.applications.models import Application, State
from permits.maintenance.kind import LISTING_KIND
from permits.maintenance.renewal import conditions_set_on_appeal
from permits.screening.kind import DETERMINATION_KIND


def _status(appeal: Appeal) -> CaseStatus:
    if appeal.state not in PENDING:
        status = appeal.outcome and appeal.get_outcome_display()
        result = f"{appeal.contests}: {status.lower()}." if status else "The decision stands as it was."
        return CaseStatus(status=status, next_step=result, yields=True)
    found = CaseStatus(urgency=LAST_IN_QUEUE, yields=True)
    if appeal.late and appeal.last_day:
        found = found._replace(office_alert=f"It was filed after the last day, {day(appeal.last_day)}.")
    if hearing := appeal.hearing:
        meeting, where = hearing.meeting, f"on {hearing.meeting}, at {hearing.meeting.place}"
        is_due = meeting.day <= today()
        found = found._replace(
            status=f"Hearing on {day(meeting.day)}",
            party_step=f"Come to the hearing {where}.",
            party_due_on=meeting.day,
            restates=Restated(
                HEAR.name, f"Hold the hearing {where}", meeting.day, act=None if is_due else ""
            ),
        )
    elif appeal.state == Appeal.State.HEARD:
        found = found._replace(
            restates=Restated(DECIDE.name, "Vote, and then decide in writing", act="record_vote")
        )
    elif appeal.state == Appeal.State.FILED:
        found = found._replace(
            restates=Restated(HEAR.name, "Hold the hearing, once it is set", act="set_hearing")
        )
    if appeal.offered_until and appeal.is_more_time_wanted and (duty := extendable(appeal.case)):
        asked = (
            f"The Village asks to have until {day(appeal.offered_until)} to {duty.title.lower()}. You do not "
            f"have to agree. If you do nothing, its last day stays {day(duty.due_on)}."
        )
        answer_by = duty.due_on if duty.due_on >= today() else None
        found = found._replace(
            party_step=f"{found.party_step} {asked}".strip(), party_due_on=found.party_due_on or answer_by
        )
    return found


def _proceedings(appeal: Appeal, roles: set[Role]) -> dict[str, Any] | None:
    hearings = appeal.hearings.select_related("meeting").prefetch_related("present", "recused")
    staff = bool(roles) and Role.APPLICANT not in roles
    if appeal.kind == Appeal.Kind.REVIEW or not (hearings or staff):
        return None
    motions = appeal.motions.filter(struck=False).select_related("meeting")
    return {"hearings": hearings, "motions": motions, "staff": staff}


def _public_parts(appeal: Appeal) -> dict[str, tuple[str, str]]:
    listed = {
        "Finding": appeal.findings_in_words,
        "Condition": appeal.conditions,
        "Motion": [motion.text for motion in appeal.motions.filter(struck=False)],
    }
    return {
        "title": ("Title", appeal.case.title),
        "address": ("Site address", appeal.case.site.address),
        "contests": ("What it concerned", appeal.contests),
        "allowed": ("What is allowed", appeal.allowed),
        "figures": ("The figures that were heard", appeal.figures_heard),
        "reasons": ("Reasons", appeal.reasons),
        **{
            f"{label.lower()}_{number}": (f"{label} {number}", text)
            for label, texts in listed.items()
            for number, text in enumerate(texts, 1)
        },
    }


def _pending_from(sources: list[int], roles: set[Role]) -> Iterable[tuple[int, int]]:
    return Appeal.objects.filter(source__in=sources, state__in=PENDING).values_list("source_id", "case_id")


def _on_source(subject: Subject, roles: set[Role]) -> dict[str, Any] | None:
    appeals = subject.case.appeals.select_related("case")
    return {"appeals": appeals, "pending": PENDING} if appeals else None


def _openings(subject: Subject, roles: set[Role]) -> Iterator[Opening]:
    case, is_party = subject.case, Role.APPLICANT in roles
    if not (case.number and roles & {Role.APPLICANT, *COUNTER}):
        return
    url = reverse("start_appeal", query={"case": case.number})
    yield Opening("Appeal a decision" if is_party else "Enter a paper appeal", url)
    if case.kind == APPLICATION and case.state != State.WITHDRAWN:
        title = "Ask for a variance" if is_party else "Enter a paper variance request"
        yield Opening(title, f"{url}&variance=1")


def _to_carry_out(subject: Subject, roles: set[Role]) -> dict[str, Any] | None:
    appeals = list(subject.case.appeals.filter(to_carry_out=True).prefetch_related("case"))
    return {"appeals": appeals} if appeals else None


def _variances(application: Application, roles: set[Role]) -> dict[str, Any] | None:
    shown = {
        "variances": list(variances_of(application)),
        "conditions": conditions_set_on_appeal(application),
        "elsewhere": list(variances_left_behind(application)),
    }
    return shown if any(shown.values()) else None


def _time_to_appeal(application: Application, roles: set[Role]) -> dict[str, Any] | None:
    if application.state != State.DISAPPROVED:
        return None
    days, decided_on = Procedure.current().days_to_appeal, application.decisions.latest("id").decided_on
    if application.case.appeals.filter(filed_on__gte=decided_on).exclude(kind=Appeal.Kind.VARIANCE).exists():
        return None
    return {"days": days, "decided_on": decided_on, "last_day": last_day_to_file(decided_on, days)}


def refuse_if_contested(ctx: ActContext, subject: Subject) -> None:
    letters = letters_of(ctx.struck).filter(case=ctx.case) if ctx.struck else []
    contesting = Appeal.objects.filter(letter__in=letters).exclude(
        state__in=[Appeal.State.STRUCK, Appeal.State.WITHDRAWN]
    )
    if appeal := contesting.select_related("case").first():
        raise Refused(
            f"{appeal.case.number} contests it, so it stays on the record. Retract or reverse it instead."
        )


APPEAL_KIND = CaseKind[Appeal](
    name="appeal",
    lock_order=6,
    state_machine=STATE_MACHINE,
    subjects=Appeal.objects.all,
    status=_status,
    search_terms=lambda appeal: [appeal.name, appeal.source.number],
    public_terms=lambda appeal: (
        [appeal.source.number]
        if appeal.outcome and appeal.kind != Appeal.Kind.REVIEW and appeal.source.kind != "complaint"
        else []
    ),
    page=lambda request, case: case_page(request, case, "appeals/case.html"),
    public_parts=_public_parts,
    label="Appeals",
    party="Appellant",
    tabs=[
        Tab("appeal", "What is asked"),
        Tab(
            "hearing",
            "Hearing and vote",
            lambda appeal, roles: _proceedings(appeal, roles) is not None,
        ),
    ],
    facts=lambda appeal: {
        "Filed by": appeal.name,
        "About": f"{appeal.source.number}: {appeal.contests}",
        "Filed": appeal.filed_on,
    },
    states=Appeal.State.choices,
    panels=[
        Panel("Decision", "appeals/decision.html", lambda appeal, roles: {} if appeal.outcome else None),
        Panel(
            "What is asked",
            "appeals/appeal.html",
            lambda appeal, roles: {"office": bool(roles) and Role.APPLICANT not in roles},
            tab="appeal",
        ),
        Panel("Hearing and vote", "appeals/proceedings.html", _proceedings, tab="hearing"),
    ],
    act_order=[
        "record_delivery",
        "pass_on_notices",
        "add_note",
        "assign",
        "set_hearing",
        "serve_hearing_notice",
        "offer_extension",
        "agree_to_extension",
        "record_hearing",
        "record_vote",
        "correct_meeting_record",
        "decide_review",
        "issue_decision",
        "record_receipt",
        "record_carried_out",
        "withdraw_appeal",
        "add_exhibit",
        "link_decision",
        "check_figure",
    ],
    hooks=Hooks(deadlines=[pending_duties, duties_after_deciding], upgrades=[unroll_the_court_day]),
    grown_from=_pending_from,
)


def extend_lower_kinds() -> None:
    """Let every other kind of case be appealed, and show its appeals on its page."""
    kinds: list[CaseKind[Any]] = [
        APPLICATION_KIND,
        LISTING_KIND,
        DETERMINATION_KIND,
        COMPLAINT_KIND,
        VIOLATION_KIND,
    ]
    for kind in kinds:
        kind.state_machine = StateMachine(
            {**kind.state_machine.table, **staying([state for state, _ in kind.states], "answer_appeal")}
        )
        if "disputes" not in {tab.slug for tab in kind.tabs}:  # a site's appeals share its violations' tab
            kind.tabs.append(tab_of_panels("disputes", "Appeals"))
        kind.openings.append(_openings)
        kind.panels.insert(0, Panel("Decision to carry out", "appeals/to_carry_out.html", _to_carry_out))
        kind.panels.append(Panel("Appeals", "appeals/on_source.html", _on_source, tab="disputes"))
    APPLICATION_KIND.panels.append(Panel("Time to appeal", "appeals/time_to_appeal.html", _time_to_appeal))
    APPLICATION_KIND.panels.insert(
        1, Panel("Variances and conditions set on appeal", "appeals/variances.html", _variances, tab="plan")
    )
    APPLICATION_KIND.hooks.upgrades.append(restore_what_was_decided_on_appeal)
    EVERY_KIND.after_striking.append(refuse_if_contested)
