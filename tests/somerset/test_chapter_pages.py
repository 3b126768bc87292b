"""The Chapter's pages in plain words."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile

from casework.letters.pdf import render_pdf
from casework.templatetags.editions import CITATION
from ordinance.edition import FIRST_EDITION
from somerset.chapter.paragraphs import (
    SHORT_CITATION,
    Paragraph,
    paragraphs,
    paragraphs_under,
    table_rows,
    within,
)
from tests.support import ROOT, act_url, body_of, text_of


def test_every_citation_in_the_source_has_plain_words_of_its_own():
    folders = ("appeals", "enforcement", "permits", "somerset", "standards", "templates")
    files = [
        path for folder in folders for kind in ("*.py", "*.html") for path in (ROOT / folder).rglob(kind)
    ]
    source = "\n".join(path.read_text("utf-8") for path in files)
    in_full = re.sub(r"""section\(["']|\{% name 'chapter' %\}-|\{% cite "(?=\d)""", "15-8-", source)
    cited = set(CITATION.findall(in_full))
    assert len(cited) > 100
    lacking = {
        citation
        for citation in cited
        if not any(
            within(explained, citation) or within(citation, explained)
            for row in paragraphs_under(citation, FIRST_EDITION)
            for explained in row.citations
        )
    }
    assert lacking == set()


def test_a_citation_leads_to_its_words_its_reading_and_the_official_text(story, as_, client):
    page = as_("inspector").get(act_url(story, "request_information")).content.decode()
    assert client.get(re.search(r'"cite">\(<a href="([^"]+)', page)[1]).status_code == 200
    text = text_of(client.get("/chapter/15-8-8(c)(6)/"))
    assert "When is approval deemed" in text
    assert "What is a business day" not in text
    assert "The Village office has a copy" in text
    pdf = render_pdf("<p>Sample text</p>")
    as_("clerk").post(
        "/office/chapter/", {"url": "example.org/code", "document": SimpleUploadedFile("c.pdf", pdf)}
    )
    assert b'href="https://example.org/code"' in client.get("/chapter/").content
    assert body_of(client.get("/chapter/official.pdf")) == pdf
    assert client.get("/chapter/15-8-99/").status_code == 404


def test_the_manuals_tables_are_read_as_plain_text():
    markdown = """## 15-8-7 `Standards`

| Paragraph | In plain words |
|---|---|
| 7(a) | See [the plan](plan.md) and `kind`, in \\| out |

```
| 7(b) | An example, and no row |
```
"""
    assert list(table_rows(markdown)) == [("15-8-7 Standards", ["7(a)", "See the plan and kind, in | out"])]


def test_html_in_the_manual_stays_text(db, client, monkeypatch):
    ((heading, (words,)),) = table_rows("## <i>Title</i>\n\n| Words |\n|---|\n| <b>A</b> & <br> |")
    monkeypatch.setattr(
        "somerset.chapter.views.paragraphs", lambda edition: [Paragraph(heading, ["1(a)"], words)]
    )
    page = client.get("/chapter/").content.decode()
    assert "<h2>&lt;i&gt;Title&lt;/i&gt;</h2>" in page
    assert "&lt;b&gt;A&lt;/b&gt; &amp; &lt;br&gt;." in page


def test_no_note_that_the_public_reads_names_a_source_file():
    assert [
        paragraph.first for paragraph in paragraphs(FIRST_EDITION) if ".py" in paragraph.in_the_portal
    ] == []


def test_a_number_inside_another_citation_is_not_a_section():
    assert SHORT_CITATION.findall("Wis. Stat. 990.001(4), (c)(5), the fee (12) and 8(c)(6)") == [
        "12",
        "8(c)(6)",
    ]
