"""Answers and revisions that came on paper."""

from collections.abc import Sequence
from datetime import date

from permits.applications.models import Application
from permits.decisions.completeness import recount
from permits.information.requests import CITES, Occasion, count_as_information, note_revision
from permits.plans.models import PlanVersion
from permits.plans.paper_forms import PapersField, PapersForm
from permits.plans.papers import Paper, add_papers, listed_papers, parts_among
from permits.plans.versions import A_VERSION, freeze, release_struck_version
from somerset.core.accounts.models import COUNTER
from somerset.core.acts.wrapper import act
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.forms import PastDayField, ProseField
from somerset.core.pages import Refused
from somerset.core.words import day

PARTS = {"plan": "storm water management plan", "agreement": "maintenance and monitoring agreement"}
ARRIVALS = "plan_received_on agreement_received_on"  # what `note_parts_arrived` writes


def awaited_parts(application: Application) -> dict[str, str]:
    return {part: words for part, words in PARTS.items() if not getattr(application, f"{part}_received_on")}


def note_parts_arrived(step: Step, application: Application, papers: Sequence[Paper], on: date) -> None:
    """Record any missing part that is among the files. It arrived with them, whatever they were sent as."""
    for part in sorted(parts_among(papers) & awaited_parts(application).keys()):
        setattr(application, f"{part}_received_on", on)
        application.save(update_fields=[f"{part}_received_on"])
        step.effects.append(
            f"The {PARTS[part]} is among the files, so it counts as having arrived on {day(on)}."
        )
        step.record(f"The {PARTS[part]} arrived on {day(on)}.", on=on)
        recount(step, application)


class PaperForm(PapersForm):
    received_on = PastDayField("Day it arrived")
    note = ProseField("What does it change?", rows=2, required=False)
    scan = PapersField()

    def builds_on(self) -> PlanVersion:
        return self.subject.plan_to_build_on


def freeze_paper(
    step: Step,
    application: Application,
    occasion: PlanVersion.Occasion,
    earliest: date,
    *,
    received_on: date,
    papers: Sequence[Paper],
    note: str = "",
) -> PlanVersion:
    """Make the next plan version: the one before it, with these files."""
    if received_on < earliest:
        raise Refused(
            f"It cannot have arrived before {day(earliest)}, the day of what it follows.", "received_on"
        )
    last = application.plan_to_build_on
    assert last is not None
    version = freeze(
        step,
        application,
        occasion,
        received_on=received_on,
        data=last.data,
        documents=last.documents.in_order_of_arrival(),
        note=note,
        on_paper=True,
    )
    add_papers(step, application, version, papers)
    return version


@act(
    "Record an answer that came on paper",
    by=COUNTER,
    cites=CITES,
    form=PaperForm,
    place="more",
    undo=struck(
        f"{A_VERSION} submittals requests",
        first=release_struck_version,
        corrected_by="correct_date correct_files",
    ),
)
def record_paper_answer(
    step: Step, application: Application, *, received_on: date, papers: Sequence[Paper], note: str = ""
) -> None:
    """Use this for e-mail too. It closes the request, and its files make a new plan version. The decision is
    due {after_answer} after the day it arrived."""
    asked_on = application.requests.filter(answer=None, lapsed=False).earliest("sent_on").sent_on
    version = freeze_paper(
        step, application, Occasion.ANSWER, asked_on, received_on=received_on, papers=papers, note=note
    )
    what = "The request for information was answered on paper."
    count_as_information(step, application, version, what, listed_papers(papers))


@act(
    "Record a revision that came on paper",
    by=COUNTER,
    cites=CITES,
    form=PaperForm,
    place="more",
    undo=struck(f"{A_VERSION} {ARRIVALS}", first=release_struck_version, corrected_by="correct_files"),
)
def record_paper_revision(
    step: Step, application: Application, *, received_on: date, papers: Sequence[Paper], note: str = ""
) -> None:
    """Use this for e-mail too. Its files make a new plan version. It moves no deadline unless the Building
    Inspector accepts it as additional information."""
    earliest = application.form_received_on or step.today
    version = freeze_paper(
        step, application, Occasion.REVISION, earliest, received_on=received_on, papers=papers, note=note
    )
    note_revision(step, application, version, listed_papers(papers))
    note_parts_arrived(step, application, papers, received_on)
