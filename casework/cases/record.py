"""The hash that chains a case's events, and the numbers that cases and receipts are given."""

import json
from datetime import UTC
from hashlib import sha256

from casework.cases.models import Case, CaseNumbers, Event


def hash_of(event: Event, previous: str) -> str:
    """Return the hash that chains this event to the one before it."""
    content = [
        previous,
        event.case_id,
        event.sequence,
        event.name,
        event.text,
        event.citation,
        event.actor_id,
        event.happened_on.isoformat(),
        event.recorded_at.astimezone(UTC).isoformat(),
        event.audience,
        event.data,
    ]
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def next_number(prefix: str, year: int) -> str:
    """Take the next number of this year's series, such as SW-2027-0001."""
    numbers, _ = CaseNumbers.objects.select_for_update().get_or_create(series=f"{prefix}-{year}")
    while True:
        numbers.last += 1
        number = f"{numbers.series}-{numbers.last:04}"
        if not Case.objects.filter(number=number).exists():  # an imported case may have it
            numbers.save()
            return number
