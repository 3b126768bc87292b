"""Turning HTML into a PDF, with no access to local files or the network."""

import atexit
from base64 import b64encode
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from threading import Lock
from typing import Any

import segno
from django.conf import settings

FONTS = {"regular": 400, "bold": 700}
_one_at_a_time = Lock()  # Pango's font map is not safe across threads


def _font_faces() -> str:
    folder = settings.ASSETS / "static/vendor/uswds/fonts/source-sans-pro"
    return "".join(
        f'@font-face {{ font-family: "Letter Sans"; font-weight: {weight}; src: url(data:font/woff2;base64,'
        f"{b64encode((folder / f'sourcesanspro-{name}-webfont.woff2').read_bytes()).decode()}) }}"
        for name, weight in FONTS.items()
    )


@cache
def _fonts() -> tuple[Any, Any]:
    """Return the font configuration and its style sheet, which take longer to load than a letter to print."""
    from weasyprint import CSS
    from weasyprint.text.fonts import FontConfiguration

    fonts = FontConfiguration()
    atexit.register(_fonts.cache_clear)  # it removes its own files, and needs Python still whole to do so
    return fonts, CSS(string=_font_faces(), font_config=fonts, url_fetcher=_fetcher())


def _fetcher() -> Any:
    from weasyprint.urls import URLFetcher

    return URLFetcher(allowed_protocols={"data"})  # no local file and no address, whatever the text says


def render_pdf(html: str) -> bytes:
    from weasyprint import HTML  # imported late: it takes over a second, and most processes never print

    with _one_at_a_time:
        fonts, faces = _fonts()
        return HTML(string=html, url_fetcher=_fetcher()).write_pdf(
            stylesheets=[faces], font_config=fonts, pdf_variant="pdf/ua-1"
        )


def qr_code(address: str) -> str:
    """Return a QR code for a web address, as a data URL that a PDF can hold."""
    return segno.make_qr(address, error="m").png_data_uri(scale=12)


def missing_pango_advice() -> str:
    """Return what to tell whoever starts a portal that cannot print, or blank if it can."""
    try:
        with redirect_stdout(None), redirect_stderr(None):  # its own advice names no command
            import weasyprint  # noqa: F401
    except OSError:
        return (
            "Pango is not installed, so no letter could be printed. Install it, and start again.\n"
            "  Debian or Ubuntu: sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0\n"
            "  Fedora: sudo dnf install pango\n"
            "  macOS: brew install pango"
        )
    return ""
