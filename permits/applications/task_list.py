"""What a draft still needs."""

from typing import NamedTuple

from django.urls import reverse

from casework.cases.models import Capacity
from ordinance.phrases import fill
from permits.applications.models import Application, contacts_in_order
from permits.plans.models import PlanDocument
from permits.plans.required_documents import ITEMS, ON_PAPER_ONLY, SKETCH, Item
from permits.plans.versions import working_documents
from standards.screening import Work

MEETING = "The pre-application meeting"


class Task(NamedTuple):
    """One line of a draft's task list."""

    title: str
    url: str
    done: bool
    summary: str = ""


class DocumentTask(NamedTuple):
    """One item of the plan, with the files that the working copy has for it."""

    key: str
    item: Item
    rows: list[PlanDocument]


def _url(application: Application, *act: str) -> str:
    return reverse("act", args=[application.case_id, *act])


def form_tasks(application: Application) -> list[Task]:
    site = application.case.site
    return [
        Task(
            "The applicant",
            _url(application, "save_applicant"),
            bool(application.applicant_name and application.addressee.address),
            application.applicant_name,
        ),
        Task(
            "Site, parcels and legal description",
            _url(application, "save_site"),
            bool(site.place and site.acres and site.legal_description),
            site.place,
        ),
    ]


def contact_tasks(application: Application) -> list[Task]:
    return [
        Task(
            part.label,
            _url(application, "save_contact", part),
            contact is not None,
            contact.person.name if contact else "",
        )
        for part, contact in contacts_in_order(application)
    ]


def document_tasks(application: Application) -> list[DocumentTask]:
    rows = list(working_documents(application))
    edition = application.case.edition
    items = {key: item._replace(holds=fill(item.holds, edition)) for key, item in ITEMS.items()}
    tasks = [DocumentTask(key, item, [row for row in rows if row.item == key]) for key, item in items.items()]
    return [task for task in tasks if task.rows or task.key not in (*ON_PAPER_ONLY, SKETCH)]


def unfinished_tasks(application: Application) -> list[Task]:
    """Return the tasks that stand in the way of filing online. Findings never do (15-8-8(c)(1))."""
    meeting_url = (
        application.case.get_absolute_url() if application.meeting else _url(application, "request_meeting")
    )
    tasks = [
        Task(MEETING, meeting_url, application.has_met),
        *form_tasks(application),
        *contact_tasks(application),
        Task(
            "Plan data",
            reverse("plan_data", args=[application.case_id]),
            application.working_data is not None,
        ),
        *(
            Task(item.title, _url(application, "add_document", key), bool(rows))
            for key, item, rows in document_tasks(application)
            if item.required and key not in application.waived_items
        ),
    ]
    return [task for task in tasks if not task.done]


def engineer_of(application: Application) -> str:
    """Return in words who has the draft as its engineer or is invited to, or "" if nobody is."""
    case = application.case
    if party := next((party for party in case.every_party if party.capacity == Capacity.ENGINEER), None):
        return f"{party.user} has it."
    invitation = case.invitations.filter(capacity=Capacity.ENGINEER).last()
    return f"{invitation.email} is invited, and has not yet accepted." if invitation else ""


def is_a_homeowners(application: Application) -> bool:
    return application.screening.get("work") in (Work.HOME_CHANGE, Work.NEW_HOME)


def owners_tasks(application: Application, engineer: str) -> list[Task]:
    """Return what an applicant must do who leaves the plan to an engineer, besides the meeting."""
    summary = engineer or "Give their e-mail address. They fill in the plan for you."
    url = _url(application, "invite", Capacity.ENGINEER)
    return [*form_tasks(application), Task("Hand the draft to your engineer", url, bool(engineer), summary)]
