"""A request for review and a variance request are never called appeals."""

import html
import re
from datetime import date

import pytest
from django.utils.html import strip_tags

from appeals.acts import decisions, exhibits, extensions, filing
from casework.cases.models import Case
from casework.exceptions import Refused
from casework.letters.models import OutboxMessage
from casework.localtime import today
from somerset.demo.dispute_story import AppealStory
from somerset.demo.story import sample_file
from tests.support import mail_to, on_case, pages_of, squeeze

THE_WORD = re.compile(r".{0,50}appe(?:al|llant).{0,50}", re.IGNORECASE)
# These speak of a later appeal, as from a decision on review, and do not name the case itself.
RIGHT_OF_APPEAL = re.compile(
    r"(?:may|to|on) appeal to the Plan Commission|Your right of appeal|Deliver a written appeal"
    r"|Appeal Decision on review|any right of appeal"
)


def words_in(markup):
    return squeeze(html.unescape(strip_tags(markup.replace("<", " <"))))


def main_text(response):
    """Return a page's own words, without the site's menu and footer."""
    return words_in(response.content.decode().partition("<main")[2].partition("</main>")[0].partition(">")[2])


def all_it_says(case, browsers):
    """Yield the case's tabs and open forms as each reader sees them, and its letters, e-mails and events."""
    for browser in browsers:
        pages = pages_of(browser, case)
        forms = [browser.get(on_case(case, name)) for name in pages[0].context["acts"]]
        yield from (main_text(page) for page in (*pages, *forms) if page.status_code == 200)
    yield from (words_in(letter.html.partition("<body>")[2]) for letter in case.letters.all())
    yield from (f"{message.subject} {message.body}" for message in OutboxMessage.objects.filter(case=case))
    yield from case.events.values_list("text", flat=True)
    yield from case.conflicts_of_interest.values_list("named_as", flat=True)


@pytest.fixture
def misnamings(as_):
    """Return a function that quotes each place where a case is called an appeal."""
    browsers = [as_(handle) for handle in ("applicant", "inspector", "clerk")]

    def quote(case):
        texts = list(all_it_says(Case.objects.get(pk=case.pk), browsers))
        assert case.number in texts[0]
        return {match for text in texts for match in THE_WORD.findall(RIGHT_OF_APPEAL.sub("", text))}

    return quote


def test_a_request_for_review_is_never_called_an_appeal(refused, people, misnamings):
    review, inspector = AppealStory(people, refused.application.case, "review").appeal, people["inspector"]
    exhibits.add_exhibit(review, inspector, description="Borings", document=sample_file("borings"))
    extensions.offer_extension(review, inspector, until=date(2027, 4, 1))
    quotes = misnamings(review.case)
    extensions.agree_to_extension(review, people["applicant"], until=date(2027, 4, 1))
    decisions.decide_review(review, inspector, outcome="affirm", reasons="It stands.")
    quotes |= misnamings(review.case)
    decisions.record_receipt(review, people["clerk"], on=today())
    assert quotes | misnamings(review.case) == set()


def test_a_variance_request_is_never_called_an_appeal(short, people, at, misnamings):
    variance = AppealStory(people, short.application.case, "variance")
    quotes = misnamings(variance.appeal.case)
    variance.set_hearing()
    at("2027-03-13 20:00")
    quotes |= misnamings(variance.appeal.case)
    variance.hear().vote("grant").decide()
    quotes |= misnamings(variance.appeal.case)
    typed_by_the_story = "and the Building Inspector testified"
    assert {quote for quote in quotes if typed_by_the_story not in quote} == set()


@pytest.mark.parametrize(
    ("kind", "named", "party"),
    [("appeal", "An appeal", "appellant"), ("review", "A request for review", "requester")],
)
def test_each_kind_of_filing_goes_by_its_own_nouns(permitted, people, kind, named, party):
    appeal = AppealStory(people, permitted.application.case, kind, by="applicant2").appeal
    assert mail_to("applicant", f"{named} that concerns you")
    with pytest.raises(Refused, match=f"Only the {party} can withdraw it"):
        filing.withdraw_appeal(appeal, people["clerk"])
