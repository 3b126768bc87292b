"""Which sites a complaint is about. Their parties may not read it, whatever office they hold."""

import re
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import OFFICE
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.conflicts_of_interest import inherit_conflicts
from casework.cases.models import Audience, Case, Site
from casework.cases.subjects import Subject
from casework.pages import Refused
from casework.words import searchable
from enforcement.acts.complaints import CITES
from enforcement.forms.violations import LinkForm
from enforcement.models import Complaint
from permits.applications.models import LISTING

SITES = ("application", LISTING, "violation", "applicability")
# A house number and its street's own name, however the rest of the address is spelled.
STREET = re.compile(r"\b(\d+)\s+(?:(?:[nsew]|north|south|east|west)\b\.?\s+)?(\w+)")


def _matching(site: Site, cases: "QuerySet[Case]") -> list[Case]:
    address = searchable(site.address)
    streets = set(STREET.findall(address))
    found = set(cases.filter(site__parcels__in=site.parcels.all()))
    found.update(cases.filter(site__address__iexact=site.address) if address else ())
    for number, _ in streets:
        near = cases.filter(site__address__contains=f"{number} ").select_related("site")
        found.update(each for each in near if streets & set(STREET.findall(searchable(each.site.address))))
    return list(found)


def shut_out_its_sites(ctx: ActContext, complaint: Complaint) -> None:
    sites = Case.objects.filter(kind__in=SITES, number__isnull=False)
    for site in {*_matching(ctx.case.site, sites), *complaint.about.all()}:
        inherit_conflicts(ctx.case, site)


def shut_out_of_its_complaints(ctx: ActContext, subject: Subject) -> None:
    """A site may be filed, or gain a party, after the complaint came."""
    if ctx.case.kind in SITES and (complaints := Case.objects.filter(kind="complaint")).exists():
        linked = complaints.filter(complaint__about=ctx.case)
        for complaint in {*_matching(ctx.case.site, complaints), *linked}:
            inherit_conflicts(complaint, ctx.case)


def _links(complaint: Complaint, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    return [Complaint.about.through.objects.filter(complaint=complaint)]


@act(
    "Link it to a site",
    on=Complaint,
    by=OFFICE,
    cites=CITES,
    form=LinkForm,
    place="more",
    undo=struck("case__conflicts_of_interest", also=_links),
)
def link_complaint(ctx: ActContext, complaint: Complaint, *, number: str) -> None:
    """Any member of staff who is a party to that site can then no longer read this complaint. The portal does
    this by itself where the address or parcel number matches."""
    site = Case.objects.filter(kind__in=SITES, number=number.strip().upper()).first()
    if site is None:
        raise Refused("No application, pond, violation or determination has that number.", "number")
    complaint.about.add(site)
    ctx.record(f"The complaint was linked to {site}.", audience=Audience.OFFICE)
