"""How long one person's heavy request holds up another person, on a real `serve` with SQLite.

Usage: .venv/bin/python -m scripts.benchmark_crowding"""

import json
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http import HTTPStatus
from random import Random
from statistics import median
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from scripts.benchmark_hydrology import plan_file
from scripts.served import Served, served

LINES, YEARS, MOST_SECONDS = 400_000, 30, 120


def seconds_for(do: Callable[[], object]) -> float:
    started = time.monotonic()
    do()
    return time.monotonic() - started


def _dense_sheet() -> bytes:
    from somerset.demo.drafting import as_one_file
    from somerset.demo.plan_set import sheet

    pen, chance = sheet("C-301", 1), Random(1)
    for _ in range(LINES):
        x, y = chance.uniform(120, 2150), chance.uniform(80, 1650)
        pen.line([(x, y), (x + chance.uniform(-40, 40), y + chance.uniform(-40, 40))], 0.3, 0.4)
    return as_one_file([pen])


def _load_tile(portal: Served, path: str) -> None:
    """Ask for a tile as the viewer does, again each second while it is being drawn."""
    for _ in range(MOST_SECONDS):
        if portal.open(path).status != HTTPStatus.ACCEPTED:
            return
        time.sleep(1)


def tiles(portal: Served) -> None:
    from django.core.files.base import ContentFile

    from casework.cases.acts.office import add_note
    from casework.documents.uploads import store

    story, document = portal.story(), store(ContentFile(_dense_sheet(), "Dense.pdf"))
    add_note(story.application, story.clerk, text="A set.", document=document)
    portal.open(f"{(at := f'/documents/{document.pk}/sheets/1')}/picture/").read()
    alone = median(seconds_for(lambda: portal.open("/").read()) for _ in range(5))
    paths = [f"{at}/tiles/2/{column}/{row}/" for column in (2, 3, 4) for row in (2, 3, 4)]
    started, waits = time.monotonic(), []
    with ThreadPoolExecutor(len(paths)) as browser:
        loading = [browser.submit(_load_tile, portal, path) for path in paths]
        while not all(tile.done() for tile in loading):
            time.sleep(0.3)
            waits.append(seconds_for(lambda: portal.open("/").read()))
        for tile in loading:
            tile.result()
    print(f"Nine tiles of a sheet of {LINES:,} lines: {time.monotonic() - started:.1f} s")
    print(f"  a home page meanwhile: {max(waits):.2f} s at most, and {alone:.2f} s alone", flush=True)


def _check_plan(portal: Served, ponds: int, *, with_token: bool) -> int:
    headers = {"Content-Type": "application/json"} | (portal.headers if with_token else {})
    plan = json.dumps(json.loads(plan_file(ponds // 5)), separators=(",", ":")).encode()
    request = Request(f"{portal.address}/api/v1/check-plan/", plan, headers)
    try:
        status: int = urlopen(request, timeout=MOST_SECONDS).status
    except HTTPError as refusal:
        return refusal.code
    return status


def _applicants_wait(tc_min: int) -> str:
    """Queue a plan of five ponds, as a draft's page does, and wait for its results."""
    from permits.plans.hydrology.runs import recomputation_of
    from permits.plans.models import Recomputation
    from standards.validation import validate_plan

    data = json.loads(plan_file(1))
    data["subcatchments"][0]["tc_min"] = tc_min  # so that no earlier run answers for it
    run, started = recomputation_of(validate_plan(data), keep=False), time.monotonic()
    while Recomputation.objects.filter(pk=run.pk, results__isnull=True).exists():
        if time.monotonic() - started > MOST_SECONDS:
            return f"over {MOST_SECONDS} s"
        time.sleep(0.2)
    return f"{time.monotonic() - started:.1f} s"


def plans(portal: Served) -> None:
    from permits.plans.models import YearSettings
    from standards.average_year.settings import Settings, usual_record

    one = usual_record()
    wet = tuple((hour + year * 8760, inches) for year in range(YEARS) for hour, inches in one.wet_hours)
    YearSettings.objects.create(data=Settings(replace(one, days=365 * YEARS, wet_hours=wet)).as_data())
    print(f"An applicant's five ponds, with {YEARS} years of rain: {_applicants_wait(30)} alone", flush=True)
    for turn, (ponds, with_token) in enumerate([(25, False), (500, False), (500, True)]):
        status = _check_plan(portal, ponds, with_token=with_token)
        time.sleep(2)
        caller = "with a token" if with_token else "with no token"
        print(f"  behind {ponds} ponds {caller} ({status}): {_applicants_wait(31 + turn)}", flush=True)


def schema(portal: Served) -> None:
    first, *later = (seconds_for(lambda: portal.open("/api/schema/").read()) for _ in range(6))
    print(f"The API's schema: {first:.2f} s, and then {median(later):.3f} s", flush=True)


if __name__ == "__main__":
    os.environ["SOMERSET_SWEEP_SECONDS"] = "1"  # this process cannot wake the server's worker
    with served() as running_portal:
        for measure in (schema, tiles, plans):
            measure(running_portal)
