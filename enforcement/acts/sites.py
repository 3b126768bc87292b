"""Linking a complaint to its sites, whose parties may not read it, whatever office they hold."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import OFFICE
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.addresses import Match, at_address
from casework.cases.conflicts_of_interest import inherit_conflicts
from casework.cases.models import Audience, Case, Site
from casework.cases.subjects import Subject
from casework.exceptions import Refused
from enforcement.forms.violations import LinkForm
from enforcement.models import Complaint
from permits.applications.models import LISTING

SITE_KINDS = ("application", LISTING, "violation", "applicability")


def _cases_at(site: Site, cases: "QuerySet[Case]") -> list[Case]:
    """Return the cases that share a parcel, an address, or a house number and street with this site."""
    on_its_parcels = cases.filter(site__parcels__in=site.parcels.all())
    return list({*on_its_parcels, *at_address(cases, "site__address", site.address, Match.HOUSE)})


def bar_parties_of_its_sites(ctx: ActContext, complaint: Complaint) -> None:
    """Bar from a complaint the parties of each site that it matches or is linked to."""
    sites = Case.objects.filter(kind__in=SITE_KINDS, number__isnull=False)
    for site in {*_cases_at(ctx.case.site, sites), *complaint.about.all()}:
        inherit_conflicts(ctx.case, site)


def bar_parties_from_complaints(ctx: ActContext, subject: Subject) -> None:
    """Bar a site's parties from each complaint about it. A site may be filed, or gain a party, after the
    complaint came."""
    if ctx.case.kind in SITE_KINDS and (complaints := Case.objects.filter(kind="complaint")).exists():
        linked = complaints.filter(complaint__about=ctx.case)
        for complaint in {*_cases_at(ctx.case.site, complaints), *linked}:
            inherit_conflicts(complaint, ctx.case)


def _links(complaint: Complaint, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the rows that link a complaint to its sites, so that a link can be struck."""
    return [Complaint.about.through.objects.filter(complaint=complaint)]


@act(
    "Link it to a site",
    on=Complaint,
    by=OFFICE,
    cites="15-8-13(b)",
    form=LinkForm,
    place="more",
    undo=struck("case__conflicts_of_interest", also=_links),
)
def link_complaint(ctx: ActContext, complaint: Complaint, *, number: str) -> None:
    """Any member of staff who is a party to that site can then no longer read this complaint. The portal does
    this by itself where the address or parcel number matches."""
    site = Case.objects.filter(kind__in=SITE_KINDS, number=number.strip().upper()).first()
    if site is None:
        raise Refused("No application, pond, violation or determination has that number.", "number")
    complaint.about.add(site)
    ctx.record(f"The complaint was linked to {site}.", audience=Audience.OFFICE)
