"""Freezing plan versions, and checking them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from casework.acts import journal
from casework.acts.context import ActContext
from casework.acts.forms import digest_of
from casework.append_only import duplicate
from casework.cases.locks import lock_case
from casework.cases.models import UndoRecord
from casework.documents.sheets import read_ahead
from ordinance.edition import Edition
from permits.applications.models import Application
from permits.plans.hydrology.runs import recomputation_of, recompute_plan
from permits.plans.model_detection import MAY_HOLD_FIGURES, survey_ahead
from permits.plans.models import PlanCheck, PlanDocument, PlanVersion, Recomputation, village_settings
from permits.plans.required_documents import ITEMS
from permits.plans.submittal import PlanFile, Submittal, submittal_of
from standards.check import check_against, result_in_words
from standards.comparison import Change, changes
from standards.findings import Finding
from standards.hydrology.results import Hydrology
from standards.plan import Plan
from standards.rules import RULES
from standards.validation import validate_plan
from standards.village import DeterminationKind, Village

if TYPE_CHECKING:
    from permits.review.models import Determination


def working_documents(application: Application) -> "QuerySet[PlanDocument]":
    return application.plan_documents.filter(version=None).in_order_of_arrival()


def working_copy_in_brief(application: Application) -> dict[str, str]:
    """Return fingerprints of the working copy, enough to tell whether any of it has changed."""
    files = working_documents(application).values_list("item", "document", "engineer_name", "license_number")
    return {"The plan data": digest_of(application.working_data), "The documents": digest_of(sorted(files))}


def copy_documents(rows: Iterable[PlanDocument], version: PlanVersion | None) -> None:
    """Copy the rows into a version, or into the working copy."""
    for row in rows:
        duplicate(row, version=version, came_with=row.came_with or version)


def freeze_version(
    ctx: ActContext,
    application: Application,
    occasion: PlanVersion.Occasion,
    *,
    received_on: date,
    data: dict[str, Any] | None,
    documents: Iterable[PlanDocument],
    note: str = "",
    on_paper: bool = False,
) -> PlanVersion:
    """Make the next plan version from this data and these files, and check it."""
    last = application.plan
    version = application.versions.create(
        number=last.number + 1 if last else 1,
        occasion=occasion,
        received_on=received_on,
        data=data,
        note=note,
        on_paper=on_paper,
    )
    rows = list(documents)
    copy_documents(rows, version)
    for document in {row.document for row in rows}:
        ctx.attach(document)
    read_files_ahead(version)
    check_version(version)
    return version


def freeze_working_copy(
    ctx: ActContext, application: Application, occasion: PlanVersion.Occasion, note: str = ""
) -> PlanVersion:
    version = freeze_version(
        ctx,
        application,
        occasion,
        received_on=ctx.today,
        data=application.working_data,
        documents=working_documents(application),
        note=note,
    )
    application.plan_documents.filter(version=None, came_with=None).update(came_with=version)
    return version


def drop_from_working_copy(application: Application, refused: PlanVersion) -> None:
    """Take a refused modification out of the applicant's working copy, or the next one would carry it in.

    What they have changed since stays."""
    approved = application.approved_plan
    assert approved is not None
    was, now = (
        {row.as_sent: row for row in plan.documents.in_order_of_arrival()} for plan in (approved, refused)
    )
    working = {row.as_sent: row for row in working_documents(application)}
    dropped = [row.pk for key, row in working.items() if key in now and key not in was]
    application.plan_documents.filter(pk__in=dropped).delete()
    copy_documents((row for key, row in was.items() if key not in now and key not in working), None)
    if application.working_data == refused.data:
        application.working_data = approved.data
        application.save(update_fields=["working_data"])


def versions_made_by(undo_record: UndoRecord) -> list[int]:
    """Return the ids of the plan versions that this record's act made."""
    changes = (journal.Change(*change) for change in undo_record.changes)
    return [change.pk for change in changes if change.model == PlanVersion._meta.label and not change.before]


def release_struck_version(ctx: ActContext, application: Application) -> None:
    """Take out the rows that hold the version which is being struck, whoever has changed them since.

    Only a later version that has its files still keeps it."""
    assert ctx.struck is not None
    version_ids = versions_made_by(ctx.struck)
    application.plan_documents.filter(
        Q(version__in=version_ids) | Q(version=None, came_with__in=version_ids)
    ).delete()


def read_files_ahead(version: PlanVersion) -> None:
    """Start reading a version's reports and drawings, so that they are ready when someone looks."""
    submittal = submittal_of(version)
    survey_ahead(file.document for file in submittal.with_role(*MAY_HOLD_FIGURES))
    read_ahead(submittal.drawings)


def determinations_in_force(application: Application) -> "QuerySet[Determination]":
    """Return the application's determinations, and the variances of the permits that it renews."""
    determinations = application.determinations.all()
    for renewed in application.with_those_it_renews[1:]:
        determinations |= renewed.determinations.filter(kind=DeterminationKind.VARIANCE)
    return determinations.filter(withdrawn_on=None).select_related("by")


def _village(application: Application, first: PlanCheck | None = None) -> Village:
    determinations = determinations_in_force(application)
    village = village_settings(application.case.edition, first)
    return replace(village, determinations=tuple(row.as_input() for row in determinations))


def check_version(version: PlanVersion, run: Recomputation | None = None) -> None:
    """Check a version against the Chapter, and keep the findings.

    A version that is checked again keeps its first settings, and its hydrology unless given another."""
    if version.data is None:
        return
    plan, first = validate_plan(version.data), version.checks.first()
    village = _village(version.application, first)
    run = run or (first and version.recomputation) or recomputation_of(plan, keep=True)
    findings = check_against(plan, village, run.hydrology)
    version.checks.create(
        edition_key=version.application.case.key_in_use,
        rainfall_in={storm: str(depth) for storm, depth in village.rainfall_in.items()},
        soil_limits_in_per_h={soil: str(rate) for soil, rate in village.soil_limits_in_per_h.items()},
        recomputation=run,
        provisional=run.hydrology is None,
        findings=[finding.as_data() for finding in findings],
    )


def check_without_an_act(version: PlanVersion, run: Recomputation | None = None) -> None:
    """Check a version again with no act behind it.

    The check joins the undo record of the act that made the version, so that the act can still be struck."""
    check_version(version, run)
    change = journal.Change(PlanCheck._meta.label, version.checks.only("pk").latest("pk").pk, None, {})
    for undo_record in version.application.case.undo_records.all():
        if version.pk in versions_made_by(undo_record):
            undo_record.changes = [*undo_record.changes, change]
            undo_record.save(update_fields=["changes"])


@recompute_plan.follow_up
def finish_provisional_checks() -> None:
    """Check again each version whose last check was made before its hydrology was ready."""
    later = PlanCheck.objects.filter(version=OuterRef("version"), pk__gt=OuterRef("pk"))
    waiting = PlanCheck.objects.filter(~Exists(later), provisional=True, recomputation__results__isnull=False)
    ready = PlanVersion.objects.filter(pk__in=waiting.values("version"))
    for pk, case_pk in set(ready.values_list("pk", "application__case")):
        with transaction.atomic():
            case = lock_case(case_pk)
            if version := ready.filter(pk=pk).first():
                check_without_an_act(version)
                ActContext(case, "recomputed").record(
                    f"The hydrology of plan version {version.number} was recomputed."
                )


class Preview(NamedTuple):
    """Plan data that is not in a version, with its hydrology and findings."""

    plan: Plan
    recomputation: Recomputation
    findings: list[Finding]


def findings_on(application: Application, plan: Plan, hydrology: Hydrology | None) -> list[Finding]:
    return check_against(plan, _village(application), hydrology)


def findings_under(version: PlanVersion, *editions: Edition) -> list[list[Finding]]:
    """Return what a version's findings would be under each edition, or nothing if it cannot be checked."""
    run = version.recomputation
    if version.data is None or run is None or run.hydrology is None:
        return []
    plan, village = validate_plan(version.data), _village(version.application, version.checks.first())
    return [check_against(plan, replace(village, edition=edition), run.hydrology) for edition in editions]


def preview_of(application: Application, plan: Plan) -> Preview:
    run = recomputation_of(plan, keep=False)
    return Preview(plan, run, findings_on(application, plan, run.hydrology))


def preview(application: Application, data: dict[str, Any] | None) -> list[Finding]:
    """Return the findings on a working copy's plan data."""
    return [] if data is None else preview_of(application, validate_plan(data)).findings


def differences(
    last: PlanVersion, data: dict[str, Any] | None, documents: Iterable[PlanDocument], findings: list[Finding]
) -> dict[str, list[Change]]:
    """Return what a version, or the working copy, changes from the last version, under three headings."""

    def results(rows: list[Finding]) -> dict[str, str]:
        return {
            f"{RULES[row.rule].title}: {row.subject}": f"{result_in_words(row)}. {row.figures}"
            for row in rows
        }

    def compared(old: dict[str, str], new: dict[str, str]) -> list[Change]:
        return [
            Change(key, old.get(key, ""), new.get(key, ""))
            for key in new | old
            if old.get(key) != new.get(key)
        ]

    return {
        "Findings": compared(results(last.findings), results(findings)),
        "Plan data": changes(last.data or {}, data or {}),
        "Documents": list(_file_changes(submittal_of(last), Submittal(documents))),
    }


def _file_changes(before: Submittal, after: Submittal) -> Iterator[Change]:
    """Yield each item whose files changed. Two files of one name are told apart by their versions."""

    def named(files: list[PlanFile]) -> str:
        return ", ".join(f"{file.document} ({file.arrival})" for file in files)

    for key, item in ITEMS.items():
        old, new = ([file for file in side.files if key in file.items] for side in (before, after))
        if [file.document for file in old] != [file.document for file in new]:
            yield Change(item.title, named(old), named(new))


def working_copy_page(application: Application) -> str:
    """Return the address of the page on which the applicant edits the working copy."""
    return reverse("revise" if application.is_filed else "case", args=[application.case_id])


def check_latest_version(ctx: ActContext, application: Application) -> None:
    """Check the latest version again, after the Village's determinations have changed."""
    check_version(application.versions.latest("number"))


# What an act that makes a plan version writes.
VERSION_WRITES = "versions versions__checks plan_documents"
