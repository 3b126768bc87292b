"""What an earlier release read wrongly is read again, and what rested on it is put right."""

import json
from decimal import Decimal
from importlib import import_module
from io import BytesIO

import numpy
import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from PIL import Image

from casework.cases.acts.office import add_note
from casework.cases.models import Case
from casework.deadlines.sweep import sweep
from casework.documents.photographs import store_photograph
from casework.documents.sheets import SheetSet
from casework.documents.uploads import store
from permits.plans.models import Scale
from tests.pdfs import sample


def added(story, document):
    add_note(story.application, story.clerk, text="A sheet.", document=document)
    return document


def upgrade_twice():
    import_module("permits.migrations.0018_sheet_sizes_to_check").list_files(apps, None)
    sweep()
    Case.objects.update(awaits_upgrade=True)
    sweep()


def as_png(picture, **options):
    picture.save(file := BytesIO(), "PNG", **options)
    return ContentFile(file.getvalue(), "Scan.png")


def test_places_and_scales_on_a_sheet_with_its_own_unit_stay_right(story):
    document = added(story, store(ContentFile(sample("user-unit").read_bytes(), "Set.pdf")))
    (kept := SheetSet(document).folder.with_name(document.sha256)).mkdir(parents=True, exist_ok=True)
    (kept / "outline.json").write_text(json.dumps({"sheets": [{"width": 1296, "height": 864}]}))
    place = {"drawing": document, "sheet": 1, "shape": "length", "points": [[100, 664], [280, 664]]}
    for number, measured in enumerate(["100.0 ft, at 1 in = 40 ft", "200.0 ft, at 1 in = 80 ft"], 1):
        story.application.comments.create(number=number, by=story.engineer, measurement=measured, **place)
    for user, feet in ((story.engineer, "40"), (story.inspector, "80.4"), (story.clerk, "80")):
        Scale.objects.create(user=user, document=document, sheet=1, feet_an_inch=Decimal(feet))
    upgrade_twice()
    assert SheetSet(document).sheet(1).width == 2592
    assert [(comment.points, comment.measurement) for comment in story.application.comments.all()] == [
        ([[200, 1328], [560, 1328]], "200.0 ft, at 1 in = 40 ft")
    ] * 2
    assert [float(scale.feet_an_inch) for scale in Scale.objects.order_by("pk")] == [40, 40.2, 40]
    assert story.application.case.events.filter(text__contains="comment 1 was 100.0 ft").count() == 1


def test_places_and_scales_on_a_coarse_scan_stay_right(story):
    document = added(story, store(as_png(Image.new("1", (3456, 2304)), dpi=(96, 96))))
    middle = {"drawing": document, "sheet": 1, "shape": "pin", "points": [[34.56 * 36, 23.04 * 36]]}
    comment = story.application.comments.create(number=1, by=story.engineer, **middle)
    for user, feet in ((story.engineer, "30"), (story.inspector, "31.25")):
        Scale.objects.create(user=user, document=document, sheet=1, feet_an_inch=Decimal(feet))
    upgrade_twice()
    comment.refresh_from_db()
    assert comment.points == [pytest.approx([18 * 72, 12 * 72], abs=0.1)]
    assert [scale.feet_an_inch for scale in Scale.objects.all()] == [30, 30]


def test_a_deep_gray_photograph_that_was_white_is_drawn_again(story):
    photograph = added(story, store_photograph(as_png(Image.fromarray(numpy.full((40, 40), 32768, "<u2")))))
    photograph.preview.save("white", as_png(Image.new("L", (40, 40), "white")))
    upgrade_twice()
    photograph.refresh_from_db()
    assert Image.open(photograph.preview).getpixel((9, 9)) == pytest.approx(128, abs=2)
