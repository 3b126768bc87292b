"""The portal's own draft of the agreement, in the form that the Register of Deeds takes (Wis. Stat.
59.43(2m))."""

from typing import Any

from django import forms
from django.core.files.base import ContentFile

from casework.accounts.models import Role, User
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Audience
from casework.documents.uploads import store
from casework.forms import ProseField
from casework.letters.issuing import print_pdf
from casework.pages import Refused
from permits.applications.models import Application, Contact, State
from permits.applications.state_machine import PENDING
from permits.maintenance.acts.practices import BOTH_SIDES, ShapingForm, agreement_page, may_shape
from permits.maintenance.models import Practice
from permits.plans.acts.documents import add_document
from permits.plans.items import AGREEMENT

CITES = "15-8-10(c)"
TITLE = "Storm Water Maintenance and Monitoring Agreement"
SHORT_TERM = (
    "Keep temporary drainage and erosion controls working until the site is stabilized.\nEstablish "
    "permanent plant cover, and reseed where it fails.\nRemove construction sediment from every practice "
    "before the final inspection."
)
MONITORING = (
    "At each inspection, note whether each practice holds, drains and discharges as it was designed to."
)


def _practices_to_cover(application: Application) -> list[Practice]:
    practices = list(application.current_practices)
    if not application.case.site.legal_description:
        raise Refused("Fill in the site and its legal description first.")
    if not practices:
        raise Refused("List at least one practice first.")
    if unfinished := [each.name for each in practices if not (each.location and each.drainage_acres)]:
        raise Refused(f"Give the location and drainage area of each practice first: {', '.join(unfinished)}.")
    return practices


class DraftForm(ShapingForm):
    button = "Draft the agreement"
    owner = forms.CharField(label="Owner of the land, as named on the deed", max_length=200)
    owner_signer = forms.CharField(label="Who will sign for the owner", max_length=200)
    party = forms.CharField(label="Who is responsible for long-term maintenance", max_length=200)
    party_address = ProseField("Their mailing address", rows=3, max_length=300)
    party_email = forms.EmailField(label="Their e-mail address", max_length=254, required=False)
    party_signer = forms.CharField(
        label="Who will sign for them, if they are not the owner", max_length=200, required=False
    )
    short_term = ProseField("Short-term duties, during and just after construction", initial=SHORT_TERM)
    monitoring = ProseField(
        "Monitoring",
        rows=3,
        initial=MONITORING,
        help_text="Add any sampling of quality, temperature or quantity that the plan or permit calls for.",
    )
    report_months = forms.IntegerField(
        label="Months between reports to the Village", min_value=1, max_value=60, initial=12
    )
    village_signer = forms.CharField(label="Who will sign for the Village", max_length=200, required=False)
    drafted_by = forms.CharField(
        label="Drafted by",
        max_length=100,
        help_text="State law requires the name of a person or a government agency.",
    )

    def prepare(self) -> None:
        super().prepare()
        _practices_to_cover(self.subject)
        contacts = {contact.part: contact for contact in self.subject.contacts.all()}
        if owner := contacts.get(Contact.Part.LANDOWNER):
            self.initial["owner"] = owner.name
        if party := contacts.get(Contact.Part.MAINTAINER):
            self.initial |= {"party": party.name, "party_address": party.address, "party_email": party.email}
        if inspector := User.objects.holding(Role.INSPECTOR).first():
            self.initial["village_signer"] = inspector.name
        if last := self.subject.agreements.exclude(terms={}).last():
            self.initial |= last.terms


@act(
    "Draft the agreement",
    on=Application,
    by=BOTH_SIDES,
    cites=CITES,
    form=DraftForm,
    place="",
    tab="upkeep",
    then=agreement_page,
    undo=struck("agreements recordings", corrected_by="draft_agreement"),
)
def draft_agreement(ctx: ActContext, application: Application, **terms: Any) -> None:
    """The portal writes it from the list of practices, with all eight provisions that the Chapter requires,
    ready to sign and record. It takes the place of any earlier draft."""
    may_shape(application, ctx.case.roles_of(ctx.by))
    site, practices = ctx.case.site, _practices_to_cover(application)
    parcels = [parcel.number for parcel in site.parcels.all()]
    context = {"case": ctx.case, "terms": terms, "practices": practices, "parcels": parcels}
    document = store(
        ContentFile(
            print_pdf(TITLE, "permits/maintenance/letters/agreement.html", context),
            "Maintenance agreement.pdf",
        )
    )
    unsent = ctx.by_party and application.state in (State.DRAFT, *PENDING)
    application.agreements.create(document=document, terms=terms, report_months=terms["report_months"])
    audience = Audience.PARTIES if unsent else Audience.RECORD
    ctx.attach(document, "Maintenance agreement, drafted by the portal", audience)
    sending = " Send it to the Village as a revision." if unsent and application.is_filed else ""
    ctx.record(f"The maintenance agreement was drafted.{sending}", audience=audience)
    if unsent:
        add_document.run(ctx, application, document=document, items=[AGREEMENT], replaces=True)
