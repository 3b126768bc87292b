"""For any mix of routes and revisions, the stamped set is exactly the current sheets. The expectation is kept
by a model that knows only which issue of each sheet came last. SOMERSET_ROUTES=200 plays more."""

import os
from datetime import timedelta
from decimal import Decimal
from random import Random

import pytest

from casework.deadlines.sweep import sweep
from casework.documents.uploads import store
from casework.localtime import today
from permits.applications.acts.drafts import open_application
from permits.applications.acts.paper import receive_on_paper, record_arrival
from permits.construction.acts.modifications import (
    record_paper_modification,
    rule_on_modification,
    send_modification,
)
from permits.decisions.acts.decisions import approve
from permits.plans.acts.documents import add_document
from permits.plans.acts.imports import enter_plan_data
from permits.plans.papers import Paper
from permits.plans.submittal import submittal_of
from permits.review.acts.paper import record_paper_answer, record_paper_revision
from permits.review.acts.requests import answer_request, request_information, send_revision
from somerset.demo.site_story import SiteStory
from somerset.demo.story import sample_file, sample_plan, site
from tests.plan_files import drawings, stamped, upload
from tests.support import fresh, strike

# Few files, since each is opened once in the sandbox and then cached.
FILES = {"A": ("C-101", "C-301", "C-501"), "B": ("C-301",), "C": ("C-301", "C-302"), "D": ("C-501", "C-101")}


class Run:
    def __init__(self, seed, people, at, ready):
        self.chance, self.at, self.people = Random(seed), at, people
        self.sheets = {}  # the model: by name, each issue that has come, as (its document, its letter)
        self.is_online = seed % 2 == 0
        self.story = self.file_online(ready()) if self.is_online else self.file_on_paper()

    def new_file(self, may_replace=True):
        issue = self.chance.choice(list(FILES))
        document = store(upload(f"Issue {issue}.pdf", drawings(issue, *FILES[issue])))
        held = sorted(
            {file for issues in self.sheets.values() for file, _ in issues}, key=lambda file: file.pk
        )
        replaces = self.chance.choice(held) if may_replace and held and self.chance.random() < 0.3 else None
        self.sheets = {
            name: [pair for pair in issues if pair[0] != replaces] for name, issues in self.sheets.items()
        }
        for name in FILES[issue]:
            self.sheets.setdefault(name, []).append((document, issue))
        return Paper(document, "drawings", replaces)

    def papers(self):
        return [self.new_file(), Paper(sample_file("cover letter"), "other")]

    def upload(self, story):
        seal = {"engineer_name": "Sample engineer", "license_number": "E-99999"}
        document = self.new_file(may_replace=False).document
        add_document(story.application, story.applicant, document=document, items=["drawings"], **seal)

    def file_online(self, draft):
        self.upload(draft)
        return draft.file().pay()

    def file_on_paper(self):
        is_late = self.chance.random() < 0.5
        application = open_application(
            receive_on_paper,
            self.people["clerk"],
            **site("Barn", "1 Road", "4", 2, "A barn"),
            **dict.fromkeys(("form_received_on", "agreement_received_on", "paid_on"), today()),
            plan_received_on=None if is_late else today(),
            applicant_name="Sample applicant",
            applicant_address="1 Road",
            method="cash",
            amount=Decimal(200),
            papers=[Paper(sample_file("form"), "form"), *([] if is_late else self.papers())],
        )
        if is_late:
            record_arrival(
                application, self.people["clerk"], part="plan", received_on=today(), papers=self.papers()
            )
        return SiteStory(self.people, application)

    def send(self, online, on_paper):
        """Return whether it came on paper."""
        self.at(str(today() + timedelta(days=self.chance.randrange(3))))
        if self.is_online and self.chance.random() < 0.5:
            self.upload(self.story)
            online(self.story.application, self.story.applicant)
            return False
        on_paper(self.story.application, self.story.clerk, received_on=today(), papers=self.papers())
        return True

    def review(self):
        story, before = self.story, self.sheets
        step = self.chance.choice(["answer", "revision", "slip", "figures"])
        if step == "answer":
            request_information(story.application, story.inspector, version=story.version, text="More.")
            self.send(answer_request, record_paper_answer)
        elif step == "figures":
            plan = sample_plan({"site.name": f"Version {story.version}"})
            enter_plan_data(story.application, story.engineer, plan=plan)
        elif self.send(send_revision, record_paper_revision) and step == "slip":
            strike(story.application, story.clerk, "record_paper_revision")
            self.sheets = before

    def decide(self):
        story = self.story
        if self.chance.random() < 0.25:
            request_information(story.application, story.inspector, version=story.version, text="More.")
            self.send(answer_request, record_paper_answer)
            self.at(str(today() + timedelta(days=140)))
            sweep()  # which deems it approved
        else:
            approve(story.application, story.inspector, version=story.version, confirmed=True)

    def modify(self):
        story, before = self.story, self.sheets
        self.send(send_modification, record_paper_modification)
        outcome = self.chance.choice(["accepted", "refused"])
        answers = {"version": story.version, "outcome": outcome, "reasons": "So.", "confirmed": True}
        rule_on_modification(story.application, story.inspector, **answers)
        if outcome == "refused":
            self.sheets = before

    def expected(self):
        return sorted(f"{name} issue {issues[-1][1]}" for name, issues in self.sheets.items() if issues)

    def under_review(self):
        (submittal := submittal_of(self.story.application.plan)).reading()
        return sorted(f"{sheet.name} issue {sheet.on.document.name[6]}" for sheet in submittal.current)


@pytest.mark.walk
@pytest.mark.parametrize("seed", range(int(os.environ.get("SOMERSET_ROUTES", 12))))
def test_the_stamped_set_is_exactly_the_current_sheets(seed, people, at, as_, request):
    at("2027-03-01")
    run = Run(seed, people, at, lambda: request.getfixturevalue("ready"))
    for _ in range(run.chance.randrange(2, 5)):
        run.review()
        assert run.under_review() == run.expected()
    run.decide()
    for _ in range(run.chance.randrange(3)):
        run.modify()
    assert sorted(stamped(as_("inspector"), fresh(run.story))) == run.expected()
