"""Mail that could not be sent is as it was, once the entry that saw to it is struck."""

import pytest

from casework.cases.acts.office import pass_on_notices
from casework.letters.outbox import notify_parties
from casework.localtime import today
from permits.review.acts.paper import record_paper_answer
from permits.review.acts.requests import request_information
from tests.support import papers, strike

BOUNCED = {"try_at": None, "refused": True}


def test_a_notice_that_was_never_passed_on_is_owed_and_refused_again(story):
    notify_parties(story.application.case, "Hello", "Text")
    notices = story.application.case.outbox_messages.filter(subject__contains="Hello")
    notices.update(stranded=True, **BOUNCED)
    pass_on_notices(story.application, story.clerk, notices=[str(notices.get().pk)], how="mailed")
    strike(story.application, story.clerk, "pass_on_notices")
    assert notices.values_list("stranded", "owed", "refused").get() == (True, True, True)


@pytest.mark.parametrize("name", ["record_delivery", "record_paper_answer"])
def test_a_letter_that_never_arrived_shows_as_refused_again(story, name):
    application = story.application
    request_information(application, story.inspector, version=1, text="Show the outlet.")
    mail = application.case.outbox_messages.filter(letter__kind="information_request", informs=True)
    mail.update(**BOUNCED)
    if name == "record_delivery":
        story.post_letters()
    else:
        record_paper_answer(application, story.clerk, received_on=today(), papers=papers("answer"))
    assert not mail.get().refused
    strike(application, story.inspector, name)
    assert mail.get().refused
