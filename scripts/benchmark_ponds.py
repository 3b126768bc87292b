"""Loading a county's parcels for two years with 5,000 practices on them, and then a parcel's page, finding a
parcel and the list of practices, on a real `serve` with SQLite.

Usage: .venv/bin/python -m scripts.benchmark_ponds [PRACTICES]"""

import shutil
import sys
import time
from decimal import Decimal
from math import cos, pi, sin
from pathlib import Path
from statistics import median
from typing import Any

import numpy
import pyogrio.raw
import shapely

from scripts.served import Served, served

PARCELS, ACROSS, CORNERS, ROUNDS = 50_000, 250, 24, 30
PRACTICES = int(sys.argv[1]) if sys.argv[1:] else 5000
SIDE_M, MIDDLE_M = 80, (309_700, 519_600)  # in Wisconsin Transverse Mercator
SOLD_ONE_IN, SPLIT_ONE_IN = 19, 101  # of the parcels, in a year
FLOOR = "/floor/"
TIME_FRAMES = """() => {
    let last = performance.now();
    const note = (now) => (frameTimes.push(now - last), (last = now), requestAnimationFrame(note));
    window.frameTimes = [];
    requestAnimationFrame(note);
}"""


def outlines() -> Any:
    corners = numpy.array([(cos(2 * pi * at / CORNERS), sin(2 * pi * at / CORNERS)) for at in range(CORNERS)])
    middles = numpy.array([divmod(at, ACROSS) for at in range(PARCELS)]) - (PARCELS / ACROSS / 2, ACROSS / 2)
    return shapely.polygons((middles[:, None] + corners / 2) * SIDE_M + MIDDLE_M)


def county_file(folder: Path, *, next_year: bool) -> Path:
    """Write the county's file. By the next year, some of its parcels are sold and some split in two."""
    rows = []
    for at, shape in enumerate(outlines()):
        owner = f"SAMPLE {'BUYER' if next_year and at % SOLD_ONE_IN == 0 else 'OWNER'} {at}"
        details = (owner, f"PO BOX {at}, SOMERSET, WI 54025", f"{at % 997 + 1} SAMPLE{at // 997} RD")
        if next_year and at % SPLIT_ONE_IN == 0:
            west, south, east, north = shape.bounds
            half = shapely.box(west, south, west + (east - west) * 0.4, north)
            rows += [(shape & half, f"181{at:06}100", *details), (shape - half, f"181{at:06}200", *details)]
        else:
            rows.append((shape, f"181{at:06}000", *details))
    shapes, *cells = zip(*rows, strict=True)
    columns = dict(zip(("PARCELID", "OWNERNME1", "PSTLADRESS", "SITEADRESS"), cells, strict=True))
    (folder := folder / f"county-{int(next_year)}").mkdir()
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


def load(portal: Served, *, next_year: bool) -> None:
    from django.core.files import File

    from casework.documents.uploads import store
    from permits.land.forms import PARCEL_COLUMNS
    from permits.land.loading import load_layer
    from permits.maintenance.acts.listing import open_listing

    clerk, zipped = portal.people["clerk"], county_file(portal.folder, next_year=next_year)
    document, waits = store(File(zipped.open("rb"), zipped.name)), []
    columns = {part: names[0] for part, (_, names) in PARCEL_COLUMNS.items()}
    job = load_layer.start(
        document.pk,
        document=document.pk,
        by=clerk.pk,
        kind="parcels",
        part="parcels",
        columns=columns,
        mends=False,
    )
    while not job.attempts:  # the worker's next look
        time.sleep(0.05)
        job.refresh_from_db()
    with portal.watched() as peak:
        while not job.has_ended:
            started = time.perf_counter()
            open_listing(clerk, name="Sample pond", address="1 Sample1 Rd", confirmed=True)
            waits.append(time.perf_counter() - started + seconds_for(portal, "/work/"))
            time.sleep(1)
            job.refresh_from_db()
    print(f"{job.result or job.problem} {peak}. An act and a page together took {max(waits):.2f} s at most.")


def move_the_map(portal: Served) -> None:
    """Time the map as it is dragged and zoomed, in a real browser with no graphics card."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program)
        page, session = browser.new_page(), portal.headers["Cookie"].removeprefix("sessionid=")
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": portal.address}])
        started = time.perf_counter()
        page.goto(f"{portal.address}/map/", wait_until="networkidle")
        (holder := page.locator(".map")).locator(".pin").first.wait_for()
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


def fill_the_inventory(portal: Served) -> None:
    """List a pond on every tenth parcel, each as a case of its own that is known only by its place."""
    from permits.land.models import features_in_use
    from permits.maintenance.acts.listing import open_listing

    parcels = features_in_use("parcels").order_by("name")
    rows = parcels.values_list("latitude", "longitude", "owner", "mailing_address")
    for at, (latitude, longitude, owner, address) in enumerate(list(rows)[:: PARCELS // PRACTICES]):
        place = {"latitude": round(Decimal(latitude), 6), "longitude": round(Decimal(longitude), 6)}
        open_listing(portal.people["clerk"], name=f"Pond {at}", owner=owner, owner_address=address, **place)
        if at % 500 == 0:
            print(f"Listing the ponds: {at:,} of {PRACTICES:,}", flush=True)


if __name__ == "__main__":
    with served("scripts.benchmark.settings") as running:
        load(running, next_year=False)
        fill_the_inventory(running)
        load(running, next_year=True)
        search = "/map/features.geojson?q="
        paths = [
            FLOOR,
            "/parcels/181-0004-00-000/",
            "/parcels/181-0000-00-200/",  # a lot of a parcel that was split
            f"{search}411+sample7",
            f"{search}181000410000",
            f"{search}sample50",
            "/ponds/",
            "/ponds/?only=no_owner",
            "/ponds.geojson",
            "/map/",
            "/map/points.json",
        ]
        times = numpy.array([[seconds_for(running, path) for path in paths] for _ in range(ROUNDS)]).T
        for path, samples in zip(paths, times, strict=True):
            seconds = median(samples)
            print(f"{path}: {seconds * 1000:.1f} ms, {seconds / median(times[0]):.1f} times the floor")
        move_the_map(running)
