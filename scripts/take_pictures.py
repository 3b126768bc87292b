"""Take the manual's pictures again, from a demo: python -m scripts.take_pictures [A DEMO'S DATA FOLDER]

It works on a copy of that folder, or else on a new demo, and writes to docs/images."""

import os
import shutil
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.request import urlopen

import django
import pypdfium2
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from PIL import Image, ImageOps
from playwright.sync_api import Browser, sync_playwright

from scripts.processes import ROOT, Process, free_port, wait_for

FOLDER = ROOT / "docs" / "images"
DESK, TABLET, PHONE = (1200, 900), (820, 1100), (390, 900)
GRADING_PLAN, SHEET_WIDTH_PX = 2, 1200  # the first is that sheet's index in the sample set
MARGIN_PX = 20
SHED = "in_village=yes&work=home_change&zoned_home=yes&disturbed_sf=1500&impervious_sf=1200&acres=0.5"


class Picture(NamedTuple):
    seen_by: str
    path: str
    size: tuple[int, int] = DESK
    part: str = ""  # a selector, where only that part of the page is wanted


def pictures() -> dict[str, Picture]:
    """Return each picture of a page, by its file's name. It starts the draft that one of them shows."""
    from casework.accounts.models import User
    from casework.cases.models import Case
    from casework.inbox.models import Email
    from permits.applications.acts.drafts import open_application, start_application

    def page(route: str, **case: str) -> str:
        return reverse(route, args=[Case.objects.filter(**case).earliest("pk").pk])

    owner = User.objects.get(email="applicant2@example.org")
    shed = open_application(start_application, owner, title="Sample shed", screening=SHED)
    email = Email.objects.unsorted().exclude(case=None).earliest("pk")
    return {
        "work": Picture("inspector", reverse("work")),
        "case": Picture("inspector", page("case", title="Sample hotel")),
        "violation": Picture("inspector", page("case", title="Violation at 3 Sample Farm Lane")),
        "review": Picture("engineer", page("review", title="Sample machine shop")),
        "scorecard": Picture(
            "engineer", page("review", title="Sample machine shop"), TABLET, "table.scorecard"
        ),
        "design": Picture("engineer", page("design_review", title="Sample twelve-lot subdivision")),
        "office": Picture("clerk", reverse("office")),
        "report": Picture("clerk", reverse("report", args=["permits"])),
        "email": Picture("clerk", reverse("email", args=[email.pk])),
        "docket": Picture("clerk", reverse("docket")),
        "summary": Picture("commission", page("appeal_summary", state="hearing_set"), TABLET),
        "draft": Picture("applicant", page("case", title="Sample hardware store"), PHONE),
        "homeowner": Picture("applicant2", shed.case.get_absolute_url(), PHONE),
    }


def sessions() -> dict[str, str]:
    """Return a signed-in session's cookie for each sample person, by their handle."""
    from casework.accounts.models import User

    cookies = {}
    for user in User.objects.all():
        (client := Client()).force_login(user)
        cookies[user.email.partition("@")[0]] = client.cookies["sessionid"].value
    return cookies


def stamped_sheet() -> Image.Image | None:
    """Return a stamped drawing, or None until the running demo has stamped every set."""
    from permits.plans.models import ApprovedSet

    sets = [approved for approved in ApprovedSet.objects.all() if approved.sources]
    if not (all(approved.document for approved in sets) and (stamped := sets[-1].document)):
        return None
    sheet = pypdfium2.PdfDocument(stamped.file.path)[GRADING_PLAN]
    picture: Image.Image = sheet.render(scale=SHEET_WIDTH_PX / sheet.get_width()).to_pil()
    return picture


def screenshot(browser: Browser, address: str, session: str, picture: Picture) -> Image.Image:
    page = browser.new_page(viewport={"width": picture.size[0], "height": picture.size[1]})
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": address}])
    answer = page.goto(address + picture.path, wait_until="networkidle")
    assert answer
    assert answer.ok, picture.path
    if not picture.part:
        return Image.open(BytesIO(page.screenshot()))
    part = Image.open(BytesIO(page.locator(picture.part).first.screenshot()))
    return ImageOps.expand(part, border=MARGIN_PX, fill="white")


def save(name: str, picture: Image.Image) -> None:
    picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(
        FOLDER / f"{name}.png", optimize=True
    )


def take_all(address: str, wanted: dict[str, Picture], cookies: dict[str, str]) -> None:
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program)
        for name, picture in wanted.items():
            save(name, screenshot(browser, address, cookies[picture.seen_by], picture))


def main(demo: str = "") -> None:
    with TemporaryDirectory() as folder:
        if demo:
            shutil.copytree(demo, folder, dirs_exist_ok=True)
        for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "SOMERSET_URL"):
            os.environ.pop(name, None)
        os.environ.update(
            DJANGO_SETTINGS_MODULE="somerset.settings", SOMERSET_DATA_DIR=folder, SOMERSET_SECOND_FACTOR="0"
        )
        django.setup()
        call_command("demo")
        wanted, cookies, port = pictures(), sessions(), free_port()
        address = f"http://127.0.0.1:{port}"
        serve = [sys.executable, "manage.py", "serve", "--demo", "--port", str(port)]
        with Process(serve, Path(folder, "serve.log")):
            wait_for(lambda: urlopen(f"{address}/healthz?only=clocks").read(), "the demo")
            save("stamped", wait_for(stamped_sheet, "a sheet to be stamped", seconds=600))
            take_all(address, wanted, cookies)


if __name__ == "__main__":
    main(*sys.argv[1:2])
