"""Drafting the agreement in the form that the Register of Deeds takes (Wis. Stat. 59.43(2m))."""

from typing import Any

from django.core.files.base import ContentFile

from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Audience
from casework.documents.uploads import store
from casework.letters.issuing import print_pdf
from casework.people.entering import Chosen, enter_person
from casework.people.models import Details
from ordinance.names import section
from permits.applications.models import Application, State
from permits.applications.state_machine import PENDING
from permits.maintenance.acts.practices import agreement_page
from permits.maintenance.agreements import check_may_change_agreement, check_practices, check_site
from permits.maintenance.forms.agreement import DraftAgreementForm
from permits.maintenance.from_plan import AS_THE_PLAN_SHOWS, follow_plan
from permits.maintenance.planned import kinds_in, plan_to_cover
from permits.plans.acts.documents import add_document
from permits.plans.required_documents import AGREEMENT

CITES = section("10(c)")
TITLE = "Storm Water Maintenance and Monitoring Agreement"


@act(
    "Draft the agreement",
    on=Application,
    by=(Role.APPLICANT, *OFFICE),
    cites=CITES,
    form=DraftAgreementForm,
    place="",
    tab="upkeep",
    then=agreement_page,
    undo=struck("practices agreements recordings plan_documents", corrected_by="draft_agreement"),
)
def draft_agreement(
    ctx: ActContext, application: Application, *, person: Chosen = None, **terms: Any
) -> None:
    """The portal brings the list of practices up to date with the plan, and writes it from that, with all
    eight provisions that the Chapter requires, ready to sign and record. It takes the place of any earlier
    draft."""
    check_may_change_agreement(application, ctx.case.roles_of(ctx.by))
    plan_data = plan_to_cover(application, for_applicant=ctx.by_party)
    check_site(application)
    changes = follow_plan(ctx, application, plan_data, new_location=AS_THE_PLAN_SHOWS)
    check_practices(application)
    site, practices = ctx.case.site, list(application.current_practices)
    parcels = [parcel.number for parcel in site.parcels.all()]
    context = {"case": ctx.case, "terms": terms, "practices": practices, "parcels": parcels}
    document = store(
        ContentFile(
            print_pdf(TITLE, "permits/maintenance/letters/agreement.html", context),
            "Maintenance agreement.pdf",
        )
    )
    unsent = ctx.by_party and application.state in (State.DRAFT, *PENDING)
    party = enter_person(
        ctx, person, Details(terms["party"], terms["party_address"], terms.get("party_email", ""))
    )
    application.agreements.create(
        document=document,
        terms=terms,
        party=party,
        report_months=terms["report_months"],
        plan_practices=kinds_in(plan_data),
    )
    audience = Audience.PARTIES if unsent else Audience.RECORD
    ctx.attach(document, "Maintenance agreement, drafted by the portal", audience)
    sending = " Send it to the Village as a revision." if unsent and application.is_filed else ""
    ctx.record("\n".join([f"The maintenance agreement was drafted.{sending}", *changes]), audience=audience)
    if unsent:
        add_document.run(ctx, application, document=document, items=[AGREEMENT], replaces=True)
