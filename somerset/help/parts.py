"""Which part of the manual each page of the portal links to."""

from django.http import HttpRequest

from casework.acts.wrapper import ACTS
from casework.cases.models import Case
from somerset.help.manual import CONTENTS, url_of

# By a route's name, a kind of case and its tab, or the module or package of the page's view or act. The most
# particular one holds.
PARTS = {
    "allauth": "questions",
    "appeals": "appeals",
    "appeals.acts.decisions": "appeals#what-a-decision-does",
    "appeals.acts.figures": "appeals#confirming-or-correcting-a-figure",
    "appeals.acts.filing": "appeals#filing",
    "appeals.views.members": "commission",
    "start_appeal": "appeals#filing",
    "casework.accounts": "records#people",
    "casework.acts": "mistakes#afterward",
    "casework.cases": "reviewing#other-work",
    "casework.cases.acts.parties": "applying#working-with-others",
    "casework.cases.acts.public_text": "public-records#what-the-public-sees",
    "casework.deadlines": "records#the-office-calendar",
    "deadline": "readings#counting-days",
    "casework.documents": "public-records#seal-or-redact",
    "casework.editions": "amending#when-one-is-entered-late",
    "casework.ledger": "mistakes#money",
    "casework.letters": "letters",
    "letterhead": "letters#set-up-the-paper",
    "casework.mail": "mistakes#mail-that-did-not-go",
    "casework.mail.office": "letters#connect-the-mailbox",
    "casework.mail.recipients": "letters#when-an-e-mail-counts",
    "casework.payments": "paying-online",
    "casework.people": "sites#owners-and-permittees",
    "casework.village": "letters#set-up-the-paper",
    "enforcement": "enforcement#notices-and-orders",
    "enforcement.acts.complaints": "enforcement#complaints",
    "enforcement.acts.court": "enforcement#court",
    **{
        f"enforcement.acts.{module}": "enforcement#the-villages-costs"
        for module in ("bills", "costs", "guarantees", "payments", "reversals", "tax_roll")
    },
    "complain": "enforcement#complaints",
    "track_complaint": "enforcement#complaints",
    "tax_roll": "enforcement#the-villages-costs",
    "permits.amending": "amending",
    "permits.amending.acts": "amending#when-one-is-entered-late",
    "permits.amending.overcharges": "amending#change-the-fee",
    "permits.applications": "applying",
    "permits.applications.acts.corrections": "mistakes#afterward",
    "permits.applications.acts.paper": "paper-plans#take-in-the-files",
    "enter_paper": "paper-plans#take-in-the-files",
    "permits.construction": "sites",
    "permits.construction.acts.modifications": "sites#when-plans-change",
    "permits.decisions": "reviewing#deciding",
    "permits.fees": "records",
    "permits.fees.acts.reversals": "mistakes#money",
    "permits.guarantees": "sites#the-financial-guarantee",
    "permits.inspections": "reference#inspections",
    "permits.inspections.acts.corrective_actions": "ponds#follow-a-corrective-action",
    "permits.inspections.views": "ponds#make-a-round",
    "permits.land": "land",
    "permits.maintenance": "sites#the-maintenance-agreement",
    "permits.maintenance.acts.listing": "ponds#say-what-the-village-may-require",
    "permits.maintenance.acts.takeovers": "sites#when-land-is-sold",
    "permits.maintenance.acts.transfers": "sites#when-land-is-sold",
    "permits.maintenance.views": "ponds",
    "permits.off_site": "sites#off-site-treatment",
    "permits.owners": "ponds#answer-an-owner",
    "permits.owners.views": "ponds#if-the-pond-is-yours",
    "permits.plans": "applying#plan-data",
    "permits.plans.acts.file_corrections": "paper-plans#put-it-right",
    "permits.plans.acts.sheets": "drawings",
    "permits.plans.views.average_year": "average-year",
    "permits.plans.views.comparisons": "drawings#compare",
    "permits.plans.views.sheets": "drawings#the-approved-set",
    "permits.plans.views.versions": "plan-data#findings",
    "permits.plans.views.viewer": "drawings#look-and-measure",
    "permits.plans.views.what_if": "average-year#try-a-change",
    "rainfall": "engineer#your-settings",
    "permits.review": "engineer",
    "permits.review.acts.design": "engineer#review-the-design",
    "permits.review.views.design": "engineer#review-the-design",
    "permits.review.views.limits": "engineer#your-settings",
    "permits.review.acts.paper": "paper-plans",
    "permits.review.acts.requests": "reviewing#deciding",
    "permits.screening": "homeowners",
    "somerset.backups": "backups",
    "somerset.backups.recovery_views": "backups#get-the-portal-back",
    "recovery_key": "backups#print-the-recovery-key",
    "second_place": "backups#add-a-second-place",
    "somerset.chapter": "letters#look-up-a-citation",
    "somerset.legacy_import": "moving-in",
    "somerset.inbox": "mailbox",
    "somerset.mail": "letters#send-the-days-mail",
    "somerset.map": "land#use-the-map",
    "somerset.office": "records",
    "somerset.records_requests": "public-records#a-records-request",
    "somerset.register": "public-records#what-the-public-sees",
    "somerset.reports": "reports",
    "somerset.search": "records#find-a-case-or-a-pond",
    "somerset.title_letters": "land#answer-a-title-company",
    "all_applications": "records#find-a-case-or-a-pond",
    "my_applications": "applying",
    "application": "reviewing#reading-a-case",
    "application/plan": "engineer",
    "application/permit": "reviewing#deciding",
    "application/construction": "sites",
    "application/upkeep": "sites#the-maintenance-agreement",
    "application/money": "mistakes#money",
    "applicability": "reviewing#other-work",
    "listing": "ponds",
    "complaint": "enforcement#complaints",
    "violation": "enforcement#notices-and-orders",
    "violation/costs": "enforcement#the-villages-costs",
    "violation/court": "enforcement#court",
    "appeal": "appeals",
    "/disputes": "enforcement",
    "/deadlines": "readings#counting-days",
    "/letters": "letters",
    "/history": "mistakes#afterward",
}
# Pages that are written for staff, and what someone outside the office reads in place of each.
FOR_THE_PUBLIC = {
    "reviewing": "applying#after-you-file",
    "engineer": "applying#after-you-file",
    "mistakes": "applying#after-you-file",
    "letters": "applying#after-you-file",
    "records": "applying",
    "public-records": "applying",
}
# For a page that has no part of its own, such as Your work.
OWN_PAGES = {"clerk": "records", "inspector": "reviewing", "engineer": "engineer", "commission": "commission"}


def _and_its_packages(module: str) -> list[str]:
    names = module.split(".")
    return [".".join(names[:depth]) for depth in range(len(names), 0, -1)]


def _names_of(request: HttpRequest, case: Case | None) -> list[str]:
    """Return what the page could be listed under, the most particular first."""
    match = request.resolver_match
    if match is None:
        return []
    if match.url_name == "act" and (act := ACTS.get(match.kwargs["name"])):
        return _and_its_packages(act.run.__module__)
    if match.url_name in ("case", "case_tab") and case:
        tab = match.kwargs.get("tab", "")
        return [f"{case.kind}/{tab}", f"/{tab}", case.kind]
    return [match.url_name or "", *_and_its_packages(match.func.__module__)]


def help_url(request: HttpRequest, case: Case | None, query: str) -> str:
    """Return the address of the part of the manual that is about this page, for whoever is reading it."""
    offices = getattr(getattr(request, "user", None), "offices", [])
    own_page = OWN_PAGES[offices[0]] if offices else CONTENTS
    part = next((PARTS[name] for name in _names_of(request, case) if name in PARTS), own_page)
    return url_of(part if offices else FOR_THE_PUBLIC.get(part.partition("#")[0], part), query)
