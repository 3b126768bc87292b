"""Tell the case file what an appeal is, and show appeals on the case that they contest."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.http import HttpResponse
from django.urls import reverse

from appeals.deadlines.derivers import duties_after_deciding, pending_duties, unroll_the_court_day
from appeals.effects import set_aside_reversed_bills
from appeals.models import Appeal
from appeals.panels import (
    appeals_panel,
    has_proceedings,
    proceedings_panel,
    time_to_appeal_panel,
    to_carry_out_panel,
    variances_panel,
)
from appeals.state_machine import PENDING, STATE_MACHINE
from appeals.status import appeal_progress, appeal_status
from appeals.upgrades import restore_what_was_decided_on_appeal
from casework.accounts.access import SignedInRequest
from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.striking import letters_of
from casework.cases.hooks import EVERY_KIND, Hooks
from casework.cases.kinds import (
    CaseKind,
    NewCaseLink,
    Panel,
    Tab,
    subject_of,
    tab_of_panels,
)
from casework.cases.models import Case
from casework.cases.page.view import case_page
from casework.cases.state_machine import StateMachine, staying
from casework.cases.subjects import Subject
from casework.exceptions import Refused
from enforcement.kinds import COMPLAINT_KIND, VIOLATION_KIND
from permits.applications.kind import APPLICATION_KIND
from permits.applications.models import State
from permits.maintenance.kind import LISTING_KIND
from permits.screening.kind import DETERMINATION_KIND


def _public_parts(appeal: Appeal) -> dict[str, tuple[str, str]]:
    """Return what people typed that a published decision shows, as a label and the text for each part."""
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


def _page(request: SignedInRequest, case: Case) -> HttpResponse:
    case.judged_with = subject_of(case, Appeal).source  # which the page reads anyway
    return case_page(request, case, "appeals/case.html")


def _pending_from(sources: list[int], roles: set[Role]) -> Iterable[tuple[int, int]]:
    """Return pairs of case ids: one of these cases, and a pending filing that contests it."""
    return Appeal.objects.filter(source__in=sources, state__in=PENDING).values_list("source_id", "case_id")


def _openings(subject: Subject, roles: set[Role]) -> Iterator[NewCaseLink]:
    """Yield the links by which to contest a case, or to ask for a variance on it."""
    case, is_party = subject.case, Role.APPLICANT in roles
    if not (case.number and roles & {Role.APPLICANT, *COUNTER}):
        return
    url = reverse("start_appeal", query={"case": case.number})
    yield NewCaseLink("Appeal a decision" if is_party else "Enter a paper appeal", url)
    if case.kind == APPLICATION_KIND.name and case.state != State.WITHDRAWN:
        title = "Ask for a variance" if is_party else "Enter a paper variance request"
        yield NewCaseLink(title, f"{url}&variance=1")


def refuse_if_contested(ctx: ActContext, subject: Subject) -> None:
    """Refuse to strike an entry whose letter is contested."""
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
    status=appeal_status,
    progress=appeal_progress,
    search_terms=lambda appeal: [appeal.name, appeal.source.number or ""],
    public_terms=lambda appeal: (
        [appeal.source.number or ""]
        if appeal.outcome and appeal.kind != Appeal.Kind.REVIEW and appeal.source.kind != "complaint"
        else []
    ),
    page=_page,
    public_parts=_public_parts,
    label="Appeals, reviews and variances",
    noun=lambda case: case.appeal.noun,
    noun_reads="appeal",
    party=lambda case: case.appeal.party_noun.capitalize(),
    tabs=[
        Tab("appeal", "What is asked"),
        Tab(
            "hearing",
            "Hearing and vote",
            has_proceedings,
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
        Panel("Hearing and vote", "appeals/proceedings.html", proceedings_panel, tab="hearing"),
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
    # First, since another upgrade may void the bill for a lesser reason.
    VIOLATION_KIND.hooks.upgrades.insert(0, set_aside_reversed_bills)
    for kind in kinds:
        kind.state_machine = StateMachine(
            {**kind.state_machine.table, **staying([state for state, _ in kind.states], "answer_appeal")}
        )
        if "disputes" not in {tab.slug for tab in kind.tabs}:  # a site's appeals share its violations' tab
            kind.tabs.append(tab_of_panels("disputes", "Reviews and appeals"))
        kind.openings.append(_openings)
        kind.panels.insert(0, Panel("Decision to carry out", "appeals/to_carry_out.html", to_carry_out_panel))
        kind.panels.append(
            Panel("Appeals, reviews and variances", "appeals/on_source.html", appeals_panel, tab="disputes")
        )
    APPLICATION_KIND.panels.append(
        Panel("Time to appeal", "appeals/time_to_appeal.html", time_to_appeal_panel)
    )
    APPLICATION_KIND.panels.insert(
        1,
        Panel(
            "Variances and conditions set on review or appeal",
            "appeals/variances.html",
            variances_panel,
            tab="plan",
        ),
    )
    APPLICATION_KIND.hooks.upgrades.append(restore_what_was_decided_on_appeal)
    EVERY_KIND.after_striking.append(refuse_if_contested)
