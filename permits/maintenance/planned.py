"""The practices that a plan calls for, and how they differ from those that were listed or agreed on."""

from collections.abc import Mapping
from typing import Any

from permits.applications.models import Application
from permits.maintenance.models import Agreement
from standards.choices import PracticeKind
from standards.kinds import kind_named
from standards.plan import FORMAT, Plan
from standards.practices import PlannedPractice, practices_of

Data = dict[str, Any]
Kinds = dict[str, str]  # each practice's kind by its name in the plan. Blank: not known
PARTS = ("ponds", "junctions", "infiltration_devices")


def plan_to_cover(application: Application, *, for_applicant: bool = False) -> Data | None:
    """Return the plan data whose practices the agreement must cover. Until there is a permit, the applicant
    goes by their own working copy."""
    if for_applicant and not application.permit:
        return application.working_data
    plan = application.approved_plan or application.plan
    return plan.data if plan else None


def listed_kind(name: str) -> str:
    """Return the kind in the inventory that these words settle, or "" if they settle none."""
    kind = kind_named(name)
    return kind.value if kind and kind is not PracticeKind.STRUCTURE else ""


def kind_of(practice: PlannedPractice) -> str:
    """Return the kind that the plan states. Failing that, only a name that leaves no doubt gives one."""
    return practice.kind.value if practice.kind else listed_kind(practice.name)


def practices_in(data: Data | None) -> list[PlannedPractice] | None:
    """Return the plan's practices, or None if its data does not say which it has."""
    parts = {part: data[part] for part in PARTS if data and data.get(part) is not None}
    practices = practices_of(Plan.model_validate({"format": FORMAT, **parts}))
    return practices if practices or "ponds" in parts else None


def kinds_of(practices: list[PlannedPractice]) -> Kinds:
    return {practice.name: kind_of(practice) for practice in practices}


def kinds_in(data: Data | None) -> Kinds | None:
    practices = practices_in(data)
    return None if practices is None else kinds_of(practices)


def renamed(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    """Return the new name of each practice that left the plan as the one other with its mark joined it.

    Each side gives a mark, such as the kind, by each practice's name.
    """
    gone = [name for name in before if name not in after]
    new = [name for name in after if name not in before]
    names = {}
    for mark in {before[name] for name in gone}:
        olds = [name for name in gone if before[name] == mark]
        news = [name for name in new if after[name] == mark]
        if len(olds) == len(news) == 1:
            names[olds[0]] = news[0]
    return names


def differences(before: Mapping[str, str], after: Mapping[str, str], names: Mapping[str, str]) -> list[str]:
    """Say in sentences how a plan's practices have changed, given the new name of each that was renamed."""
    sentences = []
    for old, kind in before.items():
        if (name := names.get(old, old)) != old:
            sentences.append(f'"{old}" is now called "{name}".')
        if name not in after:
            sentences.append(f'"{name}" is no longer in the plan.')
        elif after[name] and after[name] != kind:
            sentences.append(f'The kind of "{name}" is now {PracticeKind(after[name]).label.lower()}.')
    added = (name for name in after if name not in before and name not in names.values())
    return sentences + [f'The plan has added "{name}".' for name in added]


def changes_since(
    agreement: Agreement | None, application: Application, *, for_applicant: bool = False
) -> list[str]:
    """Say how the plan's practices have changed since this text was drafted or checked, if that is known."""
    if agreement is None or agreement.plan_practices is None:
        return []
    now = kinds_in(plan_to_cover(application, for_applicant=for_applicant))
    agreed = agreement.plan_practices
    return [] if now is None else differences(agreed, now, renamed(agreed, now))
