"""Loading a county's parcels, finding one, and listing 5,000 practices, on a real `serve` with SQLite.

Usage: .venv/bin/python -m scripts.benchmark_ponds"""

import shutil
import time
from math import cos, pi, sin
from pathlib import Path
from statistics import median

import numpy
import pyogrio.raw
import shapely

from scripts.served import Served, served

PARCELS, ACROSS, CORNERS, PRACTICES, ROUNDS = 50_000, 250, 24, 5000, 30
SIDE_M, MIDDLE_M = 80, (309_700, 519_600)  # in Wisconsin Transverse Mercator
FLOOR = "/floor/"
TIME_FRAMES = """() => {
    let last = performance.now();
    const note = (now) => (frameTimes.push(now - last), (last = now), requestAnimationFrame(note));
    window.frameTimes = [];
    requestAnimationFrame(note);
}"""


def county_file(folder: Path) -> Path:
    corners = numpy.array([(cos(2 * pi * at / CORNERS), sin(2 * pi * at / CORNERS)) for at in range(CORNERS)])
    middles = numpy.array([divmod(at, ACROSS) for at in range(PARCELS)]) - (PARCELS / ACROSS / 2, ACROSS / 2)
    shapes = shapely.polygons((middles[:, None] + corners / 2) * SIDE_M + MIDDLE_M)
    columns = {
        "PARCELID": [f"181{at:06}000" for at in range(PARCELS)],
        "OWNERNME1": [f"SAMPLE OWNER {at}" for at in range(PARCELS)],
        "PSTLADRESS": [f"PO BOX {at}, SOMERSET, WI 54025" for at in range(PARCELS)],
        "SITEADRESS": [f"{at % 997} SAMPLE{at // 997} RD" for at in range(PARCELS)],
    }
    (folder := folder / "county").mkdir()
    values = [numpy.array(column, dtype=object) for column in columns.values()]
    pyogrio.raw.write(
        folder / "parcels.shp",
        shapely.to_wkb(shapes),
        values,
        list(columns),
        geometry_type="Polygon",
        crs="EPSG:3071",
    )
    return Path(shutil.make_archive(str(folder), "zip", folder))


def seconds_for(portal: Served, path: str) -> float:
    started = time.perf_counter()
    portal.open(path).read()
    return time.perf_counter() - started


def load(portal: Served) -> None:
    from django.core.files import File

    from casework.documents.uploads import store
    from permits.land.forms import PARCEL_COLUMNS
    from permits.land.loading import load_layer
    from permits.maintenance.acts.listing import open_listing

    clerk, zipped = portal.people["clerk"], county_file(portal.folder)
    document, waits = store(File(zipped.open("rb"), zipped.name)), []
    columns = {part: names[0] for part, (_, names) in PARCEL_COLUMNS.items()}
    job = load_layer.start(
        1, document=document.pk, by=clerk.pk, kind="parcels", part="parcels", columns=columns, mends=False
    )
    while not job.attempts:  # the worker's next look
        time.sleep(0.05)
        job.refresh_from_db()
    with portal.watched() as peak:
        while not job.has_ended:
            started = time.perf_counter()
            open_listing(clerk, name="Sample pond", address="A road", confirmed=True)
            waits.append(time.perf_counter() - started + seconds_for(portal, "/work/"))
            time.sleep(1)
            job.refresh_from_db()
    print(f"{job.result or job.problem} {peak}. An act and a page together took {max(waits):.2f} s at most.")


def move_the_map(portal: Served) -> None:
    """Time the map of ponds as it is dragged and zoomed, in a real browser with no graphics card."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program)
        page, session = browser.new_page(), portal.headers["Cookie"].removeprefix("sessionid=")
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": portal.address}])
        started = time.perf_counter()
        page.goto(f"{portal.address}/ponds/", wait_until="networkidle")
        (holder := page.locator(".map")).locator("canvas").first.wait_for()
        drawn_s = time.perf_counter() - started
        holder.hover()
        page.evaluate(TIME_FRAMES)
        for zoom in (-300, -300, 300, 300):
            page.mouse.down()
            box = holder.bounding_box()
            assert box
            page.mouse.move(box["x"] + box["width"] / 2 + zoom / 3, box["y"] + box["height"] / 2, steps=30)
            page.mouse.up()
            page.mouse.wheel(0, zoom)
            page.wait_for_timeout(600)
        frames = page.evaluate("frameTimes")
    print(
        f"The map is drawn in {drawn_s:.1f} s. While it is dragged and zoomed, a frame takes "
        f"{median(frames):.0f} "
        f"ms at the median, {numpy.percentile(frames, 95):.0f} ms for 95% and {max(frames):.0f} ms at most."
    )


def fill_the_inventory() -> None:
    from permits.maintenance.models import InventoryLine, Practice

    line = InventoryLine.objects.earliest("pk")
    site, columns = line.practice.application, InventoryLine.objects.values().get(pk=line.pk)
    practices = Practice.objects.bulk_create(
        Practice(application=site, name=f"Pond {at}") for at in range(PRACTICES)
    )
    InventoryLine.objects.bulk_create(
        InventoryLine(
            **columns
            | {
                "practice_id": practice.pk,
                "name": practice.name,
                "latitude": 45.1 + at % 70 / 1500,
                "longitude": -92.7 + at / 80_000,
            }
        )
        for at, practice in enumerate(practices)
    )


if __name__ == "__main__":
    with served("scripts.benchmark.settings") as running:
        load(running)
        fill_the_inventory()
        search = "/map/features.geojson?q="
        paths = [
            FLOOR,
            f"{search}410+sample7",
            f"{search}181000410000",
            f"{search}sample50",
            "/ponds/",
            "/ponds/?only=no_owner",
            "/ponds.geojson",
        ]
        times = numpy.array([[seconds_for(running, path) for path in paths] for _ in range(ROUNDS)]).T
        for path, samples in zip(paths, times, strict=True):
            seconds = median(samples)
            print(f"{path}: {seconds * 1000:.1f} ms, {seconds / median(times[0]):.1f} times the floor")
        move_the_map(running)
