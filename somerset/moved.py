"""Modules that a release had under another name. The old name imports the very same module."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MOVED = {
    "permits.applications.completeness": "permits.decisions.completeness",
    "permits.applications.corrections": "permits.intake.corrections",
    "permits.applications.dates": "permits.intake.dates",
    "permits.applications.drafts": "permits.drafts.acts",
    "permits.applications.filing": "permits.intake.filing",
    "permits.applications.kind": "permits.pages.kind",
    "permits.applications.paper": "permits.intake.paper",
    "permits.applications.queues": "permits.pages.queues",
    "permits.applications.site_panels": "permits.pages.site_panels",
    "permits.applications.standing": "permits.pages.standing",
    "permits.applications.tasklist": "permits.drafts.tasklist",
    "permits.applications.views": "permits.pages.drafts",
    "permits.construction.transfers": "permits.upkeep.transfers",
    "permits.construction.views": "permits.pages.site",
    "permits.decisions.prerequisites": "permits.prerequisites.meeting",
    "permits.fees.acts": "permits.payments.acts",
    "permits.fees.online": "permits.payments.online",
    "permits.fees.reversals": "permits.payments.reversals",
    "permits.inspections.sign_off": "permits.upkeep.sign_off",
    "permits.maintenance.upkeep": "permits.upkeep.reports",
    "permits.maintenance.views": "permits.upkeep.views",
    "permits.plans.views": "permits.pages.plans",
    "permits.review.clocks": "permits.decisions.clocks",
    "permits.review.information": "permits.information.requests",
    "permits.review.paper": "permits.information.paper",
    "permits.review.views": "permits.pages.review",
    "somerset.core.accounts.adapter": "somerset.core.sign_in.adapter",
    "somerset.core.accounts.first_account": "somerset.core.sign_in.first_account",
    "somerset.core.accounts.second_factor": "somerset.core.sign_in.second_factor",
    "somerset.core.accounts.staff": "somerset.core.sign_in.staff",
    "somerset.core.accounts.urls": "somerset.core.sign_in.urls",
    "somerset.core.accounts.views": "somerset.core.sign_in.views",
    "somerset.core.cases.act_pages": "somerset.core.acts.pages",
    "somerset.core.cases.acts": "somerset.core.acts.wrapper",
    "somerset.core.cases.interests": "somerset.core.acts.interests",
    "somerset.core.cases.linked": "somerset.core.acts.linked",
    "somerset.core.cases.messages": "somerset.core.acts.messages",
    "somerset.core.cases.office_acts": "somerset.core.acts.office_acts",
    "somerset.core.cases.page": "somerset.core.acts.case_page",
    "somerset.core.cases.parties": "somerset.core.acts.parties",
    "somerset.core.cases.standing": "somerset.core.clocks.standing",
    "somerset.core.cases.urls": "somerset.core.acts.urls",
    "somerset.core.clocks.management.commands.run_clocks": "somerset.core.management.commands.run_clocks",
    "somerset.core.clocks.tasks": "somerset.core.mail.sweeping",
    "somerset.core.notices.delivery": "somerset.core.mail.delivery",
    "somerset.core.notices.tasks": "somerset.core.mail.tasks",
    "somerset.core.notices.urls": "somerset.core.mail.urls",
    "somerset.core.notices.views": "somerset.core.mail.views",
}


class Moved(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


sys.meta_path.append(Moved())
