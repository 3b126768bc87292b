"""Which cases rest on an amendment, and which should."""

from datetime import date

from django.db.models import Q, QuerySet
from django.utils.timezone import localdate

from casework.cases.models import Case
from casework.editions.adopting import cases_reached_by
from casework.editions.history import differences
from casework.editions.models import Amendment
from casework.letters.models import Letter
from permits.applications.models import KIND, Application
from permits.applications.state_machine import FILED, IN_REVIEW
from permits.decisions.periods import sooner_period


def cases_using(amendment: Amendment) -> QuerySet[Case]:
    """Return the cases that keep an amendment as their edition or their rate. A case with no edition of its
    own has used it once a letter was written while it was in force."""
    if not (amendment.has_taken_effect and amendment.adopted_at):
        return Case.objects.none()
    uses = Q(pk__in=[])
    if amendment.bears_on_cases:
        in_force_since = max(amendment.effective_on, localdate(amendment.adopted_at))
        uses |= Q(edition_day__isnull=False, edition_key__contains=amendment.code)
        uses |= Q(edition_day=None, pk__in=Letter.objects.filter(dated__gte=in_force_since).values("case"))
    if amendment.sets_the_fee:
        uses |= Q(pk__in=Application.objects.filter(fee_edition_key__contains=amendment.code).values("case"))
    return Case.objects.filter(uses)


def has_wrong_edition(application: Application) -> bool:
    case = application.case
    return application.state in FILED and bool(differences(case.edition_key, case.right_key))


def must_settle_edition(application: Application) -> bool:
    """Say whether the case has the wrong edition, and nobody has chosen to keep it over the right one."""
    if not has_wrong_edition(application):
        return False
    case = application.case
    kept = case.events.of("keep_wrong_edition").last()
    return (
        not kept
        or kept.data["kept"] != case.edition_key
        or bool(differences(kept.data["over"], case.right_key))
    )


def sooner_last_day(application: Application) -> date | None:
    """Return the last day for a pending decision under the right edition, if it is the earlier."""
    period = sooner_period(application) if application.state in IN_REVIEW else None
    return period.last_day if period else None


def applications_reached_by(amendment: Amendment) -> QuerySet[Case]:
    return cases_reached_by(amendment).filter(kind=KIND, state__in=FILED, edition_day__isnull=False)
