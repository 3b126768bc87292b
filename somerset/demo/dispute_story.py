"""A sample violation and a sample appeal, played through the real acts."""

from contextlib import AbstractContextManager
from decimal import Decimal
from typing import Any, Self
from uuid import uuid4

from appeals.acts import decisions, hearings, motions, scheduling
from appeals.acts.filing import create_appeal
from appeals.contested import decisions_on, standards_on
from appeals.meetings import record_papers
from appeals.models import Appeal, Member, Outcome, Procedure
from casework.cases.acts.office import record_delivery
from casework.cases.kinds import subject_of
from casework.cases.models import Case
from casework.deadlines.calendar import DAY
from casework.localtime import as_of, now, today
from enforcement.acts import costs, orders
from enforcement.acts.complaints import make_complaint
from enforcement.acts.service import record_service
from enforcement.acts.violations import create_violation
from enforcement.models import Complaint, Order
from ordinance.names import NAMES
from somerset.demo.story import People, sample_file

ADDRESS = f"1 Sample Street\n{NAMES.last_address_line}"


def complain(location: str, problem: str, **details: Any) -> Complaint:
    return make_complaint(once=uuid4(), location=location, problem=problem, seen_on=today(), **details)


def seat_commission() -> list[Member]:
    """Return the seven sample members of the Plan Commission, making any who are missing."""
    return [Member.objects.get_or_create(name=f"Sample Member {letter}")[0] for letter in "ABCDEFG"]


def post_letters(people: People, *cases: Case) -> None:
    for case in cases:
        if letters := [str(letter.pk) for letter in case.letters.uninformed()]:
            record_delivery(subject_of(case), people["clerk"], letters=letters, how="mailed", on=today())


class ViolationStory:
    """Opens a violation, and plays its acts with sample answers."""

    def __init__(self, people: People, nature: str, **details: Any) -> None:
        self.people, self.inspector = people, people["inspector"]
        self.violation = create_violation(self.inspector, nature=nature, **{"began_on": today()} | details)

    def serve(self, order: Order) -> Order:
        days: dict[str, Any] = dict.fromkeys(
            ("posted_on", "attorney_copied_on") if order.kind == Order.Kind.STOP_WORK else (), today()
        )
        record_service(
            self.violation,
            self.inspector,
            order=order,
            served_how="certified",
            tracking="SAMPLE 9407 1000",
            served_on=today(),
            **days,
        )
        return order

    def notice(self, remedy: str = "Install silt fence, and stabilize the bare soil.") -> Order:
        return self.serve(
            orders.issue_notice(self.violation, self.inspector, remedy=remedy, comply_by=today() + 7 * DAY)
        )

    def stop(self, kind: str = "stop_work") -> Order:
        order: Order = orders.stop_work(
            self.violation,
            self.inspector,
            kind=kind,
            activity="All grading must stop until the site has a permit and erosion controls.",
        )
        return order

    def revoke(self) -> Order:
        reasons = "The pond was not built, though notice was given."
        order = orders.revoke_permit(self.violation, self.inspector, grounds=["plan"], reasons=reasons)
        return self.serve(order)

    def village_work(self, amount: str = "2400") -> Self:
        costs.record_work(
            self.violation,
            self.inspector,
            why="emergency",
            on=today(),
            description="Public Works cleared the storm sewer and set silt fence.",
        )
        costs.add_cost(
            self.violation,
            self.inspector,
            kind="labor",
            description="Crew and loader",
            amount=Decimal(amount),
            on=today(),
        )
        post_letters(self.people, self.violation.case)
        return self


class AppealStory:
    """Files an appeal, a request for review or a variance request, and plays its acts with sample answers."""

    def __init__(
        self, people: People, source: Case, kind: str = "appeal", by: str = "applicant", **details: Any
    ) -> None:
        """Contest the latest decision, or ask a variance from the first standard that is not met."""
        self.people, self.secretary, user = people, people["commission"], people[by]
        options = standards_on(source) if kind == Appeal.Kind.VARIANCE else decisions_on(source, user)
        usual: dict[str, Any] = {
            "contested": next(iter(options.values()), None),
            "learned_on": None if kind == Appeal.Kind.VARIANCE else today(),
            "name": user.name,
            "address": ADDRESS,
            "email": user.email,
            "phone": "715-555-0100",
            "grounds": "Bedrock lies two feet down, and the Village did not take that into account.",
            "relief": "Allow the design as it was filed.",
        }
        self.appeal = create_appeal(user, source=source, kind=kind, **usual | details)
        self.members = [str(member.pk) for member in seat_commission()]

    def set_hearing(self, days_ahead: int = 12) -> Self:
        procedure = Procedure.current()
        scheduling.set_hearing(
            self.appeal, self.secretary, on=today() + days_ahead * DAY, at=procedure.at, place=procedure.place
        )
        scheduling.serve_hearing_notice(self.appeal, self.people["clerk"], how="mailed", on=today())
        record_papers(
            self.appeal.hearings.latest("id").meeting,
            self.people["clerk"],
            how="posted",
            at=now(),
            newspaper_told_on=today(),
            agenda=sample_file("agenda"),
        )
        post_letters(self.people, self.appeal.source)
        return self

    def _in_session(self) -> AbstractContextManager[None]:
        """Move the time to the start of today's meeting, so that a story need not wait for the evening."""
        hearing = self.appeal.hearings.last()
        if hearing and hearing.meeting.day == today():
            return as_of(max(hearing.meeting.starts_at, now()))
        return as_of(now())

    def hear(self, **details: Any) -> Self:
        details.setdefault("present", self.members)
        with self._in_session():
            hearings.record_hearing(
                self.appeal,
                self.secretary,
                summary=f"The appellant and the {NAMES.inspector} testified.",
                **details,
            )
        return self

    def vote(self, outcome: str, votes: str = "aye aye aye aye aye no no") -> Self:
        with self._in_session():
            motions.record_vote(
                self.appeal,
                self.secretary,
                meeting=self.appeal.hearings.latest("id").meeting,
                outcome=outcome,
                text=f"{motions.motions_for(self.appeal)[Outcome(outcome)]}, on the evidence heard.",
                moved_by=self.members[0],
                seconded_by=self.members[1],
                votes=dict(zip(self.members, votes.split(), strict=True)),
            )
        return self

    def decide(self, **details: Any) -> Self:
        details.setdefault(
            "findings",
            dict.fromkeys(decisions.VARIANCE_FINDINGS, "The soil borings and the testimony show this."),
        )
        decisions.issue_decision(
            self.appeal,
            self.secretary,
            reasons="The evidence at the hearing supports this result.",
            **details,
        )
        post_letters(self.people, self.appeal.case, self.appeal.source)
        decisions.record_receipt(self.appeal, self.people["clerk"], on=today())
        return self
