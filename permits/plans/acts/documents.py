"""Changes to the applicant's working copy. Only a sketch reaches the Village before it is filed or sent."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import WORKING_COPY, final
from casework.acts.wrapper import act
from casework.cases.models import Audience, Document
from casework.documents.sheets import why_unreadable
from casework.documents.uploads import UploadBatch
from casework.exceptions import Refused
from permits.applications.models import Application
from permits.plans.forms.documents import DocumentForm, FilesForm, RemoveDocumentForm, SketchForm
from permits.plans.model_detection import MAY_HOLD_FIGURES, survey_ahead
from permits.plans.models import PlanDocument, PlanVersion
from permits.plans.required_documents import ITEMS, OTHER, SKETCH
from permits.plans.versions import copy_documents, working_copy_page, working_documents


@act(
    "Add a document",
    on=Application,
    by=(Role.APPLICANT,),
    form=DocumentForm,
    place="",
    tab="plan",
    then=working_copy_page,
    undo=WORKING_COPY,
)
def add_document(
    ctx: ActContext,
    application: Application,
    *,
    document: Document,
    items: Collection[str],
    engineer_name: str = "",
    license_number: str = "",
    replaces: bool = False,
    relabel: bool = False,
) -> None:
    """A licensed professional engineer must certify the plan's investigations, designs, computations and
    drawings ({chapter}-9(a)(9)). The Village sees the file once you file or send it."""
    certified = any(ITEMS[item].certified for item in items)
    if certified and not engineer_name:
        raise Refused("Enter the name of the engineer who certified this file.", "engineer_name")
    if certified and not license_number:
        raise Refused("Enter the license number of the engineer who certified this file.", "license_number")
    only_item = ITEMS[next(iter(items))].title if len(items) == 1 else ""
    ctx.attach(document, only_item or "Plan documents", Audience.PARTIES)
    existing_rows = working_documents(application).filter(document=document)
    carried_over: Mapping[str, Any] = (
        existing_rows.values("came_with_id", "replaces_sheets", "sheet_choices").first() or {}
    )
    if relabel:
        existing_rows.delete()
    if replaces:
        _take_out(
            application, working_documents(application).filter(item__in=items).exclude(document=document)
        )
    seal = {"engineer_name": engineer_name, "license_number": license_number}
    for item in items:
        details = {**carried_over, **(seal if ITEMS[item].certified else {})}
        application.plan_documents.get_or_create(version=None, item=item, document=document, defaults=details)
    if any(ITEMS[item].role in MAY_HOLD_FIGURES for item in items):
        survey_ahead([document])
    covers = only_item or f"{len(items)} items"
    text = f"{document} was added to the working copy, for: {covers}."
    if problem := why_unreadable(document):
        text += f" The Village cannot view it in the portal. {problem}"
    ctx.record(text, audience=Audience.PARTIES)


@act(
    "Add a sketch",
    on=Application,
    by=(Role.APPLICANT,),
    form=SketchForm,
    place="",
    tab="plan",
    undo=WORKING_COPY,
)
def add_sketch(ctx: ActContext, application: Application, *, document: Document) -> None:
    """It needs no engineer. The Village can see it once you have requested your meeting, and it is filed
    with your application."""
    ctx.attach(document, ITEMS[SKETCH].title, Audience.BOTH)
    application.plan_documents.get_or_create(version=None, item=SKETCH, document=document)
    ctx.record(f"A sketch was added: {document}.", audience=Audience.BOTH)


@act(
    "Upload several files",
    on=Application,
    by=(Role.APPLICANT,),
    form=FilesForm,
    place="",
    tab="plan",
    undo=WORKING_COPY,
)
def upload_files(ctx: ActContext, application: Application, *, files_chosen: UploadBatch) -> None:
    """They are listed under "Other information" until you say what each one contains."""
    for document in files_chosen.documents:
        ctx.attach(document, ITEMS[OTHER].title, Audience.PARTIES)
        application.plan_documents.create(item=OTHER, document=document)
    survey_ahead(files_chosen.documents)
    text = f"Uploaded: {', '.join(map(str, files_chosen.documents))}. Say what each file contains."
    ctx.record(" ".join([text, *files_chosen.refusals]), audience=Audience.PARTIES)


@act(
    "Remove this document",
    on=Application,
    by=(Role.APPLICANT,),
    form=RemoveDocumentForm,
    place="",
    tab="plan",
    then=working_copy_page,
    undo=WORKING_COPY,
)
def remove_document(ctx: ActContext, application: Application, *, row: PlanDocument) -> None:
    """It is taken out of your working copy. Whatever you have already sent stays on the record."""
    _take_out(application, working_documents(application).filter(pk=row.pk))


@act(
    "Discard the changes that are not sent",
    on=Application,
    by=(Role.APPLICANT,),
    when=lambda application: application.has_changes_to_send,
    place="",
    tab="plan",
    undo=final("The changes were the applicant's own, and had not been sent."),
)
def discard_changes(ctx: ActContext, application: Application) -> None:
    """Your plan data and documents go back to the version that the Village has. This cannot be undone.
    Answers to comments are kept."""
    plan = put_back_working_copy(application)
    ctx.record(f"The working copy was put back to plan version {plan.number}.", audience=Audience.PARTIES)


def put_back_working_copy(application: Application) -> PlanVersion:
    """Make the working copy the same as the Village's version again, and return that version."""
    plan = application.plan_to_build_on
    assert plan is not None
    sent, working = plan.documents.in_order_of_arrival(), working_documents(application)
    unchanged = {row.as_sent for row in sent} & {row.as_sent for row in working}
    _take_out(application, working.filter(pk__in=[row.pk for row in working if row.as_sent not in unchanged]))
    copy_documents((row for row in sent if row.as_sent not in unchanged), None)
    application.working_data = plan.data
    application.save(update_fields=["working_data"])
    return plan


def _take_out(application: Application, rows: "QuerySet[PlanDocument]") -> None:
    """Delete these rows, and take off the case each unsent file that no other row holds."""
    # A sketch is sent once the case is before the Village.
    unsent = [Audience.PARTIES] if application.case.before_village else [Audience.PARTIES, Audience.BOTH]
    files = Document.objects.filter(pk__in=[row.document_id for row in rows], audience__in=unsent)
    rows.delete()
    files.exclude(pk__in=application.plan_documents.values("document")).update(case=None)
