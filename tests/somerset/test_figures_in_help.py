"""The Chapter's figures in Help and in the Chapter's own pages."""

import html
import re

import pytest

from casework.acts.wrapper import ACTS
from casework.deadlines.clocks import CLOCKS
from ordinance.edition import FIGURES, FIRST_EDITION
from ordinance.phrases import fill, phrase
from somerset.chapter.amendments import paragraphs_of
from somerset.help import manual
from tests.amending import amend
from tests.figures import NOT_THE_CHAPTERS, any_number_of
from tests.support import act_url, squeeze, text_of

PAGES = ["chapter", *manual.page_names()]
# Pages on the portal's own methods and upkeep, which are full of numbers that the Chapter does not set.
TECHNICAL = {"average-year", "backups", "hydrology", "running", "swmm"}


def file_of(name):
    return (manual.FOLDER / f"{name}.md").read_text("utf-8")


def unmarked_in(markdown):
    text = squeeze(re.sub(rf"{manual.MARKED_FIGURE.pattern}|`[^`]*`", "", markdown))
    text = re.sub(NOT_THE_CHAPTERS, "", text)
    return [
        text[max(found.start() - 30, 0) : found.end() + 30]
        for found in re.finditer(any_number_of(FIRST_EDITION), text)
    ]


def link_to(response, text):
    return html.unescape(re.search(rf'href="([^"]+)">{text}', response.content.decode())[1])


def test_the_files_agree_with_the_first_edition():
    for name in PAGES:
        marked = manual.MARKED_FIGURE.findall(file_of(name))
        assert marked == [(value, phrase(value, FIRST_EDITION)) for value, _ in marked]
        assert len(marked) == file_of(name).count("<data")
        assert not re.search(r"(?m)^#.*<data", file_of(name)), (
            "an amendment would change the heading's anchor"
        )


def test_no_figure_stands_unmarked():
    unmarked = {name: unmarked_in(file_of(name)) for name in PAGES if name not in TECHNICAL}
    assert {name: passages for name, passages in unmarked.items() if passages} == {}
    assert len(unmarked_in("The Village has 90 business\ndays. Each day costs $10.")) == 2


def test_every_figure_that_an_act_or_a_clock_names_exists():
    texts = [*(act.explains for act in ACTS.values()), *(clock.title for clock in CLOCKS.values())]
    assert [text for text in texts if "{" in fill(text, FIRST_EDITION)] == []


@pytest.mark.parametrize(
    ("figures", "name", "words"),
    [
        ({"review": 21}, "review:ordinal", "21st business day"),
        ({"permit_term": 112}, "permit_term:ordinal", "112th day"),
        ({"to_cease": 1}, "to_cease:exact", "1 calendar day"),
        ({"to_cease": "4 business days"}, "to_cease:exact", "4 business days"),
        ({}, "log_interval:often", "once a week"),
        ({"log_interval": "7 business days"}, "log_interval:often", "once every 7 business days"),
        ({"most_forfeiture": "1000.5"}, "forfeiture", "$10 to $1,000.50"),
    ],
)
def test_a_figure_fits_its_sentence(figures, name, words):
    assert phrase(name, FIRST_EDITION.amended(figures)) == words


def test_help_gives_todays_figures_and_a_cases_own_when_reached_from_it(story, at, as_):
    amend("2027-03-02", review=60)
    at("2027-03-02")
    client = as_("applicant")
    assert "has 60 business days to decide" in text_of(client.get("/help/applying/"))
    page = client.get(link_to(client.get(story.application.case.get_absolute_url()), "Help<"))
    assert "has 90 business days to decide" in text_of(page)
    assert "from the Chapter as it was first adopted" in text_of(page)
    onward = client.get(link_to(client.get(link_to(page, "All help")), "How the Chapter is read"))
    assert "90th business day" in text_of(onward)
    found = text_of(client.get("/help/", {"q": "whole fee decide", "edition": "first"}))
    assert ("90 business days" in found, "60 business days" in found) == (True, False)


def test_a_paragraph_shows_its_figures_and_the_amendments_that_bear_on_it(story, at, as_, client):
    amend("2027-03-02", "Ordinance 7", "<b>Sixty</b> days.", permit_term=60, after_answer=12)
    amend("2027-03-02", "Ordinance 8", stream_ft=60)
    amend("2027-09-01", "Ordinance 9", permit_term=45)
    at("2027-03-02")
    text = text_of(client.get("/chapter/15-8-8(f)/"))
    assert "A permit lasts 60 days" in text
    assert "Ordinance 7 It took effect on March 2, 2027. How long a permit is valid: 60 days." in text
    assert "Ordinance 9 It takes effect on September 1, 2027. The figures above do not include it." in text
    assert ("<b>Sixty</b> days." in text, "Ordinance 8" in text, "12 business" in text) == (
        True,
        False,
        False,
    )
    inspector = as_("inspector")
    cited = link_to(inspector.get(act_url(story, "request_information")), r"15-8-8\(c\)\(5\)")
    text = text_of(client.get(cited))
    assert ("30 business days" in text, "Ordinance 7" in text, "12 business" in text) == (True, True, False)


@pytest.mark.parametrize("named", ["", "nothing", "\x00", "a " * 3000, "first first"])
def test_an_address_that_names_no_edition_gives_todays(people, client, named):
    amend("2020-01-01", permit_term=60)
    assert "A permit lasts 60 days" in text_of(client.get("/chapter/", {"edition": named}))


def test_a_figure_that_cites_several_paragraphs_bears_on_each():
    assert paragraphs_of(FIGURES["design_storms"]) == ["7(c)(3)a", "7(c)(3)b"]
    assert paragraphs_of(FIGURES["contour_ft"]) == ["9(a)(3)a", "9(a)(4)c"]
