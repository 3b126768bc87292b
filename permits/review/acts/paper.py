"""Answers and revisions that came on paper."""

from collections.abc import Sequence
from datetime import date

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.exceptions import Refused
from casework.letters.issuing import refused_letter_mail
from casework.words import day
from permits.applications.completeness import PARTS, awaited_parts, recompute_state
from permits.applications.models import Application
from permits.plans.models import PlanVersion
from permits.plans.papers import Paper, add_papers, listed_papers, parts_among
from permits.plans.versions import VERSION_WRITES, freeze_version, release_struck_version
from permits.review.acts.requests import INFORMATION_CITATION, count_as_information, note_revision
from permits.review.forms.requests import PaperVersionForm

ARRIVALS = "plan_received_on agreement_received_on"  # what `note_parts_arrived` writes


def note_parts_arrived(ctx: ActContext, application: Application, papers: Sequence[Paper], on: date) -> None:
    """Record any missing part that is among the files. It arrived with them, whatever they were sent as."""
    for part in sorted(parts_among(papers) & awaited_parts(application).keys()):
        setattr(application, f"{part}_received_on", on)
        application.save(update_fields=[f"{part}_received_on"])
        ctx.effects.append(
            f"The {PARTS[part]} is among the files, so it counts as having arrived on {day(on)}."
        )
        ctx.record(f"The {PARTS[part]} arrived on {day(on)}.", on=on)
        recompute_state(ctx, application)


def freeze_paper(
    ctx: ActContext,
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
    version = freeze_version(
        ctx,
        application,
        occasion,
        received_on=received_on,
        data=last.data,
        documents=last.documents.in_order_of_arrival(),
        note=note,
        on_paper=True,
    )
    add_papers(ctx, application, version, papers)
    return version


@act(
    "Record an answer that came on paper",
    on=Application,
    by=COUNTER,
    cites=INFORMATION_CITATION,
    form=PaperVersionForm,
    place="more",
    tab="plan",
    undo=struck(
        f"{VERSION_WRITES} submittals requests",
        also=refused_letter_mail,
        first=release_struck_version,
        corrected_by="correct_date correct_files",
    ),
)
def record_paper_answer(
    ctx: ActContext, application: Application, *, received_on: date, papers: Sequence[Paper], note: str = ""
) -> None:
    """Use this for e-mail too. It closes the request, and its files make a new plan version. The decision is
    due {after_answer} after the day it arrived."""
    asked_on = application.requests.filter(answer=None, lapsed=False).earliest("sent_on").sent_on
    version = freeze_paper(
        ctx,
        application,
        PlanVersion.Occasion.ANSWER,
        asked_on,
        received_on=received_on,
        papers=papers,
        note=note,
    )
    what = "The request for information was answered."
    count_as_information(ctx, application, version, what, listed_papers(papers))


@act(
    "Record a revision that came on paper",
    on=Application,
    by=COUNTER,
    cites=INFORMATION_CITATION,
    form=PaperVersionForm,
    place="more",
    tab="plan",
    undo=struck(f"{VERSION_WRITES} {ARRIVALS}", first=release_struck_version, corrected_by="correct_files"),
)
def record_paper_revision(
    ctx: ActContext, application: Application, *, received_on: date, papers: Sequence[Paper], note: str = ""
) -> None:
    """Use this for e-mail too. Its files make a new plan version. It moves no deadline unless the
    {inspector} accepts it as additional information."""
    earliest = application.form_received_on or ctx.today
    version = freeze_paper(
        ctx,
        application,
        PlanVersion.Occasion.REVISION,
        earliest,
        received_on=received_on,
        papers=papers,
        note=note,
    )
    note_revision(ctx, application, version, listed_papers(papers))
    note_parts_arrived(ctx, application, papers, received_on)
