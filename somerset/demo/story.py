"""One sample project, played through the real acts by the sample people."""

import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, Self

from django.core.files.base import ContentFile

from casework.accounts.models import User
from casework.cases.acts.office import record_delivery
from casework.cases.models import Document
from casework.documents.sheets import DocumentSheet, SheetSet
from casework.documents.uploads import store
from casework.localtime import today
from drawings.frames import Point
from ordinance.names import NAMES
from permits.applications.acts import drafts, filing
from permits.applications.acts.meetings import record_meeting, request_meeting
from permits.applications.models import Application, Contact
from permits.fees import ledger
from permits.fees.acts.payments import record_payment
from permits.plans.acts.documents import add_document
from permits.plans.acts.imports import upload_plan_data
from permits.plans.required_documents import AGREEMENT, ITEMS
from permits.plans.submittal import submittal_of
from permits.review.acts import findings as review
from permits.review.acts.comments import add_comment
from permits.review.checklist import clauses_of
from permits.review.findings import reviewed_findings
from permits.review.forms.places import place_on
from somerset.demo.plan_set import sample_drawings
from standards.plan import Plan
from standards.validation import validate_plan

People = dict[str, User]
Steps = Iterator[int]  # how many days ago a story's next acts happen
SAMPLE_PLAN = Path(__file__).with_name("commercial-site.json")


def sample_plan(changes: dict[str, Any] | None = None) -> Plan:
    """Return the sample plan, with each dotted path in `changes` set to its new value."""
    data = json.loads(SAMPLE_PLAN.read_text())
    for path, value in (changes or {}).items():
        *parents, last = path.split(".")
        holder = data
        for key in parents:
            holder = holder[int(key) if isinstance(holder, list) else key]
        holder[last] = value
    return validate_plan(data)


def sample_file(name: str) -> Document:
    return store(
        ContentFile(f"Sample file. In a real case this would be the {name}.\n".encode(), f"Sample {name}.txt")
    )


def site(title: str, address: str, acres: str, lot: int, description: str) -> dict[str, Any]:
    """Return the details of a site on one of the sample map's lots, as `save_site` takes them."""
    return {
        "title": title,
        "description": description,
        "address": address,
        "parcels": [f"181-9{lot:03}-00-000"],
        "acres": Decimal(acres),
        "legal_description": f"Lot {lot} of Sample Plat, {NAMES.village}, {NAMES.county}, Wisconsin",
    }


class Story:
    """Plays an application's acts with sample answers. Its methods return the story, so that they chain."""

    def __init__(self, people: People, application: Application, applicant: str = "applicant") -> None:
        self.application, self.applicant = application, people[applicant]
        self.inspector, self.engineer, self.clerk = people["inspector"], people["engineer"], people["clerk"]

    @classmethod
    def start(cls, people: People, details: dict[str, Any], applicant: str = "applicant") -> Self:
        draft = drafts.open_application(drafts.start_application, people[applicant], title=details["title"])
        story = cls(people, draft, applicant)
        drafts.save_site(story.application, story.applicant, **details)
        return story

    @property
    def version(self) -> int:
        return self.application.versions.count()

    def ask_to_meet(self) -> Self:
        request = (
            f"{self.application.description} at {self.application.case.site.address}. Mornings suit us best."
        )
        request_meeting(self.application, self.applicant, request=request, phone="715-555-0100")
        return self

    def meet(self) -> Self:
        self.ask_to_meet()
        record_meeting(
            self.application,
            self.inspector,
            held_on=today(),
            attendees=f"The applicant, the {NAMES.inspector} and the {NAMES.engineer}",
        )
        return self

    def fill_in(self, changes: dict[str, Any] | None = None, *, agreement: bool = True) -> Self:
        """Complete the draft: the applicant, the contacts, the plan data and the documents."""
        application, applicant = self.application, self.applicant
        address = f"1 Sample Street\n{NAMES.last_address_line}"
        drafts.save_applicant(
            application, applicant, applicant_name=f"{application.case.title} LLC", applicant_address=address
        )
        for part in Contact.Part:
            drafts.save_contact(
                application,
                applicant,
                part=part,
                name=f"Sample {part.value} company",
                address=address,
                phone="715-555-0100",
            )
        self.upload(changes)
        items = [key for key, item in ITEMS.items() if item.required]
        add_document(
            application,
            applicant,
            document=sample_file("storm water report"),
            items=items,
            engineer_name="Sample project engineer",
            license_number="E-99999",
        )
        if agreement:
            add_document(
                application, applicant, document=sample_file("maintenance agreement"), items=[AGREEMENT]
            )
        return self

    def upload(self, changes: dict[str, Any] | None = None) -> Self:
        """Upload the sample plan's data, with any changes."""
        case = self.application.case
        plan = sample_plan(
            {"site.name": case.title, "site.acres": float(case.site.acres or 0)} | (changes or {})
        )
        upload_plan_data(self.application, self.applicant, plan=plan)
        return self

    def draw(self, version: int = 1) -> Self:
        """Add this version of the sample drawings, in place of any earlier one."""
        add_document(
            self.application,
            self.applicant,
            document=sample_drawings(version),
            items=["pre_maps", "post_maps", "drawings"],
            engineer_name="Sample project engineer",
            license_number="E-99999",
            replaces=True,
        )
        return self

    def mark(self, sheet: int, shape: str, points: list[Point], text: str, **more: Any) -> Self:
        """Add the Village Engineer's comment, drawn on a sheet of the latest drawings."""
        drawing = submittal_of(self.application.plan).drawings[-1]
        place = place_on(DocumentSheet(drawing, SheetSet(drawing).drawn(sheet)), shape, points)
        add_comment(self.application, self.engineer, text=text, place=place | more)
        return self

    def file(self) -> Self:
        filing.file_application(self.application, self.applicant, declared=True)
        return self

    def pay(self) -> Self:
        owed, payer = ledger.balance(self.application), self.application.applicant_name
        record_payment(
            self.application,
            self.clerk,
            method="check",
            amount=owed,
            received_on=today(),
            payer=payer,
            reference="1001",
        )
        return self

    def review(self, outcome: str = "approve", text: str = "") -> Self:
        """Accept every finding, answer the checklist and recommend, as the Village Engineer."""
        application, engineer = self.application, self.engineer
        review.accept_findings(
            application, engineer, keys=[finding.key for finding in reviewed_findings(application)]
        )
        answers = dict.fromkeys(clauses_of(application), ("met", ""))
        review.answer_checklist(application, engineer, version=self.version, answers=answers)
        review.recommend(application, engineer, version=self.version, outcome=outcome, text=text)
        return self

    def post_letters(self) -> Self:
        """Record that every letter that waits was mailed today."""
        if letters := [str(letter.pk) for letter in self.application.case.letters.uninformed()]:
            record_delivery(self.application, self.clerk, letters=letters, how="mailed", on=today())
        return self
