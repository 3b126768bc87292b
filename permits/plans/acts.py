"""Changes to the applicant's working copy. None of it reaches the Village until it is filed or sent."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.urls import reverse

from permits.applications.models import Application
from permits.plans.forms import DocumentForm, PlanDataForm, RemoveDocumentForm
from permits.plans.items import ITEMS
from permits.plans.models import PlanDocument, PlanVersion
from permits.plans.versions import freeze, working_documents
from somerset.core.accounts.models import Role
from somerset.core.cases.acts import act
from somerset.core.cases.models import Audience, Document
from somerset.core.cases.record import Step
from somerset.core.pages import Refused
from standards.plan import Plan


def working_copy_page(application: Application) -> str:
    return reverse("revise" if application.is_filed else "case", args=[application.case_id])


def _findings_page(application: Application) -> str:
    return reverse("working_findings", args=[application.case_id])


@act("Upload plan data", by=(Role.APPLICANT,), form=PlanDataForm, place="", then=_findings_page)
def upload_plan_data(step: Step, application: Application, *, plan: Plan) -> None:
    """Plan data is the numbers behind your plan: areas, flows, ponds and setbacks. The portal checks it
    against the Chapter at once and shows you the findings. A new upload replaces your working copy."""
    application.working_data = plan.as_data()
    application.save(update_fields=["working_data"])


@act("Add a document", by=(Role.APPLICANT,), form=DocumentForm, place="", then=working_copy_page)
def add_document(
    step: Step,
    application: Application,
    *,
    document: Document,
    items: Collection[str],
    engineer_name: str = "",
    license_number: str = "",
    replaces: bool = False,
) -> None:
    """A licensed professional engineer must certify the plan's investigations, designs, computations and
    drawings (15-8-9(a)(9)). The Village sees the file once you file or send it."""
    certified = any(ITEMS[item].certified for item in items)
    if certified and not engineer_name:
        raise Refused("Enter the name of the engineer who certified this file.", "engineer_name")
    if certified and not license_number:
        raise Refused("Enter the license number of the engineer who certified this file.", "license_number")
    step.attach(
        document, ITEMS[next(iter(items))].title if len(items) == 1 else "Plan documents", Audience.PARTIES
    )
    if replaces:
        _take_out(
            application, working_documents(application).filter(item__in=items).exclude(document=document)
        )
    for item in items:
        seal = (
            {"engineer_name": engineer_name, "license_number": license_number}
            if ITEMS[item].certified
            else {}
        )
        application.plan_documents.get_or_create(version=None, item=item, document=document, defaults=seal)
    covers = ITEMS[next(iter(items))].title if len(items) == 1 else f"{len(items)} items"
    step.record(f"{document} was added to the working copy, for: {covers}.", audience=Audience.PARTIES)


@act("Remove this document", by=(Role.APPLICANT,), form=RemoveDocumentForm, place="", then=working_copy_page)
def remove_document(step: Step, application: Application, *, row: PlanDocument) -> None:
    """It is taken out of your working copy. Whatever you have already sent stays on the record."""
    _take_out(application, working_documents(application).filter(pk=row.pk))


def _take_out(application: Application, rows: "QuerySet[PlanDocument]") -> None:
    files = Document.objects.filter(pk__in=[row.document_id for row in rows], audience=Audience.PARTIES)
    rows.delete()
    files.exclude(pk__in=application.plan_documents.values("document")).update(case=None)


@act(
    "Enter plan data for a paper plan",
    by=(Role.ENGINEER, Role.INSPECTOR),
    cites="15-8-9",
    form=PlanDataForm,
    when=lambda application: application.on_paper,
    place="more",
)
def enter_plan_data(step: Step, application: Application, *, plan: Plan) -> None:
    """This is optional. It lets the portal check a plan that came on paper, and moves no clock."""
    last = application.versions.latest("number")
    version = freeze(
        step,
        application,
        PlanVersion.Occasion.ENTERED,
        received_on=step.today,
        data=plan.as_data(),
        documents=last.documents.all(),
    )
    step.record(f"Plan data was entered from the paper plan, as version {version.number}.")
