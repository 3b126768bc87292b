"""A violation's evidence as one ZIP file, for the Village Attorney."""

from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

from enforcement.models import Violation
from somerset.core.cases.models import Audience
from somerset.core.notices.archive import add_case


def evidence_of(violation: Violation) -> IO[bytes]:
    """The violation's record and its permit's, without staff notes. The complaint is left out, with its
    maker's name."""
    cases = [violation.case, *([violation.application.case] if violation.application else [])]
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with ZipFile(file, "w") as archive:
        for case in cases:
            add_case(archive, case, [Audience.RECORD], also_letters=["referral"])
    file.seek(0)
    return file
