"""Freezing plan versions, and checking them."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from permits.applications.models import Application
from permits.hydrology.models import Recomputation
from permits.hydrology.runs import recomputation_of
from permits.plans.items import AGREEMENT
from permits.plans.models import PlanCheck, PlanDocument, PlanVersion, village_settings
from somerset.core.cases import journal
from somerset.core.cases.forms import digest_of
from somerset.core.cases.locks import lock_case
from somerset.core.cases.models import Document
from somerset.core.cases.record import Step
from somerset.core.cases.sheets import read_ahead
from standards.check import check_against, result_in_words
from standards.comparison import Change, changes
from standards.findings import Finding
from standards.hydrology.results import Hydrology
from standards.plan import Plan
from standards.rules import RULES
from standards.validation import validate_plan
from standards.village import Village


def working_documents(application: Application) -> "QuerySet[PlanDocument]":
    return application.plan_documents.filter(version=None).select_related("document")


def drawings_in(rows: "QuerySet[PlanDocument]") -> list[Document]:
    """The files of a version, or of the working copy, that can be shown as sheets."""
    documents = dict.fromkeys(row.document for row in rows.exclude(item=AGREEMENT).select_related("document"))
    return [each for each in documents if each.has_sheets]


def latest_drawings(application: Application) -> list[Document]:
    plan = application.plan
    return drawings_in(plan.documents.all()) if plan else []


def save_working_data(application: Application, plan: Plan) -> None:
    application.working_data = plan.as_data()
    application.save(update_fields=["working_data"])


def has_unsent_changes(application: Application) -> bool:
    return application.differs_from_plan


def working_copy_in_brief(application: Application) -> dict[str, str]:
    """Enough to tell whether any of it has changed."""
    files = working_documents(application).values_list("item", "document", "engineer_name", "license_number")
    return {"The plan data": digest_of(application.working_data), "The documents": digest_of(sorted(files))}


def copy_documents(
    rows: Iterable[PlanDocument], application: Application, version: PlanVersion | None
) -> None:
    PlanDocument.objects.bulk_create(
        PlanDocument(
            application=application,
            version=version,
            item=row.item,
            document=row.document,
            engineer_name=row.engineer_name,
            license_number=row.license_number,
        )
        for row in rows
    )


def freeze(
    step: Step,
    application: Application,
    occasion: PlanVersion.Occasion,
    *,
    received_on: date,
    data: dict[str, Any] | None,
    documents: Iterable[PlanDocument],
    note: str = "",
) -> PlanVersion:
    last = application.plan
    number = last.number + 1 if last else 1
    version = application.versions.create(
        number=number, occasion=occasion, received_on=received_on, data=data, note=note
    )
    rows = list(documents)
    copy_documents(rows, application, version)
    for document in {row.document for row in rows}:
        step.attach(document)
    read_ahead({row.document for row in rows})
    check(version)
    return version


def freeze_working_copy(
    step: Step, application: Application, occasion: PlanVersion.Occasion, note: str = ""
) -> PlanVersion:
    documents = working_documents(application)
    return freeze(
        step,
        application,
        occasion,
        received_on=step.today,
        data=application.working_data,
        documents=documents,
        note=note,
    )


def _village(application: Application, first: PlanCheck | None = None) -> Village:
    standing = application.determinations.filter(withdrawn_on=None).select_related("by")
    return replace(village_settings(first), determinations=tuple(row.as_input() for row in standing))


def check(version: PlanVersion, run: Recomputation | None = None) -> None:
    """A version that is checked again keeps its first settings, and its hydrology unless given another."""
    if version.data is None:
        return
    plan, first = validate_plan(version.data), version.checks.first()
    village = _village(version.application, first)
    run = run or (first and version.recomputation) or recomputation_of(plan, keep=True)
    findings = check_against(plan, village, run.hydrology)
    version.checks.create(
        rainfall_in={storm: str(depth) for storm, depth in village.rainfall_in.items()},
        soil_limits_in_per_h={soil: str(rate) for soil, rate in village.soil_limits_in_per_h.items()},
        recomputation=run,
        provisional=run.hydrology is None,
        findings=[finding.as_data() for finding in findings],
    )


def check_unasked(version: PlanVersion, run: Recomputation | None = None) -> None:
    """Check a version again with no act behind it. The check joins the entry that made the version, so that
    it does not keep that entry from being struck."""
    check(version, run)
    made = journal.Change(PlanCheck._meta.label, version.checks.only("pk").latest("pk").pk, None, {})
    for entry in version.application.case.entries.all():
        if any((model, pk) == (version._meta.label, version.pk) for model, pk, *_ in entry.changes):
            entry.changes = [*entry.changes, made]
            entry.save(update_fields=["changes"])


def finish_provisional_checks() -> None:
    later = PlanCheck.objects.filter(version=OuterRef("version"), pk__gt=OuterRef("pk"))
    waiting = PlanCheck.objects.filter(~Exists(later), provisional=True, recomputation__try_at=None)
    ready = PlanVersion.objects.filter(pk__in=waiting.values("version"))
    for pk, case_pk in set(ready.values_list("pk", "application__case")):
        with transaction.atomic():
            case = lock_case(case_pk)
            if version := ready.filter(pk=pk).first():
                check_unasked(version)
                Step(case, "recomputed").record(
                    f"The hydrology of plan version {version.number} was recomputed."
                )


class Preview(NamedTuple):
    plan: Plan
    recomputation: Recomputation
    findings: list[Finding]


def findings_on(application: Application, plan: Plan, hydrology: Hydrology | None) -> list[Finding]:
    return check_against(plan, _village(application), hydrology)


def preview_of(application: Application, plan: Plan) -> Preview:
    run = recomputation_of(plan, keep=False)
    return Preview(plan, run, findings_on(application, plan, run.hydrology))


def preview(application: Application) -> list[Finding]:
    """The findings on the working copy."""
    if application.working_data is None:
        return []
    return preview_of(application, validate_plan(application.working_data)).findings


def differences(
    last: PlanVersion, data: dict[str, Any] | None, documents: Iterable[PlanDocument], findings: list[Finding]
) -> dict[str, list[Change]]:
    """What a version, or the working copy, changes from the last version."""

    def files(rows: Iterable[PlanDocument]) -> dict[str, str]:
        titled: dict[str, list[str]] = {}
        for row in rows:
            titled.setdefault(row.title, []).append(f"{row.document} (file {row.document_id})")
        return {title: ", ".join(names) for title, names in titled.items()}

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
        "Documents": compared(files(last.documents.all()), files(documents)),
    }


def working_copy_page(application: Application) -> str:
    return reverse("revise" if application.is_filed else "case", args=[application.case_id])


def check_again(step: Step, application: Application) -> None:
    """After the Village's determinations have changed."""
    check(application.versions.latest("number"))


# What an act that makes a plan version writes.
A_VERSION = "versions versions__checks plan_documents"
