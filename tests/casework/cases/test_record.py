import pytest

from casework.append_only import AppendOnlyError
from casework.cases.record import hash_of


def test_each_event_is_chained_to_the_one_before(story):
    events = list(story.application.case.events.all())
    previous = ["", *(event.hash for event in events)]
    assert [hash_of(event, before) for event, before in zip(events, previous, strict=False)] == previous[1:]
    events[2].text += "!"
    assert hash_of(events[2], previous[2]) != events[2].hash


def test_what_is_on_the_record_cannot_be_changed_or_deleted(story):
    for row in (
        story.application.case.events.last(),
        story.application.plan,
        story.application.ledger.last(),
    ):
        for change in (row.save, row.delete):
            with pytest.raises(AppendOnlyError):
                change()
