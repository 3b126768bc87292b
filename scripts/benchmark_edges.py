"""Time and memory of large photographs, a large archive and an import, on a real `serve` with SQLite.

Usage: .venv/bin/python -m scripts.benchmark_edges"""

import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from pathlib import Path

from PIL import Image
from pillow_heif import register_heif_opener

from scripts.served import Served, served

EVENTS, FILES, FILE_MB, ROWS = 5000, 5, 100, 1000


def photographs(portal: Served) -> None:
    register_heif_opener()
    for name, mode in (("photograph.jpg", "RGB"), ("photograph.png", "RGBA"), ("photograph.heic", "RGB")):
        tile = Image.effect_mandelbrot((1020, 765), (-2, -1, 1, 1), 50).convert(mode)
        file, kind = BytesIO(), Image.registered_extensions()[Path(name).suffix]
        tile.resize((8160, 6120), Image.Resampling.NEAREST).save(
            file, kind, enc_params={"preset": "ultrafast"}
        )
        body = {"location": "A road", "problem": "Mud.", "photographs": (name, file.getvalue())}
        with portal.watched() as peak, ThreadPoolExecutor(4) as four:
            list(four.map(portal.post, ["/api/v1/acts/make_complaint/"] * 4, [body] * 4))
        print(f"Four 50-megapixel files like {name} at once: {peak}", flush=True)


def archive(portal: Served) -> None:
    from django.core.files.base import ContentFile

    from casework.cases.acts.office import add_note
    from casework.documents.uploads import store
    from scripts.benchmark.loading import lengthen_history

    story = portal.story().permit()
    for number in range(FILES):
        scan = store(ContentFile(os.urandom(FILE_MB * 2**20), f"Scan {number}.pdf"))
        add_note(story.application, story.clerk, text="A scan.", document=scan)
    lengthen_history(story.application.case, EVENTS)
    portal.restart()
    with (
        portal.watched() as peak,
        portal.open(f"/cases/{story.application.case_id}/archive/full.zip") as zipped,
    ):
        size = sum(map(len, iter(lambda: zipped.read(2**20), b"")))
    print(f"An archive of {size / 2**20:.0f} MB with {EVENTS:,} events: {peak}", flush=True)


def importing(portal: Served) -> None:
    headings = (
        "Permit No,Project,Applicant,Received,Info Requested,Info Received,Issued,Denied,Final Inspection"
    )
    rows = (f"OLD-{number},Shop,Acme,2019-01-07,,,2019-02-04,,2019-06-03" for number in range(ROWS))
    (register := portal.folder / "register.csv").write_text("\n".join([headings, *rows]))
    started, longest = time.monotonic(), 0.0
    command = [sys.executable, "manage.py", "import_records", str(register)]
    with (
        subprocess.Popen(command, stderr=subprocess.DEVNULL) as running,
        closing(sqlite3.connect(portal.folder / "somerset.sqlite3", timeout=300)) as database,
    ):
        while running.poll() is None:
            asked = time.monotonic()
            database.execute("BEGIN IMMEDIATE").connection.rollback()
            longest = max(longest, time.monotonic() - asked)
            time.sleep(0.3)
    print(
        f"An import of {ROWS:,} rows: {time.monotonic() - started:.0f} s. Another writer waited "
        f"{longest:.1f} s at most."
    )


if __name__ == "__main__":
    with served() as running_portal:
        for measure in (photographs, archive, importing):
            measure(running_portal)
