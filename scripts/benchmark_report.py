"""Time and memory to find and read the HydroCAD models in a 300-page, 50 MB report.

It runs on a real `serve` with SQLite.

Usage: .venv/bin/python -m scripts.benchmark_report
"""

import re
import time
from io import BytesIO
from random import Random

import pypdfium2
from PIL import Image

from scripts.served import Served, served

PAGES, MEGABYTES, SCANS, DRAWINGS, LINES = 300, 50, 40, 10, 20_000
COPIES = 8  # of each node, so that the models fill as many pages as a real subdivision's


def _model(name: str) -> list[str]:
    from somerset.demo.papers import model_pages

    pages = [
        re.sub(r"\b(\d[SPL])( ?: ?)(.*)", rf"{copy}\1\2\3 {copy}", page)
        for copy in range(1, COPIES + 1)
        for page in model_pages(name)
    ]
    return [re.sub(r"Page \d+", f"Page {number}", page) for number, page in enumerate(pages, 1)]


def report() -> bytes:
    """Return narrative, two models, scanned boring logs that make up its size, and dense drawings."""
    from somerset.demo.drafting import as_one_file
    from somerset.demo.papers import NARRATIVE, typed_page
    from somerset.demo.plan_set import sheet

    chance, models = Random(1), [*_model("existing"), *_model("proposed")]
    narrative = ["\n".join([NARRATIVE.format(number=number)] * 12) for number in range(PAGES)]
    texts = [*narrative[:40], *models, *narrative][: PAGES - SCANS - DRAWINGS]
    drawings = [sheet("C-301", 1, called=f"C-{300 + number}") for number in range(DRAWINGS)]
    for pen in drawings:
        for _ in range(LINES):
            x, y = chance.uniform(120, 2150), chance.uniform(80, 1650)
            pen.line([(x, y), (x + 5, y + 5)], 0.3, 0.4)
    pdf = pypdfium2.PdfDocument(as_one_file([*map(typed_page, texts), *drawings]))
    side = int((MEGABYTES * 2**20 / SCANS / 0.78) ** 0.5)  # noise takes about 0.78 bytes a pixel
    for _ in range(SCANS):
        Image.frombytes("L", (side, side), chance.randbytes(side**2)).save(
            jpeg := BytesIO(), "JPEG", quality=90
        )
        page, picture = pdf.new_page(612, 792), pypdfium2.PdfImage.new(pdf)
        picture.load_jpeg(BytesIO(jpeg.getvalue()), inline=True)
        picture.set_matrix(pypdfium2.PdfMatrix().scale(612, 792))
        page.insert_obj(picture)
        page.gen_content()
    pdf.save(whole := BytesIO())
    return whole.getvalue()


def measure(portal: Served) -> None:
    from permits.plans.model_detection import result_of, survey_job

    content, case = report(), portal.story().application.case
    answers = {"received_on": str(case.application.form_received_on), "scan": ("Report.pdf", content)}
    with portal.watched() as peak:
        portal.post(f"/api/v1/cases/{case.pk}/acts/record_paper_revision/", answers)
        document = case.documents.get(name="Report.pdf")
        while (survey := result_of(survey_job(document))) is None:
            time.sleep(0.1)
    assert survey.model, survey.problem
    print(f"{survey.page_count} pages, {len(content) / 2**20:.0f} MB, from the upload's start: {peak}")
    print(f"{len(survey.report.nodes)} nodes, on {survey.model_pages_in_words}")


if __name__ == "__main__":
    with served() as running_portal:
        measure(running_portal)
