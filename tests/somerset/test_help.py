"""The manual in the portal: its pages, its search, and each page's link to its own part."""

import re

import pytest

from casework.acts.wrapper import ACTS
from somerset.help import manual
from somerset.help.parts import FOR_THE_PUBLIC, OWN_PAGES, PARTS, _and_its_packages
from somerset.help.search import search
from tests.support import text_of

FOR_DEVELOPERS = {"README", "chapter", "design", "figures"}


def exists(part):
    name, _, anchor = part.partition("#")
    anchors = ["", *(section.anchor for section in manual.page(name).sections)]
    return name in manual.page_names() and anchor in anchors


def help_link(response):
    return re.search(r'<a href="([^"]+)">Help</a>', response.content.decode())[1]


def test_the_contents_list_every_page_but_the_developers():
    assert set(manual.page_names()) == {path.stem for path in manual.FOLDER.glob("*.md")} - FOR_DEVELOPERS


def test_every_link_and_picture_of_the_manual_leads_somewhere(client, db):
    for name in manual.page_names():
        html = manual.page(name).html
        parts = [
            f"{to or name}#{at}" for to, at in re.findall(r'href="(?:/help/([\w-]+)/|(?=#))#?([\w-]*)"', html)
        ]
        assert [part for part in parts if not exists(part)] == []
        assert ".md" not in " ".join(re.findall(r'href="([^"]*)"', html))
        for address, words in re.findall(r'<img src="([^"]+)" alt="([^"]*)"', html):
            assert (client.get(address)["Content-Type"], bool(words)) == ("image/png", True)


def test_every_part_that_a_page_links_to_exists():
    parts = {*PARTS.values(), *FOR_THE_PUBLIC.values(), *OWN_PAGES.values()}
    assert sorted(part for part in parts if not exists(part)) == []


def test_every_act_has_a_part():
    modules = {act.run.__module__ for act in ACTS.values()}
    assert sorted(module for module in modules if not PARTS.keys() & set(_and_its_packages(module))) == []


@pytest.mark.parametrize(
    ("who", "path", "part"),
    [
        ("inspector", "", "reviewing/#reading-a-case"),
        ("inspector", "acts/disapprove/", "reviewing/#deciding"),
        ("clerk", "tab/history/", "mistakes/#afterward"),
        ("applicant", "", "applying/#after-you-file"),
        ("engineer", "/work/", "engineer/"),
        ("clerk", "/office/mail/", "letters/#send-the-days-mail"),
    ],
)
def test_a_page_links_to_its_own_part(story, as_, who, path, part):
    address = path if path.startswith("/") else story.application.case.get_absolute_url() + path
    assert help_link(as_(who).get(address)) == f"/help/{part}"


def test_anyone_can_read_it_and_an_error_page_links_to_it(client, db):
    assert help_link(client.get("/")) == help_link(client.get("/no-such-page/")) == "/help/"
    assert "Your five commonest tasks" in text_of(client.get("/help/applying/"))
    for path in ("design/", "settings/", "pictures/none.png", "pictures/..%2Fwork.png"):
        assert client.get(f"/help/{path}").status_code == 404


@pytest.mark.parametrize(
    ("question", "heading"),
    [
        ("How do I redact a bank statement?", "Seal or redact"),
        ("forgot my password", "I forgot my password"),
        ("undo a mistake", "How do I undo a mistake?"),
        ("restore backup", "Get the portal back"),
        ("title companies", "Answer a title company"),
        ("financial gaurantee", "The financial guarantee"),
    ],
)
def test_a_question_finds_its_section(question, heading):
    assert heading in [result.section.heading for result in search(question)[:3]]


def test_a_question_stays_text_and_one_with_no_answer_says_so(client, db):
    page = client.get("/help/", {"q": "<script>xqzzy \x00" + "w" * 5000})
    assert b"<script>xqzzy" not in page.content
    assert "none of those words" in text_of(client.get("/help/", {"q": "xqzzy"}))
