"""A violation's evidence as one ZIP file, for the Village Attorney."""

from collections.abc import Iterator

from casework.cases.models import Audience
from casework.letters.archive import Member, case_members
from enforcement.models import Violation


def evidence_members(violation: Violation) -> Iterator[Member]:
    """Yield the files of the violation's record and of its permit's, without staff notes. The complaint is
    left out, with its maker's name."""
    for case in (violation.case, *([violation.application.case] if violation.application else [])):
        yield from case_members(case, [Audience.RECORD], also_letters=["referral"])
