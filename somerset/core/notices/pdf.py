"""The one door for PDFs."""

from base64 import b64encode
from functools import cache
from threading import Lock

from django.conf import settings

FONTS = {"regular": 400, "bold": 700}
_one_at_a_time = Lock()  # Pango's font map is not safe across threads


@cache
def _font_faces() -> str:
    folder = settings.ASSETS / "static/vendor/uswds/fonts/source-sans-pro"
    return "".join(
        f'@font-face {{ font-family: "Letter Sans"; font-weight: {weight}; src: url(data:font/woff2;base64,'
        f"{b64encode((folder / f'sourcesanspro-{name}-webfont.woff2').read_bytes()).decode()}) }}"
        for name, weight in FONTS.items()
    )


def render_pdf(html: str) -> bytes:
    # Imported late: it takes over a second, and most processes never print.
    from weasyprint import CSS, HTML
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher

    fetcher = URLFetcher(allowed_protocols={"data"})  # no local file and no address, whatever the text says
    with _one_at_a_time:
        fonts = FontConfiguration()
        faces = CSS(string=_font_faces(), font_config=fonts, url_fetcher=fetcher)
        return HTML(string=html, url_fetcher=fetcher).write_pdf(
            stylesheets=[faces], font_config=fonts, pdf_variant="pdf/ua-1"
        )
