"""The open cases that grew out of another, such as a site's violations and the appeals from either. Their
work is shown with its own."""

from collections.abc import Callable, Iterable

from somerset.core.accounts.models import Role, User
from somerset.core.cases.models import Case
from somerset.core.cases.models.case import naming

# Given some cases' ids and the reader's roles, each gives pairs: one of those, and a case that grew out of
# it. Higher apps join the list, so a later one is also asked about what an earlier one found.
GROWN_FROM: list[Callable[[list[int], set[Role]], Iterable[tuple[int, int]]]] = []


def offshoots_of(cases: list[Case], user: User, roles: set[Role]) -> dict[Case, list[Case]]:
    """Only those on which this person has the same roles."""
    families = {case: [case.pk] for case in cases}
    for grown_from in GROWN_FROM if roles else ():
        for source, offshoot in grown_from([pk for family in families.values() for pk in family], roles):
            for family in families.values():
                if source in family:
                    family.append(offshoot)
    found = {pk for family in families.values() for pk in family[1:]}
    theirs = _with_these_roles(found, user, roles) if found else []
    return {case: [each for each in theirs if each.pk in family[1:]] for case, family in families.items()}


def _with_these_roles(pks: set[int], user: User, roles: set[Role]) -> list[Case]:
    cases = Case.objects.filter(pk__in=pks).order_by("id")
    if Role.APPLICANT in roles:
        return list(cases.of_party(user))
    return list(cases.worked_by(user).exclude(pk__in=naming(user)))
