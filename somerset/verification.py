"""Checking the record against its own fingerprints (15-8-8(c)(7))."""

from collections.abc import Iterator
from hashlib import file_digest, sha256

from django.db.models import Q

from casework.cases.models import Audience, Case, CaseNumbers, ChainEnd, Document, Event
from casework.cases.record import hash_of
from casework.letters.models import Seal
from permits.plans.models import PlanVersion

CASE_SERIES = ("SW", "AD", "C", "V", "A", "P")


def _ends_at(end: ChainEnd | None, events: list[Event]) -> bool:
    """Return whether the last event is the one that the chain's end records."""
    if end is None:
        return False
    is_missing = all(event.sequence != end.sequence for event in events)  # reported as a fault of its own
    return is_missing or (end.sequence, end.hash) == (events[-1].sequence, events[-1].hash)


def _chain_faults(case: Case, events: list[Event], end: ChainEnd | None) -> Iterator[str]:
    """Yield the faults in a case's chain of hashed events."""
    by_sequence = {event.sequence: event for event in events}
    for sequence in range(1, max([end.sequence if end else 0, *by_sequence]) + 1):
        event, before = by_sequence.get(sequence), by_sequence.get(sequence - 1)
        if event is None:
            yield f"event {sequence} is missing"
        elif (before or sequence == 1) and event.hash != hash_of(event, before.hash if before else ""):
            yield f"event {sequence} was altered"
    if events and not _ends_at(end, events):
        yield "its last event is not the one that was recorded"
    if case.number and not events:
        yield "it has no events"


def _digest_as_issued(letter_id: int, html: str, seals: list[Seal]) -> str:
    """Return the digest of a letter's text as it was issued, with whatever is sealed put back."""
    for pk, old, new in (change for seal in seals if not seal.lifted_on for change in seal.in_letters):
        html = html.replace(new, old) if pk == letter_id else html
    return sha256(html.encode()).hexdigest()


def _content_faults(case: Case, events: list[Event], seals: list[Seal]) -> Iterator[str]:
    """Yield a fault for each file, letter or plan that is not what the events say was filed or issued."""
    files = {str(pk): digest for pk, digest in case.documents.values_list("pk", "sha256")}
    letters = {pk: _digest_as_issued(pk, html, seals) for pk, html in case.letters.values_list("pk", "html")}
    once_held = {(str(pk), digest) for seal in seals for pk, digest in seal.fingerprints}
    for seal in seals:
        if seal.original and (str(seal.document_id), seal.original.sha256) not in once_held:
            yield f"the sealed original of document {seal.document_id} was replaced"
    plans = {version.digest for version in PlanVersion.objects.filter(application__case=case)}
    for event in events:
        for pk, digest in event.data.get("documents", {}).items():
            if (pk, digest) in once_held or files.get(pk) == digest:
                continue
            if pk in files:
                yield f"document {pk} was replaced"
            elif event.audience != Audience.PARTIES:  # a draft's files may be removed
                yield f"document {pk} is missing"
        if (pk := event.data.get("letter")) and letters.get(pk) != event.data.get("sha256"):
            yield f"letter {pk} {'was altered' if pk in letters else 'is missing'}"
        if "plan" in event.data and event.data["plan"] not in plans and not event.struck_on:
            yield f"the plan data of event {event.sequence} was altered or is missing"


def _file_fault(document: Document) -> str:
    """Return what is wrong with a document's stored file, or nothing if it matches its digest."""
    try:
        with document.file.open("rb") as file:
            return "" if file_digest(file, "sha256").hexdigest() == document.sha256 else "was altered"
    except OSError:
        return "is missing"


def _case_faults(case: Case) -> Iterator[str]:
    end = ChainEnd.objects.filter(case=case).first()  # read first: the portal may be adding events
    events = list(case.events.all())
    if events and end and events[-1].sequence > end.sequence:
        end = ChainEnd.objects.get(case=case)
        events = list(case.events.filter(sequence__lte=max(end.sequence, events[-1].sequence)))
    seals = list(Seal.objects.filter(case__site=case.site_id).select_related("original"))
    sealed = {pk: seal.text for seal in seals if not seal.lifted_on for pk in seal.events}
    for event in events:
        if event.pk in sealed:
            event.data["message"] = sealed[event.pk]
    yield from _chain_faults(case, events, end)
    yield from _content_faults(case, events, seals)


def _lost_numbers(numbers: CaseNumbers) -> list[str]:
    """Return the numbers that a series has given out and that no case has."""
    present = set(Case.objects.filter(number__startswith=numbers.series).values_list("number", flat=True))
    issued = (f"{numbers.series}-{n:04}" for n in range(1, numbers.last + 1))
    return [number for number in issued if number not in present]


def faults() -> Iterator[str]:
    """Yield a sentence for each altered or missing event, letter, plan, file or case."""
    for case in Case.objects.order_by("id").iterator():
        for fault in _case_faults(case):
            yield f"{case.number or f'Draft {case.pk}'}: {fault}."
    documents = Document.objects.filter(Q(case__isnull=False) | Q(audience=Audience.RECORD))
    for document in documents.select_related("case").iterator():
        if fault := _file_fault(document):
            whose = (document.case.number or "Draft") if document.case else "Office"
            yield f"{whose}: the file of document {document.pk} ({document.name}) {fault}."
    for numbers in CaseNumbers.objects.all():
        if numbers.series.partition("-")[0] in CASE_SERIES:
            yield from (f"{number}: the whole case is missing." for number in _lost_numbers(numbers))
