"""Small PDFs of a plan. Each sheet says which issue it is, so that a stamped set can be read back."""

import re
from functools import cache
from io import BytesIO

import pypdfium2
from django.core.files.base import ContentFile

from casework.documents.uploads import store
from permits.plans.approved_set import current_set
from permits.plans.papers import Paper
from permits.plans.stamping import stamp_set
from permits.plans.submittal import submittal_of
from somerset.demo.drafting import Pen, as_one_file
from somerset.demo.papers import typed_page
from tests.support import answers_on, body_of


def drawn_sheet(name, issue):
    pen, number = Pen((1224, 792)), int(re.sub(r"\D", "", name))
    pen.box(100 + number, 60 + number // 2, 400 + number, 260 + number // 2, fill=0.2)
    pen.text(60, 40, f"[{name} issue {issue}]")
    pen.text(1050, 740, name, 36)
    return pen


@cache
def drawings(issue, *names):
    return as_one_file(drawn_sheet(name, issue) for name in names)


@cache
def scanned(content):
    pages = [page.render().to_pil().convert("L") for page in pypdfium2.PdfDocument(content)]
    pages[0].save(scan := BytesIO(), "PDF", save_all=True, append_images=pages[1:])
    return scan.getvalue()


@cache
def typed(*pages):
    return as_one_file(map(typed_page, pages))


def upload(name, content):
    return ContentFile(content, name)


def paper(issue, *names, **details):
    return Paper(store(upload(f"Issue {issue}.pdf", drawings(issue, *names))), "drawings", **details)


def send_papers(client, url, *files, confirming=None, **answers):
    """Choose the files, and then confirm the portal's proposals as they stand, or with these changes."""
    asked = client.post(url, answers_on(client.get(url)) | answers | {"scan": list(files)})
    proposed = answers_on(asked) | {"scan_kept": re.findall(r'name="scan_kept" value="(.*?)"', asked.text)}
    return asked, client.post(url, proposed | (confirming(asked) if confirming else {}), follow=True)


def stamped(client, application):
    """Return each sheet of the approved set, as its own words name it."""
    stamp_set.run(lambda share: None, code=current_set(application).code)
    assert "Download it" in client.get(f"/cases/{application.case_id}/approved-set/").text
    content = body_of(client.get(current_set(application).document.get_absolute_url()))
    texts = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content))
    return [(re.findall(r"\[(.*)\]", text) or ["a page with no name"])[0] for text in texts]


def current(version):
    submittal = submittal_of(version)
    submittal.reading()
    return [
        f"{sheet.name} {sheet.on.document.name.removesuffix('.pdf').lower()}" for sheet in submittal.current
    ]
