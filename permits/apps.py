from importlib import import_module

from django.apps import AppConfig

# Importing these registers their acts, in the order in which the case page offers them.
REGISTERING = (
    "meetings.acts",
    "applications.drafts",
    "applications.filing",
    "plans.acts",
    "plans.imports",
    "guided.acts",
    "fees.acts",
    "fees.online",
    "fees.reversals",
    "decisions.acts",
    "review.information",
    "review.acts",
    "review.comments",
    "review.memorandum",
    "applications.paper",
    "decisions.paper",
    "review.paper",
    "applications.dates",
    "applications.corrections",
    *("construction.notices", "construction.log", "construction.modifications", "construction.extensions"),
    *("inspections.scheduling", "inspections.recording", "inspections.corrections", "inspections.sign_off"),
    *("maintenance.practices", "maintenance.drafting", "maintenance.recording", "maintenance.upkeep"),
    *("guarantees.posting", "guarantees.releases", "off_site.treatment", "construction.transfers"),
    *("construction.misses", "maintenance.takeovers"),
    "locations.acts",
    "applications.kind",
    "applicability.acts",
    "applicability.kind",
)
SHARED = ("messages", "parties", "office_acts", "wrong_entries", "money")


class PermitsConfig(AppConfig):
    name = "permits"

    def ready(self) -> None:
        for module in REGISTERING:
            import_module(f"permits.{module}")
        for module in SHARED:
            import_module(f"somerset.core.cases.{module}")
