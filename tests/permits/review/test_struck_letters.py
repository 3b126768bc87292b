"""Striking a letter that released the engineer's comments makes them, and their files, the office's again."""

import pytest

from casework.acts.wrong_entries import strike_entry
from casework.exceptions import Refused
from permits.decisions.acts.decisions import disapprove
from permits.review.acts.comments import add_comment, follow_up_comment
from permits.review.acts.memorandum import write_memorandum
from permits.review.acts.requests import request_information
from permits.review.models import Reply
from permits.review.queries import visible_comments
from somerset.demo.story import sample_file

SENDERS = {
    "write_memorandum": (write_memorandum, "engineer", {"shared": True}),
    "request_information": (request_information, "inspector", {"text": "See the comments."}),
    "disapprove": (disapprove, "inspector", {"reasons": "See the comments."}),
}


def striker(story, by, name):
    """Return a function that strikes this act's entry, which may be nothing but its letter."""
    event = story.application.case.events.filter(name=name).first()
    return lambda: strike_entry(story.application, by, event=event, reason="A slip.", confirmed=True)


@pytest.fixture
def files(story):
    """Return the files of a comment and of its follow-up, neither of which has been sent."""
    first, second = sample_file("mark-up"), sample_file("second mark-up")
    add_comment(story.application, story.engineer, text="Show the outlet.", document=first)
    comment = story.application.comments.get()
    follow_up_comment(story.application, story.engineer, comment=comment, text="Here.", document=second)
    return first, second


@pytest.fixture
def send(story, people):
    def sent(name):
        act, who, answers = SENDERS[name]
        act(story.application, people[who], version=1, confirmed=True, **answers)
        return striker(story, people[who], name)

    return sent


def test_a_struck_memorandum_takes_back_the_comments_that_it_shared(story, files, send):
    send("write_memorandum")()
    assert (list(visible_comments(story.application, set())), Reply.objects.get().sent_on) == ([], None)


@pytest.mark.parametrize("name", SENDERS)
def test_the_applicant_can_no_longer_open_the_engineers_files(files, send, as_, name):
    def statuses():
        return [as_("applicant").head(file.get_absolute_url()).status_code for file in files]

    strike_it = send(name)
    assert statuses() == [200, 200]
    strike_it()
    assert statuses() == [404, 404]


@pytest.mark.parametrize("name", ["write_memorandum", "request_information"])
def test_comments_that_a_later_letter_carries_are_not_taken_back(story, files, send, name):
    strike_first, strike_later = (
        send(name),
        send("disapprove" if name == "request_information" else "request_information"),
    )
    with pytest.raises(Refused, match="A later letter carries the comments"):
        strike_first()
    strike_later()
    assert len(visible_comments(story.application, set())) == 1
    strike_first()
    assert not visible_comments(story.application, set())


def test_a_memorandum_that_shared_nothing_can_be_struck_after_a_request(story, files, send):
    write_memorandum(story.application, story.engineer, version=1)
    send("request_information")
    striker(story, story.engineer, "write_memorandum")()
    assert len(visible_comments(story.application, set())) == 1
