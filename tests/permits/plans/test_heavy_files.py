"""A file that is cut short is tried again, and one heavy file holds up nobody."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib import import_module
from threading import Event
from time import time

import pytest
from django.apps import apps
from django.urls import reverse
from playwright.sync_api import expect

from casework.cases.models import Case
from casework.deadlines.sweep import sweep
from casework.documents import sheets
from casework.documents.retries import WILL_TRY_AGAIN
from casework.documents.sheets import SheetSet, TilesBusy, discard_unused, read_ahead
from casework.jobs.models import Job
from casework.jobs.queue import MOST_ATTEMPTS, NEVER_FINISHED, run_jobs
from drawings import rendering
from drawings.sandbox import CUT_SHORT, Unfinished, run_in_sandbox
from permits.plans import model_detection
from permits.plans.approved_set import current_set
from permits.plans.upgrades.paper_plans import BLAMED_ON_THE_FILE
from tests.permits.plans.test_sheets import blank, latest, noted, sheet_url
from tests.support import fresh, text_of


@pytest.fixture(autouse=True)
def _nothing_drawn_yet(monkeypatch, tmp_path):
    monkeypatch.setattr(sheets, "_cache_root", lambda: tmp_path / "sheets")


@pytest.fixture
def drawn(_replayed):
    return _replayed("drawn", lambda draft: draft.draw().file().pay())


class Sandbox:
    """The real one, but for the work that it is told to cut short."""

    def __init__(self):
        self.cuts_short, self.cut = lambda work, *arguments: False, 0

    def __call__(self, work, *arguments, **limits):
        if self.cuts_short(work, *arguments):
            self.cut += 1
            raise Unfinished(CUT_SHORT)
        return run_in_sandbox(work, *arguments, **limits)

    def cut_short(self, chosen):
        self.cuts_short = lambda work, *arguments: work is chosen


@pytest.fixture
def sandbox(monkeypatch):
    stand_in = Sandbox()
    for module in (sheets, model_detection):
        monkeypatch.setattr(module, "run_in_sandbox", stand_in)
    return stand_in


@pytest.fixture
def wait(time_machine):
    def hours_go_by(times=1):
        for _ in range(times):
            time_machine.shift(timedelta(hours=2))
            run_jobs()

    return hours_go_by


@pytest.mark.parametrize("work", [rendering.outline, rendering.read])
@pytest.mark.parametrize("is_always", [False, True])
def test_what_is_cut_short_holds_up_one_page_and_is_left_to_a_job(story, as_, sandbox, wait, work, is_always):
    url = sheet_url(noted(story, blank((600, 400))), 1)
    sandbox.cut_short(work)
    for _ in range(2):
        assert "will be tried again" in text_of(as_("engineer").get(url))
        run_jobs()
    assert sandbox.cut == 1
    if not is_always:
        sandbox.cut_short(None)
    for _ in range(MOST_ATTEMPTS + 1):
        wait()
        page = text_of(as_("engineer").get(url))
    assert (NEVER_FINISHED in page, sandbox.cut) == ((True, MOST_ATTEMPTS) if is_always else (False, 1))
    assert as_("engineer").get(f"{url}picture/").status_code == (422 if is_always else 200)
    assert not Job.objects.exclude(try_at=None).exists()


def test_a_heavy_set_gives_way_to_the_next_job(story, sandbox):
    heavy, light = (noted(story, blank(*[(width, 400)] * 3)) for width in (600, 700))
    Job.objects.all().delete()
    order = []

    def cuts_short(work, source, folder, *arguments):
        order.extend([folder] * (work is rendering.read))
        return work is rendering.read and folder == SheetSet(heavy).folder

    sandbox.cuts_short = cuts_short
    read_ahead([heavy, light])
    run_jobs()
    assert order == [SheetSet(document).folder for document in (heavy, light, heavy, heavy)]


def test_a_set_is_not_stamped_without_a_sheet_that_was_cut_short(drawn, as_, sandbox, wait):
    Job.objects.all().delete()
    drawing = SheetSet(latest(drawn))
    (drawing.folder / "1.json").unlink(missing_ok=True)
    sandbox.cut_short(rendering.read)
    drawing.read([1])
    sandbox.cut_short(None)
    url = reverse("approved_set", args=[drawn.permit(confirmed=True).application.case_id])
    assert "goes on by itself" in text_of(as_("applicant").get(url))
    assert current_set(fresh(drawn)).document is None
    wait()
    approved = current_set(fresh(drawn))
    assert (approved.left_out, len(approved.sheets)) == ([], len(drawing))


@pytest.mark.parametrize("is_always", [False, True])
def test_a_survey_that_is_cut_short_is_left_to_the_worker(story, sandbox, wait, time_machine, is_always):
    document = noted(story, blank((600, 400)))
    sandbox.cut_short(model_detection.some_pages)
    Job.objects.all().delete()

    def look():
        return model_detection.result_of(model_detection.survey_job(document, wait_if_small=True))

    assert look() is None
    time_machine.shift(timedelta(hours=2))
    assert (look(), sandbox.cut) == (None, 1)
    if not is_always:
        sandbox.cut_short(None)
    wait(MOST_ATTEMPTS + 1)
    assert (look().problem == NEVER_FINISHED, sandbox.cut) == (is_always, MOST_ATTEMPTS if is_always else 1)


def test_what_the_last_release_blamed_on_a_file_is_tried_again(drawn):
    drawn.permit()
    run_jobs()
    drawing, approved = SheetSet(latest(drawn)), current_set(fresh(drawn))
    damaged = SheetSet(noted(drawn, b"%PDF-1.4 and no more"))
    assert damaged.problem
    released = drawing.folder.rename(drawing.folder.with_name(drawing.document.sha256))  # as it named them
    for name in ("outline", "1"):
        (released / f"{name}.json").write_text(json.dumps({"problem": BLAMED_ON_THE_FILE}))
    job = model_detection.survey_job(drawing.document)
    Job.objects.filter(pk=job.pk).update(problem=BLAMED_ON_THE_FILE, try_at=None)
    drawn.application.approved_sets.update(left_out=[f"Sheet 1 of the set. {BLAMED_ON_THE_FILE}"])

    migration = import_module("casework.jobs.migrations.0002_try_unfinished_work_again")
    migration.forget(apps, None)
    Case.objects.update(awaits_upgrade=True)
    sweep()
    run_jobs()
    assert SheetSet(drawing.document).drawn(1).digest
    assert (damaged.folder / "outline.json").exists()
    assert not model_detection.survey_job(drawing.document).problem
    again = current_set(fresh(drawn))
    assert (again != approved, bool(again.document), again.left_out) == (True, True, [])


def test_tiles_that_are_cut_short_wait_their_time_and_are_given_up(story, as_, sandbox, wait):
    document = noted(story, blank((600, 400)))
    sandbox.cut_short(rendering.draw_tiles)
    for tries in (*range(1, MOST_ATTEMPTS + 1), MOST_ATTEMPTS):
        urls = [sheet_url(document, 1, "sheet_tile", 1, column, 0) for column in (0, 1)]
        assert ({as_("engineer").get(url).status_code for url in urls}, sandbox.cut) == ({422}, tries)
        wait()


def test_no_request_waits_for_tiles_that_another_is_drawing(story, as_, sandbox):
    documents = [noted(story, blank((width, 400))) for width in (600, 700, 800)]
    drawings, client, may_finish = [SheetSet(document) for document in documents], as_("engineer"), Event()
    began = {drawing.folder: Event() for drawing in drawings if drawing.drawn(1)}

    def is_slow(work, source, folder, *arguments):
        began[folder].set()
        return not may_finish.wait(30)

    sandbox.cuts_short = is_slow
    url = sheet_url(documents[0], 1, "sheet_tile", 1, 1, 0)
    with ThreadPoolExecutor() as others:
        try:
            others.submit(drawings[0].tile, 1, 0, 1, 0, 0)
            assert began[drawings[0].folder].wait(30)
            assert client.get(url).status_code == 202
            others.submit(drawings[1].tile, 1, 0, 1, 0, 0)  # another document has its own turn
            assert began[drawings[1].folder].wait(30)
            with pytest.raises(TilesBusy):
                drawings[2].tile(1, 0, 1, 0, 0)
        finally:
            may_finish.set()
    assert client.get(url).status_code == 200


@pytest.fixture
def viewer(browser, live_server, story, as_, settings):
    url, name = sheet_url(noted(story, blank((2592, 1728))), 1), settings.SESSION_COOKIE_NAME
    page = browser.new_page(base_url=live_server.url)
    page.context.add_cookies(
        [{"name": name, "value": as_("engineer").cookies[name].value, "url": live_server.url}]
    )
    page.goto(url)
    return page


def zoom(page, way):
    for _ in range(5):
        page.get_by_role("button", name=f"Zoom {way}").click()
        page.wait_for_timeout(400)


@pytest.mark.django_db(transaction=True)
def test_the_viewer_says_why_a_sheet_stays_blurry(viewer, sandbox):
    sandbox.cut_short(rendering.draw_tiles)
    zoom(viewer, "in")
    expect(viewer.get_by_text(f"stays blurry. {WILL_TRY_AGAIN}")).to_be_visible()
    zoom(viewer, "out")
    expect(viewer.get_by_text("stays blurry")).to_have_count(0)


@pytest.mark.django_db(transaction=True)
def test_the_viewer_asks_again_until_it_has_every_tile(viewer):
    page, statuses = viewer, set()
    page.on("response", lambda answer: "/tiles/" in answer.url and statuses.add(answer.status))
    zoom(page, "in")
    expect(page.locator(".leaflet-tile:not(.leaflet-tile-loaded)")).to_have_count(0, timeout=60_000)
    assert page.evaluate("[...document.querySelectorAll('.leaflet-tile')].every((tile) => tile.naturalWidth)")
    assert statuses == {200, 202}
    expect(page.get_by_text("stays blurry")).to_have_count(0)


def test_what_a_killed_sandbox_left_half_written_is_swept_away(story):
    (drawing := SheetSet(noted(story, blank((600, 400))))).drawn(1)
    left, in_hand = (drawing.folder / f"{letter * 32}-1.jpg" for letter in "ab")
    left.touch()
    for path in drawing.folder.iterdir():
        os.utime(path, (0, 0))
    in_hand.touch()
    for path in (in_hand, drawing.folder):
        os.utime(path, (time(), time()))
    discard_unused()
    assert [path.exists() for path in (left, in_hand, drawing.picture(1))] == [False, True, True]
