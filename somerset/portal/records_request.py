"""A whole case as one archive, for a records request."""

import json
from tempfile import TemporaryFile
from zipfile import ZipFile

from django.core.serializers.json import DjangoJSONEncoder
from django.http import FileResponse, Http404

from permits.decisions.overruling import DECISION_LETTERS
from somerset.core.accounts.access import SignedInRequest, allow
from somerset.core.accounts.models import OFFICE
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.models import Audience, Case, audiences
from somerset.core.cases.views import find_case
from somerset.core.notices.archive import add_case, file_name
from somerset.core.notices.letters import print_now
from somerset.core.notices.pdf import render_pdf
from somerset.core.words import without_contacts

PUBLIC_LETTERS = (*DECISION_LETTERS, "extension", "final_notice", "hearing_notice", "appeal_decision")


def _full(archive: ZipFile, case: Case) -> None:
    """All that the Village holds. An applicant's unsent working copy is not the Village's."""
    held, folder = audiences(set(OFFICE)), file_name(case.number or "")
    add_case(archive, case, held)
    data: dict[str, object] = {
        "events": list(case.events.filter(audience__in=held).values()),
        "messages": list(case.messages.values("by__name", "sent_at", "text")),
    }
    if case.kind == "application":
        application = case.application
        data["contacts"] = list(application.contacts.values())
        data["comments"] = list(application.comments.values())
        data["erosion_log"] = list(application.log_entries.values())
        data["plans"] = [
            {
                "version": each.number,
                "data": each.data,
                "findings": [finding.as_data() for finding in each.findings],
            }
            for each in application.versions.all()
        ]
    data["details"] = [
        {
            name: value
            for name, value in vars(subject_of(case)).items()
            if name not in ("_state", "working_data", "token")
        }
    ]
    for name, rows in data.items():
        archive.writestr(f"{folder}/data/{name}.json", json.dumps(rows, cls=DjangoJSONEncoder, indent=1))


def _redacted(html: str) -> str:
    """The letterhead's contacts are the Village's own."""
    letterhead, end, rest = html.partition("</header>")
    return f"{letterhead}{end}{without_contacts(rest)}" if end else without_contacts(html)


def _public(archive: ZipFile, case: Case) -> None:
    """An uploaded file can hold anything, so it is counted and left for a person to read first."""
    letters = case.letters.filter(kind__in=PUBLIC_LETTERS, audience=Audience.RECORD, voided_on=None)
    context = {
        "listed": case,
        "subject": subject_of(case),
        "uploads": case.documents.filter(audience=Audience.RECORD, letter=None).count(),
    }
    archive.writestr("000 Public record.pdf", print_now("Public record", "public_record", context))
    for number, letter in enumerate(letters, 1):
        archive.writestr(f"{number:03} {file_name(letter.title)}.pdf", render_pdf(_redacted(letter.html)))


@allow(*OFFICE)
def archive(request: SignedInRequest, pk: int, version: str) -> FileResponse:
    case, roles = find_case(request, pk)
    write = {"full": case.number and _full, "public": case.public_text and _public}.get(version)
    if not (callable(write) and roles & set(OFFICE)):
        raise Http404
    with ZipFile(file := TemporaryFile(), "w") as zipped:
        write(zipped, case)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{file_name(case.number or '')} {version}.zip")
