"""Answers and revisions that came on paper."""

from datetime import date
from typing import Any

from permits.applications.models import Application
from permits.information.requests import CITES, Occasion, count_as_information, note_revision
from permits.plans.models import PlanVersion
from permits.plans.versions import A_VERSION, freeze
from somerset.core.accounts.models import COUNTER
from somerset.core.acts.wrapper import act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.models import Document
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.cases.uploads import UploadField
from somerset.core.forms import PastDayField, ProseField
from somerset.core.pages import Refused
from somerset.core.words import day


class PaperForm(ActForm):
    received_on = PastDayField("Day it arrived")
    scan = UploadField("Scan of the papers")
    note = ProseField("What does it change?", rows=2, required=False)


def freeze_paper(
    step: Step,
    application: Application,
    occasion: PlanVersion.Occasion,
    earliest: date,
    *,
    received_on: date,
    scan: Document,
    note: str = "",
) -> PlanVersion:
    if received_on < earliest:
        raise Refused(
            f"It cannot have arrived before {day(earliest)}, the day of what it follows.", "received_on"
        )
    last = application.versions.latest("number")
    version = freeze(
        step,
        application,
        occasion,
        received_on=received_on,
        data=last.data,
        documents=last.documents.all(),
        note=note,
    )
    step.attach(scan, f"Papers of plan version {version.number}")
    return version


@act(
    "Record an answer that came on paper",
    by=COUNTER,
    cites=CITES,
    form=PaperForm,
    place="more",
    undo=struck(f"{A_VERSION} submittals requests", corrected_by="correct_date"),
)
def record_paper_answer(step: Step, application: Application, **papers: Any) -> None:
    """It closes the request. The decision is due {after_answer} after the day it arrived."""
    asked_on = application.requests.filter(answer=None, lapsed=False).earliest("sent_on").sent_on
    version = freeze_paper(step, application, Occasion.ANSWER, asked_on, **papers)
    count_as_information(step, application, version, "The request for information was answered on paper.")


@act(
    "Record a revision that came on paper",
    by=COUNTER,
    cites=CITES,
    form=PaperForm,
    place="more",
    undo=struck(A_VERSION),
)
def record_paper_revision(step: Step, application: Application, **papers: Any) -> None:
    """It moves no deadline unless the Building Inspector accepts it as additional information."""
    earliest = application.form_received_on or step.today
    note_revision(step, application, freeze_paper(step, application, Occasion.REVISION, earliest, **papers))
