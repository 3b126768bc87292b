from importlib import import_module

from django.apps import AppConfig

# Importing these registers their acts, in the order in which the case page offers them.
REGISTERING = (
    "meetings.acts",
    "drafts.acts",
    "intake.filing",
    "plans.acts",
    "plans.imports",
    "guided.acts",
    "payments.acts",
    "payments.online",
    "payments.reversals",
    "decisions.acts",
    "information.requests",
    "review.acts",
    "review.comments",
    "review.memorandum",
    "review.rechecking",
    "intake.paper",
    "decisions.paper",
    "information.paper",
    "intake.dates",
    "intake.corrections",
    *("construction.notices", "construction.log", "construction.modifications", "construction.extensions"),
    *("inspections.scheduling", "inspections.recording", "inspections.corrections", "upkeep.sign_off"),
    *("maintenance.practices", "maintenance.drafting", "maintenance.recording", "upkeep.reports"),
    *("guarantees.posting", "guarantees.releases", "off_site.treatment", "upkeep.transfers"),
    *("construction.misses", "upkeep.takeovers"),
    "locations.acts",
    *("sheets.acts", "sheets.corrections", "sheets.rereading", "sheets.upgrading"),
    *("parcels.changes", "parcels.loading", "parcels.lookup", "ponds.acts", "ponds.lines", "ponds.office"),
    "ponds.loading",
    "rounds.returning",
    "pages.kind",
    "pages.listing",
    "applicability.acts",
    "applicability.kind",
)
SHARED = (
    "messages",
    "parties",
    "office_acts",
    "wrong_entries",
    "public_text",
    "money",
    "checks",
    "correspondence",
    "sealing",
    "earlier_seals",
    "joining",
)


class PermitsConfig(AppConfig):
    name = "permits"

    def ready(self) -> None:
        for module in REGISTERING:
            import_module(f"permits.{module}")
        for module in SHARED:
            import_module(f"somerset.core.acts.{module}")
