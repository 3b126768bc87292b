"""The sample plan as an engineer sends it: a report with HydroCAD's pages bound in, and a few letters."""

import re
from collections.abc import Iterable
from pathlib import Path

from django.core.files.base import ContentFile

from casework.cases.models import Document
from casework.documents.uploads import store
from somerset.demo.drafting import Pen, as_one_file

LETTER_PT = (612, 792)
NARRATIVE = """{number}. How the site drains

This is a sample from the demo, and is not for construction. The roof and the parking
lot drain to a wet pond, which overflows to an infiltration basin beside the north ditch.
HydroCAD 10 was used to find the peak flows. The appendices have its output."""
WINSLAMM = """SLAMM for Windows (a constructed sample)
Rain file name: Minneapolis 1959
Runoff Volume (cu ft)  Percent Runoff Volume Reduction  Particulate Solids Conc. (mg/L)
Particulate Solids Yield (lbs)  Percent Particulate Solids Reduction
Total of all Land Uses without Controls:  291,000  -  137.6  2,500  -
Outfall Total with Controls:  74,000  74.57%  73.6  340.0  86.40%"""


def typed_page(text: str) -> Pen:
    pen = Pen(LETTER_PT)
    pen.text(54, 50, text, 8)
    return pen


def model_pages(name: str) -> list[str]:
    """Return the pages that HydroCAD printed of the existing or the proposed model."""
    text = Path(__file__).with_name(f"hydrocad-{name}.txt").read_text("utf-8")
    return [page for page in re.split(r"(?m)^(?=\S.*Rainfall=.*\nPrepared by)", text) if page]


def report_pages(narrative: int = 2) -> list[str]:
    """Return the text of each page of the sample report, with so many pages of narrative."""
    bound = [
        "Storm water management report\n\nA sample from the demo",
        *(NARRATIVE.format(number=number) for number in range(1, narrative + 1)),
        "Appendix A: Existing conditions",
        *model_pages("existing"),
        "Appendix B: Proposed conditions",
        *model_pages("proposed"),
        WINSLAMM,
    ]
    return [f"{text.rstrip()}\nSample report, page {number}" for number, text in enumerate(bound, 1)]


def typed_file(name: str, pages: Iterable[str]) -> Document:
    """Store a PDF that has each of these texts on a page."""
    return store(ContentFile(as_one_file(map(typed_page, pages)), name))


def sample_report() -> Document:
    return typed_file("Sample storm water report.pdf", report_pages())
