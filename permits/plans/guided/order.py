"""Where "save and go on" leads from each page of plan data."""

from django.urls import reverse

from permits.plans.guided.editing import NEW, has_said_none, items_of
from permits.plans.guided.proposals import stages_lacking
from standards.questions.base import PRACTICES, PlanSubject
from standards.questions.rows import Data
from standards.questions.subjects import SUBJECTS


def form_url(case_id: int, item: str) -> str:
    return reverse("act", args=[case_id, "save_plan_page", item])


def subject_url(case_id: int, subject: PlanSubject) -> str:
    """Return the address of a subject's list, or of its one form."""
    if subject.listed:
        return reverse("plan_subject", args=[case_id, subject.key])
    return form_url(case_id, subject.key)


def following(subject: PlanSubject) -> PlanSubject | None:
    """Return the next subject that every plan has to answer."""
    order = list(SUBJECTS.values())
    return next((later for later in order[order.index(subject) + 1 :] if not later.optional), None)


def url_after(case_id: int, subject: PlanSubject, data: Data) -> str:
    """Return the address of the next subject. An empty list that most plans fill opens at its first form."""
    if (later := following(subject)) is None:
        return reverse("working_findings", args=[case_id])
    is_usual = later.listed and (later.key == PRACTICES or not later.tables[0].asks_any)
    if is_usual and not items_of(data, later) and not has_said_none(data, later):
        return form_url(case_id, f"{later.key}-{NEW}")
    return subject_url(case_id, later)


def lacks_a_stage(subject: PlanSubject, data: Data) -> bool:
    """Say whether this is the subcatchments, and only those before or only those after are entered."""
    return subject.key == "subcatchments" and len(stages_lacking(data)) == 1
