"""Fixtures for Chromium, and for checking a page's accessibility with axe."""

import os
import shutil

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import sync_playwright

from tests.support import ROOT

INSPECT = """async (source) => {
    const page = new DOMParser().parseFromString(source, "text/html");
    document.title = page.title;
    document.documentElement.lang = page.documentElement.lang;
    document.body.replaceWith(page.body);
    document.querySelectorAll("details").forEach((details) => (details.open = true));
    // Long lists repeat one row, and axe's time grows with them.
    document.querySelectorAll(":is(tbody, dl, ol, ul) > :nth-child(n + 13)").forEach((row) => row.remove());
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
    const wide = document.documentElement.scrollWidth > innerWidth ? ["wider than a phone"] : [];
    return [...violations.map((violation) => violation.id), ...wide];
}"""


def chromium_program():
    return shutil.which("chromium-headless-shell") or shutil.which("chromium")


@pytest.fixture(scope="session")
def chromium():
    if not (program := chromium_program()):
        pytest.skip("needs Chromium")
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in this thread
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program,
            args=[
                "--no-sandbox",
                "--disable-gpu",
                "--disable-remote-fonts",
                "--disable-site-isolation-trials",
            ],
        )


@pytest.fixture
def browser(chromium):
    yield chromium
    for context in chromium.contexts:
        context.close()


@pytest.fixture
def inspect(browser):
    """Return a function that lists what axe finds in a page's HTML at phone width.

    One tab is reused, with the styles and axe loaded once."""
    tab = browser.new_page(viewport={"width": 360, "height": 740})
    for sheet in ("vendor/uswds/css/uswds.min.css", "portal.css", "demo.css", "home/home.css"):
        tab.add_style_tag(path=ROOT / "static" / sheet)
    tab.evaluate(AXE_SCRIPT)
    return lambda source: tab.evaluate(INSPECT, source)
