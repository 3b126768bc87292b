"""Looking in a case's files for model output. Each is read in the sandbox, as a job."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from casework.cases.models import Document
from casework.jobs.models import Job
from casework.jobs.queue import Progress, background_job
from drawings.sandbox import run_in_sandbox
from permits.plans.required_documents import FileRole
from standards.importers.report_text import MOST_CHARACTERS
from standards.importers.survey import Survey, some_pages, survey_pages, survey_text

MAY_HOLD_FIGURES = (FileRole.REPORT, FileRole.MODEL, FileRole.OTHER)
PAGES_AT_ONCE, SECONDS_AT_ONCE = 100, 60
SMALL_BYTES = 2**20  # such a file is read while a person waits


def can_be_surveyed(document: Document) -> bool:
    """Say whether the portal looks in this file unasked. Few text files are a model's output."""
    return document.name.lower().endswith((".pdf", ".hcp"))


@background_job
def survey_file(progress: Progress, *, sha256: str, is_pdf: bool) -> dict[str, Any]:
    """Read a file for model output, and return its `Survey` as JSON."""
    if (document := Document.objects.filter(sha256=sha256).first()) is None:
        return asdict(Survey(problem="The file is no longer there. Choose it again."))
    source = Path(document.file.path)
    if not is_pdf:
        return run_in_sandbox(survey_text, source, seconds=SECONDS_AT_ONCE)
    texts: list[str | None] = []
    count = 1
    while len(texts) < count and sum(len(text or "") for text in texts) <= MOST_CHARACTERS:
        read = run_in_sandbox(some_pages, source, len(texts), PAGES_AT_ONCE, seconds=SECONDS_AT_ONCE)
        if "problem" in read:
            return asdict(Survey(problem=read["problem"]))
        texts, count = texts + read["texts"], read["count"]
        progress(0.8 * len(texts) / max(count, 1))
    return run_in_sandbox(survey_pages, texts, seconds=SECONDS_AT_ONCE)


def survey_job(document: Document, *, wait_if_small: bool = False) -> Job:
    """Return the job that reads the file, and start it if nobody has."""
    is_small, is_pdf = wait_if_small and document.size <= SMALL_BYTES, document.has_sheets
    key = f"{document.sha256} {is_pdf}"
    return survey_file.now_or_later(key, is_small=is_small, sha256=document.sha256, is_pdf=is_pdf)


def result_of(job: Job) -> Survey | None:
    """Return what a survey's job found, or None while it is still reading."""
    if not job.has_ended:
        return None
    return Survey(problem=job.problem) if job.problem else Survey.from_data(job.result or {})


def survey_ahead(documents: Iterable[Document]) -> None:
    """Start reading these files, so that the results are ready when someone looks."""
    for document in filter(can_be_surveyed, documents):
        survey_job(document)
