"""What acts and their forms both ask of a case."""

from collections.abc import Collection

from casework.accounts.models import Role
from casework.pages import Refused
from permits.applications.models import Application
from permits.maintenance.models import Practice
from permits.maintenance.provisions import PROVISIONS


def practices_to_cover(application: Application) -> list[Practice]:
    """Return the practices for a draft of the agreement, or refuse if the site or any of them is not
    described well enough."""
    practices = list(application.current_practices)
    if not application.case.site.legal_description:
        raise Refused("Fill in the site and its legal description first.")
    if not practices:
        raise Refused("List at least one practice first.")
    if unfinished := [
        practice.name for practice in practices if not (practice.location and practice.drainage_acres)
    ]:
        raise Refused(f"Give the location and drainage area of each practice first: {', '.join(unfinished)}.")
    return practices


def may_shape(application: Application, roles: Collection[str]) -> None:
    """Refuse someone who may not change what the agreement covers. A draft application is the applicant's
    alone. Once the agreement is signed, only the Village changes it."""
    if Role.APPLICANT not in roles and not application.is_filed:
        raise Refused("The application has not been filed yet.")
    if Role.APPLICANT in roles and application.agreements.exclude(signed_on=None).exists():
        raise Refused("The agreement is signed, so only the Village can change this. Send it a message.")


def what_it_lacks(lacking: list[str]) -> str:
    """Say which provisions, given by number, the agreement lacks."""
    lines = (f"{PROVISIONS[number]} (15-8-10(c)({number}))." for number in lacking)
    lacks = f"The maintenance agreement lacks {len(lacking)} of the eight provisions."
    return "\n".join([lacks, "It must be changed so that this is true:", *lines])
