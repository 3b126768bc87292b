"""The model's acts, played through the product's own."""

from decimal import Decimal

from django.core.files.base import ContentFile

from appeals.acts.decisions import decide_review, record_receipt
from appeals.contested import decisions_on
from casework.village.models import Village
from enforcement.acts import orders
from enforcement.acts.service import record_service
from permits.applications.acts.drafts import open_application
from permits.applications.acts.paper import receive_on_paper, record_arrival, record_paper_withdrawal
from permits.applications.models import Application
from permits.construction.acts.extensions import decide_extension, request_extension
from permits.decisions.acts.decisions import approve, disapprove, issue_permit, meet_prerequisite
from permits.decisions.acts.paper import record_paper_decision
from permits.inspections.acts.sign_off import submit_as_built
from permits.plans.papers import Paper
from permits.review.acts.paper import record_paper_answer
from permits.review.acts.requests import request_information
from somerset.demo.dispute_story import AppealStory, ViolationStory
from somerset.demo.site_story import SiteStory
from somerset.demo.story import sample_file, site
from somerset.legacy_import.importer import import_file
from tests.simulation.days import DAY
from tests.support import REGISTER

FEE = {"method": "check", "reference": "100", "amount": Decimal(300)}
SITE = site("Barn", "1 Road", "6", 1, "A barn")
ON_PAPER = {"approved": "approve", "issued": "issue_permit", "disapproved": "disapprove"}


class Portal:
    def __init__(self, people, opening):
        Village.objects.update(strict_deemed_approval=opening.strict)
        self.people, self.clerk, self.inspector = people, people["clerk"], people["inspector"]
        self.application = self.imported(opening) if opening.imported else self.received(opening)
        # A filed application keeps its reading, whatever the Village adopts afterward.
        Village.objects.update(strict_deemed_approval=not opening.strict)
        self.story, self.scan = SiteStory(people, self.application), sample_file("scan")
        self.orders, self.appeals = [], []

    def received(self, opening):
        arrived = opening.arrived
        return open_application(
            receive_on_paper,
            self.clerk,
            confirmed=True,
            applicant_name="Sample applicant",
            applicant_address="1 Road",
            applicant_email=opening.email,
            **{f"{part}_received_on": on for part, on in arrived.items() if part != "fee"},
            **(FEE | {"paid_on": arrived["fee"]} if "fee" in arrived else {}),
            **SITE,
        )

    def imported(self, opening):
        row = f"OLD-1,Barn,Sample applicant,1 Road,{opening.arrived['form']},,,,,,,6,{opening.email}"
        register = ContentFile(f"{REGISTER},Acres,Email\n{row}\n".encode(), "register.csv")
        preview, done = import_file(register, self.clerk)
        assert done, preview.problems
        return Application.objects.get(case__number="OLD-1")

    def enter(self, act, **inputs):
        act(self.application, self.inspector, confirmed=True, **inputs)

    def on_paper(self, given, on):
        self.enter(record_paper_decision, given=given, given_on=on, evidence=self.scan, text="As written.")

    def receive(self, today, part, on):
        self.enter(record_arrival, part=part, received_on=on)

    def ask(self, today, on=None):
        if on:
            self.on_paper("request_information", on)
        else:
            self.enter(request_information, version=self.story.version, text="Send the borings.")

    def answer(self, today, on):
        self.enter(record_paper_answer, received_on=on, papers=[Paper(self.scan, "report")])

    def decide(self, today, outcome, on=None):
        self.application.refresh_from_db()
        if on:
            self.on_paper(ON_PAPER[outcome], on)
        elif outcome == "disapproved":
            self.enter(disapprove, version=self.story.version, reasons="The pond is too small.")
        elif outcome == "issued" and self.application.state == "approved":
            for prerequisite in self.application.prerequisites.filter(met_on=None):
                self.enter(meet_prerequisite, prerequisite=prerequisite, note="On file.", met_on=today)
            self.enter(issue_permit)
        else:
            waits = ["neighbors"] if outcome == "approved" else []
            self.enter(approve, version=self.story.version, ground="Checked on paper.", before_issue=waits)

    def withdraw(self, today, on):
        self.enter(record_paper_withdrawal, received_on=on, evidence=self.scan)

    def ask_extension(self, today, on):
        self.enter(request_extension, until=today + 999 * DAY, progress="Half built.", received_on=on)

    def extend(self, today, through, progress):
        self.enter(decide_extension, progress="yes" if progress else "no", reasons="Seen.", until=through)

    def finish(self, today):
        self.enter(submit_as_built, document=self.scan, engineer_name="Another", license_number="E-99999")
        self.story.sign_off()

    def order(self, today, kind, warned):
        """Issue an order on a violation of its own, so that orders of one kind can overlap."""
        missing = (
            {"address": "1 Sample Road", "location": "1 Sample Road"} if self.application.imported else {}
        )
        story = ViolationStory(
            self.people, "No pond.", permit_number=self.application.case.number, confirmed=True, **missing
        )
        if warned:
            story.notice()
        if kind == "suspend":
            order = orders.suspend_permit(story.violation, self.inspector, reasons="No pond.")
        else:
            order = story.revoke() if kind == "revoke" else story.stop({"stop": "stop_work"}.get(kind, kind))
        self.orders.append(order)

    def serve(self, today, index, how, on):
        mailed = {"served_how": "certified", "tracking": "9407", "served_on": on}
        order, days = self.orders[index], {"posted_on": on} if how == "posted" else mailed
        record_service(order.violation, self.inspector, order=order, confirmed=True, **days)

    def retract(self, today, index):
        order = self.orders[index]
        orders.retract_order(order.violation, self.inspector, order=order, reasons="Put right.")

    def appeal(self, today, index, route, learned, on):
        source = self.application.case if index is None else self.orders[index].violation.case
        source.refresh_from_db()
        contested = next(
            candidate
            for candidate in decisions_on(source, self.clerk).values()
            if (candidate.decision if index is None else candidate.letter == self.orders[index].letter)
        )
        paper = {"on_paper": True, "name": "Sample applicant", "email": "", "received_on": on}
        self.appeals.append(
            AppealStory(
                self.people,
                source,
                route,
                "clerk",
                contested=contested,
                learned_on=learned,
                confirmed=True,
                **paper,
            )
        )

    def set_hearing(self, today, index, day):
        self.appeals[index].set_hearing((day - today).days)

    def hear(self, today, index):
        self.appeals[index].hear(confirmed=True)

    def rule(self, today, index, result):
        story = self.appeals[index]
        if story.appeal.kind == "review":
            decide_review(story.appeal, self.inspector, outcome=result, reasons="Reviewed.", confirmed=True)
            record_receipt(story.appeal, self.clerk, on=today)
        elif story.appeal.hearings.exists():
            story.vote(result).decide(confirmed=True)
        else:
            story.decide(confirmed=True)
