"""The open cases that grew out of another, such as a site's violations and the appeals from either. Their
work is shown with its own."""

from casework.accounts.models import Role, User
from casework.cases.kinds import kinds_in_lock_order
from casework.cases.models import Case
from casework.cases.models.case import naming


def related_cases_of(cases: list[Case], user: User, roles: set[Role]) -> dict[Case, list[Case]]:
    """Return the open cases that grew out of each of these, and on which this person has the same roles."""
    families = {case: [case.pk] for case in cases}
    for kind in kinds_in_lock_order() if roles else ():  # so a violation's appeals are found too
        sources = [pk for family in families.values() for pk in family]
        for source, related in kind.grown_from(sources, roles):
            for family in families.values():
                if source in family:
                    family.append(related)
    found = {pk for family in families.values() for pk in family[1:]}
    theirs = _with_these_roles(found, user, roles) if found else []
    return {case: [other for other in theirs if other.pk in family[1:]] for case, family in families.items()}


def _with_these_roles(pks: set[int], user: User, roles: set[Role]) -> list[Case]:
    reads = [lookup for kind in kinds_in_lock_order() for lookup in kind.noun_reads.split()]
    cases = Case.objects.filter(pk__in=pks).select_related(*reads).order_by("id")
    if Role.APPLICANT in roles:
        return list(cases.of_party(user))
    return list(cases.worked_by(user).exclude(pk__in=naming(user)))
