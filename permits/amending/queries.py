"""Which cases rest on an amendment, and which should."""

from django.db.models import Q, QuerySet
from django.utils.timezone import localdate

from casework.cases.models import Case
from casework.editions.adopting import cases_reached_by
from casework.editions.history import differences, edition_named, key_on
from casework.editions.models import Amendment
from casework.letters.models import Letter
from permits.applications.models import KIND, Application, State
from permits.applications.state_machine import FILED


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


def right_key(case: Case) -> str:
    """Return the key of the edition that was in force on the day that decides the case."""
    return key_on(case.edition_day) if case.edition_day else case.edition_key


def has_wrong_edition(application: Application) -> bool:
    case = application.case
    return application.state in FILED and bool(differences(case.edition_key, right_key(case)))


def must_settle_edition(application: Application) -> bool:
    """Say whether the case has the wrong edition, and nobody has chosen to keep it over the right one."""
    if not has_wrong_edition(application):
        return False
    case = application.case
    kept = case.events.of("keep_wrong_edition").last()
    return (
        not kept
        or kept.data["kept"] != case.edition_key
        or bool(differences(kept.data["over"], right_key(case)))
    )


def would_have_less_time(application: Application) -> bool:
    """Say whether a pending decision could be due sooner under the right edition."""
    kept, right = edition_named(application.case.edition_key), edition_named(right_key(application.case))
    periods = ((kept.review, right.review), (kept.after_answer, right.after_answer))
    is_shorter = any(new.length < old.length or new.business < old.business for old, new in periods)
    return is_shorter and application.state in (State.UNDER_REVIEW, State.AWAITING_INFORMATION)


def applications_reached_by(amendment: Amendment) -> QuerySet[Case]:
    return cases_reached_by(amendment).filter(kind=KIND, state__in=FILED)
