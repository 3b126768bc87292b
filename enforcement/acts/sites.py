"""Linking a complaint to its sites, whose parties may not read it, whatever office they hold."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q, QuerySet

from casework.accounts.models import OFFICE
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.addresses import Match, at_address
from casework.cases.conflicts_of_interest import inherit_conflicts
from casework.cases.models import Audience, Case
from casework.cases.subjects import Subject
from casework.exceptions import Refused
from enforcement.forms.violations import LinkForm
from enforcement.models import Complaint
from ordinance.names import section
from permits.applications.models import LISTING
from permits.land.history import cases_touching_site
from permits.land.lineage import successors

SITE_KINDS = ("application", LISTING, "violation", "applicability")


def _complaints_about(case: Case, complaints: "QuerySet[Case]") -> set[Case]:
    """Return the complaints that are linked to a site, or at its address, or on land that is or was its own.

    It runs after every act on every site, so it looks among the complaints, not through the land's whole
    history."""
    numbers = {parcel.number for parcel in case.site.parcels.all()}
    numbers |= successors(numbers)
    on_its_land = Q(site__parcels__number__in=numbers) | Q(site__ties__parcel__number__in=numbers)
    at_its_address = at_address(complaints, "site__address", case.site.address, Match.HOUSE)
    return {*complaints.filter(on_its_land | Q(complaint__about=case)), *at_its_address}


def bar_parties_of_its_sites(ctx: ActContext, complaint: Complaint) -> None:
    """Bar from a complaint the parties of each site that it matches or is linked to."""
    sites = cases_touching_site(ctx.case.site).cases.filter(kind__in=SITE_KINDS)
    for site in {*sites, *complaint.about.all()}:
        inherit_conflicts(ctx.case, site)


def bar_parties_from_complaints(ctx: ActContext, subject: Subject) -> None:
    """Bar a site's parties from each complaint about it. A site may be filed, or gain a party, after the
    complaint came."""
    if ctx.case.kind in SITE_KINDS and (complaints := Case.objects.filter(kind="complaint")).exists():
        for complaint in _complaints_about(ctx.case, complaints):
            inherit_conflicts(complaint, ctx.case)


def _links(complaint: Complaint, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the rows that link a complaint to its sites, so that a link can be struck."""
    return [Complaint.about.through.objects.filter(complaint=complaint)]


@act(
    "Link it to a site",
    on=Complaint,
    by=OFFICE,
    cites=section("13(b)"),
    form=LinkForm,
    place="more",
    undo=struck("case__conflicts_of_interest", also=_links),
)
def link_complaint(ctx: ActContext, complaint: Complaint, *, number: str) -> None:
    """Any member of staff who is a party to that site can then no longer read this complaint. The portal does
    this by itself where the land is the same. A violation that is opened from the complaint comes under
    that site's permit."""
    site = Case.objects.filter(kind__in=SITE_KINDS, number=number.strip().upper()).first()
    if site is None:
        raise Refused("No application, pond, violation or determination has that number.", "number")
    complaint.about.add(site)
    ctx.record(f"The complaint was linked to {site}.", audience=Audience.OFFICE)
