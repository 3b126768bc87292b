"""What a maintenance agreement must say (15-8-10(c))."""

from datetime import date

from casework.append_only import last_of
from casework.cases.models import Audience, Document
from casework.query_cache import cached
from permits.applications.models import Application
from permits.decisions.models import Prerequisite, is_met
from permits.maintenance.models import Agreement, Recording
from permits.plans.items import AGREEMENT

PROVISIONS = {
    "1": "It identifies each facility and the area that drains to it",
    "2": "It has a maintenance schedule that agrees with the plan",
    "3": "It names who is responsible for long-term maintenance",
    "4": "It requires that party to keep to the schedule",
    "5": "It lets the Village enter to inspect and monitor",
    "6": "The Village keeps public records of inspections, and tells the party the results and corrections",
    "7": "The party is told of problems, and corrects them in the time that the Village sets",
    "8": "The Village may make corrections, and collect the cost on the tax roll or from the guarantee",
}


@cached
def _agreements(application: Application) -> list[Agreement]:
    return list(application.agreements.select_related("document"))


@cached
def recordings_of(application: Application) -> list[Recording]:
    return list(application.recordings.all())


def is_recorded(application: Application) -> bool:
    """The agreement itself, whatever has become of its easements."""
    return any(each.recorded_on and not each.easement for each in recordings_of(application))


def filed_text(application: Application) -> Document | None:
    """The latest agreement that the Village has, whoever drafted it."""
    sent = application.plan_documents.filter(item=AGREEMENT).exclude(version=None).select_related("document")
    known = last_of(each for each in _agreements(application) if each.document.audience == Audience.RECORD)
    texts = [each.document for each in (sent.last(), known) if each]
    return max(texts, key=lambda document: document.pk, default=None)


@cached
def current_agreement(application: Application) -> Agreement | None:
    agreements = _agreements(application)
    text = filed_text(application) if agreements else None
    return last_of(each for each in agreements if each.document == text)


def can_be_signed(application: Application) -> bool:
    agreement = current_agreement(application)
    return bool(agreement and agreement.has_every_provision)


def signed_agreement(application: Application) -> Agreement | None:
    signed = [each for each in _agreements(application) if each.signed_on]
    return last_of(sorted(signed, key=lambda each: each.signed_on or date.min))


@cached
def awaits_check(application: Application) -> bool:
    """Nobody can sign it until the Village has found the eight provisions in it. The text that came with an
    application is let be once that no longer matters."""
    agreement, permit = current_agreement(application), application.permit
    if agreement:  # the old register's may be unchecked too, and is on paper
        return not agreement.is_checked and application.case.events.of("send_agreement").exists()
    if permit and (application.imported or permit.expired or not permit.is_open):
        return False
    return not (is_recorded(application) or is_met(application, Prerequisite.Kind.AGREEMENT_RECORDED))
