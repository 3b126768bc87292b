"""Taking in plan data from a workbook, a plan file or a modeling report."""

from collections.abc import Callable, Mapping

from django.urls import reverse

from casework.acts.context import ActContext
from casework.acts.undo import WORKING_COPY, final, struck
from casework.acts.wrapper import act
from casework.cases.models import Document
from casework.exceptions import Refused
from ordinance.names import section
from permits.applications.models import Application
from permits.maintenance.agreements import note_plan_agreed_on
from permits.plans.forms.headlines import HeadlineForm
from permits.plans.forms.imports import PlanDataForm, RecordDataForm
from permits.plans.forms.networks import PastedPipesForm, SwmmForm
from permits.plans.forms.reports import ReportForm
from permits.plans.models import EnteredData, PlanVersion
from permits.plans.papers import unchecked_reports
from permits.plans.versions import VERSION_WRITES, freeze_version, release_struck_version
from permits.plans.working_data import (
    EDITORS,
    REVIEWERS,
    is_under_review,
    note_source,
    save_working_data,
    unrecorded_data,
)
from standards.comparison import entries, place_in_words
from standards.findings import listed
from standards.plan import Plan

CLAIMS = {
    "discharge_points": "peak flows",
    "water_quality": "suspended solids",
    "infiltration": "infiltration",
}
Source = tuple[str, Mapping[str, tuple[str, int]]]  # a file's fingerprint, and the page of each figure in it


def _leads_to(name: str) -> Callable[[Application], str]:
    """Return an act's `then`, which leads to the case's page of this name."""
    return lambda application: reverse(name, args=[application.case_id])


@act(
    "Upload plan data",
    on=Application,
    by=EDITORS,
    staff_when=is_under_review,
    form=PlanDataForm,
    place="",
    tab="plan",
    then=_leads_to("working_findings"),
    undo=WORKING_COPY,
)
def upload_plan_data(ctx: ActContext, application: Application, *, plan: Plan) -> None:
    """The portal checks it against the Chapter at once and shows you the findings. If it would replace
    anything, you see the changes first."""
    save_working_data(ctx, application, plan)


@act(
    "Import a HydroCAD report",
    on=Application,
    by=EDITORS,
    staff_when=is_under_review,
    form=ReportForm,
    place="",
    tab="plan",
    then=_leads_to("plan_data"),
    undo=WORKING_COPY,
)
def import_report(
    ctx: ActContext, application: Application, *, plan: Plan, source: Source = ("", {})
) -> None:
    """It fills in the storms, subcatchments, ponds, outlets and claimed flows. If before and after are two
    reports, import one and then the other. Nothing is saved until you have seen what will change."""
    save_working_data(ctx, application, plan)
    note_source(application, *source)


@act(
    "Enter the headline figures",
    on=Application,
    by=EDITORS,
    staff_when=is_under_review,
    form=HeadlineForm,
    place="",
    tab="plan",
    then=_leads_to("working_findings"),
    undo=WORKING_COPY,
)
def enter_headlines(
    ctx: ActContext, application: Application, *, plan: Plan, source: Source = ("", {})
) -> None:
    """Use this for a report from a program that the portal cannot import, such as Hydraflow, WinSLAMM or P8.
    Leave empty whatever the report does not give. Without a model, the portal can hold these figures to the
    Chapter, but cannot recompute them."""
    save_working_data(ctx, application, plan)
    note_source(application, *source)


@act(
    "Import a SWMM model",
    on=Application,
    by=EDITORS,
    staff_when=is_under_review,
    form=SwmmForm,
    place="",
    tab="plan",
    then=_leads_to("plan_data"),
    undo=WORKING_COPY,
)
def import_swmm(ctx: ActContext, application: Application, *, plan: Plan) -> None:
    """It fills in areas, imperviousness, any curve numbers, storage, outlets and pipes. SWMM figures runoff
    another way, so you enter the rest. Nothing is saved until you have seen what will change."""
    save_working_data(ctx, application, plan)


@act(
    "Paste storm sewers",
    on=Application,
    by=EDITORS,
    staff_when=is_under_review,
    form=PastedPipesForm,
    place="",
    tab="plan",
    then=_leads_to("plan_data"),
    undo=WORKING_COPY,
)
def paste_pipes(ctx: ActContext, application: Application, *, plan: Plan) -> None:
    """They take the place of any pipes that are listed now. Enter the design storm's intensities under Storm
    sewers."""
    save_working_data(ctx, application, plan)


def _not_read_again(last: PlanVersion, plan: Plan, reports: list[Document]) -> list[str]:
    """Return the kinds of claim that stand as they did, and that did not come from these new reports."""
    sources = last.application.figure_sources.filter(sha256__in=[report.sha256 for report in reports])
    read = {place for source in sources for place in source.pages}
    before, after, unread = last.data or {}, plan.as_data(), []
    for key, words in CLAIMS.items():
        places = {place_in_words(place) for place, _ in entries({key: after.get(key, {})})}
        if places and before.get(key) == after.get(key) and not places & read:
            unread.append(words)
    return unread


@act(
    "Use the entered plan data for the review",
    on=Application,
    by=REVIEWERS,
    cites=section("9"),
    form=RecordDataForm,
    when=is_under_review,
    place="",
    tab="plan",
    then=_leads_to("review"),
    undo=struck(
        f"{VERSION_WRITES} versions__modification working_data agreements", first=release_struck_version
    ),
)
def enter_plan_data(ctx: ActContext, application: Application, *, plan: Plan) -> None:
    """These figures become a new plan version, with the same files, and the review goes by its findings. The
    applicant can see them. It moves no deadline."""
    last = application.versions.latest("number")
    if plan.as_data() == last.data and not unchecked_reports(last):
        raise Refused(f"Plan version {last.number} already has these figures.")
    if (unchecked := unchecked_reports(last)) and (unread := _not_read_again(last, plan, unchecked)):
        ctx.effects.append(
            f"These are still the earlier figures, and were not read from {listed(map(str, unchecked))}: "
            f"{listed(unread)}. You confirm that they have not changed. If they may have, enter them first."
        )
    note_plan_agreed_on(application)
    version = freeze_version(
        ctx,
        application,
        PlanVersion.Occasion.ENTERED,
        received_on=last.received_on,
        data=plan.as_data(),
        documents=last.documents.in_order_of_arrival(),
    )
    if modification := getattr(last, "modification", None):  # it is still the same plan that awaits a ruling
        modification.version = version
        modification.save(update_fields=["version"])
    if application.working_data == last.data:  # or their next revision would bring back the old figures
        application.working_data = version.data
        application.save(update_fields=["working_data"])
    ctx.record(f"The Village entered the plan's figures, as version {version.number}.", plan=version.digest)


@act(
    "Discard the entered plan data",
    on=Application,
    by=REVIEWERS,
    when=unrecorded_data,
    place="",
    tab="plan",
    then=_leads_to("review"),
    undo=final("It was only the Village's working copy, and had not been used."),
)
def discard_entered_data(ctx: ActContext, application: Application) -> None:
    """The Village's working copy goes back to the latest plan version. This cannot be undone."""
    EnteredData.objects.filter(application=application).delete()
