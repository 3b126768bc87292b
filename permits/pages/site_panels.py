"""What the case page shows of the site itself: its construction, inspections, agreement and money."""

from typing import Any

from django.db.models import prefetch_related_objects

from permits.applications.life import GRANTED
from permits.applications.models import Application
from permits.construction.log_clocks import entries_of, owed_entries, shutdowns_of
from permits.guarantees import ledger
from permits.guarantees.models import Guarantee, Portion
from permits.inspections.clocks import lacking_for_sign_off
from permits.inspections.models import inspections_of, yet_to_make
from permits.maintenance.provisions import current_agreement, recordings_of
from permits.maintenance.responsibility import who_owes
from permits.off_site.models import lapsed_fees, owed
from somerset.core.accounts.models import OFFICE, Role
from somerset.core.cases.models import audiences
from somerset.core.localtime import today
from somerset.core.records import last_of

Shown = dict[str, Any] | None


def construction(application: Application, roles: set[Role]) -> Shown:
    if (permit := application.permit) is None:
        return None
    return {
        "permit": permit,
        "notices": application.required_notices.all(),
        "entries": len(entries_of(application)),
        "shutdowns": [
            each for each in shutdowns_of(application) if not each.objected_on and each.last_day >= today()
        ],
        "missed": sum(each.missed for each in owed_entries(application)),
        "modifications": [each.modification for each in application.modified_plans],
        "lots": application.lots.prefetch_related("parcel", "split_from"),
        "renewals": application.renewals.exclude(case__number=None).values_list("case__number", flat=True),
    }


def inspections(application: Application, roles: set[Role]) -> Shown:
    permit = application.permit
    if not (permit or application.is_listed or inspections_of(application)):
        return None
    done = [each for each in reversed(inspections_of(application)) if each.done_on]
    prefetch_related_objects(done, "photographs", "corrective_actions__photographs")
    letters = application.case.letters.filter(audience__in=audiences(roles))
    at_sign_off = permit and permit.is_open and permit.completed_on
    return {
        "awaited": yet_to_make(application),
        "done": done,
        "readable": list(letters.values_list("pk", flat=True)),
        "answers": Role.APPLICANT not in roles or who_owes(application) == Role.APPLICANT,
        "as_built": application.as_builts.select_related("document").last(),
        "lacking": lacking_for_sign_off(application) if at_sign_off else [],
    }


def maintenance(application: Application, roles: set[Role]) -> Shown:
    if not application.is_filed:
        return None
    texts = [each for each in recordings_of(application) if not each.easement]
    return {
        "practices": application.practices.filter(retired_on=None).count(),
        "agreement": current_agreement(application),
        "recorded": last_of(each for each in texts if each.recorded_on),
        "to_record": any(not each.recorded_on for each in texts),
        "party": application.responsibilities.last(),
    }


def _portion(application: Application, required: Guarantee, portion: Portion) -> dict[str, object]:
    held = ledger.held(application, portion=portion)
    return {
        "name": portion.label,
        "required": getattr(required, portion),
        "held": held,
        "lapsed": held - ledger.drawable(application, portion),
        "has_served": ledger.served(application, portion),
    }


def guarantee(application: Application, roles: set[Role]) -> Shown:
    required = ledger.required_of(application)
    may_require = application.state in GRANTED and Role.INSPECTOR in roles
    if not (required or may_require) or not roles & {Role.APPLICANT, *OFFICE}:
        return None
    return {
        "required": required,
        "portions": [_portion(application, required, each) for each in Portion] if required else [],
        "shortfall": ledger.shortfall(application),
        "instruments": [
            (each, ledger.held(application, instrument=each)) for each in application.instruments.all()
        ],
        "entries": application.guarantee_entries.select_related("reversal"),
    }


def off_site(application: Application, roles: set[Role]) -> Shown:
    treatments = application.treatments.select_related("facility")
    charges = application.charges.select_related("reversal")
    if not (treatments or charges or application.alternative_submittals):
        return None
    balance = owed(application)
    return {
        "treatments": treatments,
        "charges": charges,
        "owed": balance,
        "refund": -balance,
        "lapsed": lapsed_fees(application),
    }
