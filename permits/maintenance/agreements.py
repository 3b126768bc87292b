"""What a maintenance agreement must say (15-8-10(c)), and how far a site's agreement has come."""

from collections.abc import Collection
from datetime import date

from casework.accounts.models import Role
from casework.append_only import last_of
from casework.cases.models import Audience, Document
from casework.exceptions import Refused
from casework.query_cache import cached
from ordinance.names import section
from permits.applications.models import Application
from permits.decisions.models import Prerequisite, is_met
from permits.maintenance.models import Agreement, Recording
from permits.maintenance.planned import changes_since, kinds_in, plan_to_cover
from permits.plans.required_documents import AGREEMENT

PROVISIONS = {
    "1": "It identifies each facility and the area that drains to it",
    "2": "It has a maintenance schedule that agrees with the plan",
    "3": "It names who is responsible for long-term maintenance",
    "4": "It requires that party to keep to the schedule",
    "5": "It lets the Village enter to inspect and monitor",
    "6": (
        "The Village keeps public records of inspections, and tells the party the results and corrective "
        "actions"
    ),
    "7": "The party is told of problems, and corrects them in the time that the Village sets",
    "8": "The Village may take corrective action, and collect the cost on the tax roll or from the guarantee",
}


@cached
def _agreements(application: Application) -> list[Agreement]:
    return list(application.agreements.select_related("document"))


@cached
def recordings_of(application: Application) -> list[Recording]:
    return list(application.recordings.all())


def is_recorded(application: Application) -> bool:
    """Return whether the agreement itself is recorded, whatever has become of its easements."""
    return any(recording.recorded_on and not recording.easement for recording in recordings_of(application))


def filed_text(application: Application) -> Document | None:
    """Return the latest text of the agreement that the Village has, whoever drafted it."""
    sent = application.plan_documents.filter(item=AGREEMENT).exclude(version=None).select_related("document")
    on_record = last_of(
        agreement for agreement in _agreements(application) if agreement.document.audience == Audience.RECORD
    )
    texts = [row.document for row in (sent.last(), on_record) if row]
    return max(texts, key=lambda document: document.pk, default=None)


@cached
def current_agreement(application: Application) -> Agreement | None:
    """Return the `Agreement` of the filed text, or None if that text has none yet."""
    agreements = _agreements(application)
    text = filed_text(application) if agreements else None
    return last_of(agreement for agreement in agreements if agreement.document == text)


def can_be_signed(application: Application) -> bool:
    agreement = current_agreement(application)
    return bool(agreement and agreement.has_every_provision and not changes_since(agreement, application))


def note_plan_agreed_on(application: Application) -> None:
    """Before the plan changes, take it for the one that each checked text covers, if that was never noted."""
    for agreement in _agreements(application):
        if agreement.is_checked and agreement.plan_practices is None:
            is_unsent = agreement.document.audience == Audience.PARTIES
            if (kinds := kinds_in(plan_to_cover(application, for_applicant=is_unsent))) is not None:
                application.agreements.filter(pk=agreement.pk).update(plan_practices=kinds)


def signed_agreement(application: Application) -> Agreement | None:
    """Return the agreement that was signed last, which is the one that binds."""
    signed = [agreement for agreement in _agreements(application) if agreement.signed_on]
    return last_of(sorted(signed, key=lambda agreement: agreement.signed_on or date.min))


@cached
def awaits_check(application: Application) -> bool:
    """Return whether the Village has yet to check the text for the eight provisions, without which nobody can
    sign it. The text that came with an application is let be once that no longer matters."""
    agreement, permit = current_agreement(application), application.permit
    if agreement:  # one imported from the old register is unchecked too, but is on paper
        return not agreement.is_checked and application.case.events.of("send_agreement").exists()
    if permit and (application.imported or permit.expired or not permit.is_open):
        return False
    return not (is_recorded(application) or is_met(application, Prerequisite.Kind.AGREEMENT_RECORDED))


def check_site(application: Application) -> None:
    """Refuse a draft of the agreement until the site is described and its list of practices is begun."""
    if not application.case.site.legal_description:
        raise Refused("Fill in the site and its legal description first.")
    if not application.current_practices:
        raise Refused("List at least one practice first.")


def check_practices(application: Application) -> None:
    """Refuse a draft of the agreement if the site or any practice is not described well enough."""
    check_site(application)
    if unfinished := [
        practice.name
        for practice in application.current_practices
        if not (practice.location and practice.drainage_acres)
    ]:
        raise Refused(
            f"Give the location and drainage area of each practice first: {', '.join(unfinished)}. If one is "
            "not on the list yet, choose “List the plan's practices”."
        )


def check_may_change_agreement(application: Application, roles: Collection[str]) -> None:
    """Refuse someone who may not change what the agreement covers. A draft application is the applicant's
    alone. Once the agreement is signed, only the Village changes it."""
    if Role.APPLICANT not in roles and not application.is_filed:
        raise Refused("The application has not been filed yet.")
    if Role.APPLICANT in roles and application.agreements.exclude(signed_on=None).exists():
        raise Refused("The agreement is signed, so only the Village can change this. Send it a message.")


def describe_lacking(lacking: list[str]) -> str:
    """Say which provisions, given by number, the agreement lacks."""
    lines = (f"{PROVISIONS[number]} ({section('10(c)')}({number}))." for number in lacking)
    lacks = f"The maintenance agreement lacks {len(lacking)} of the eight provisions."
    return "\n".join([lacks, "It must be changed so that this is true:", *lines])
