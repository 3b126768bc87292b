"""What lies under the maps. Until one is chosen, and in the demo, no browser asks an outside host."""

from typing import NamedTuple
from urllib.parse import urlsplit

from csp.middleware import CSPMiddleware, PolicyParts
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from casework.village.models import Village


class Background(NamedTuple):
    """A server of map tiles."""

    url: str
    credit: str  # as HTML, since it may have to link to a license
    closest_zoom: int = 19

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.replace("{s}", "*")


OFFERED: dict[str, Background] = {
    Village.MapBackground.AERIAL: Background(
        "https://basemap.nationalmap.gov/arcgis/rest/services/USGSImageryOnly/MapServer/tile/{z}/{y}/{x}",
        "USDA, USGS The National Map",
        closest_zoom=16,
    ),
    Village.MapBackground.STREETS: Background(
        "https://tile.openstreetmap.org/{z}/{x}/{y}.png",
        '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors',
    ),
}


def background_of(village: Village) -> Background | None:
    """Return the clerk's choice, or until there is one, any server that the operator has named."""
    if village.is_demo:
        return None
    if village.map_background:
        return OFFERED.get(village.map_background)
    return Background(**settings.MAP_TILES) if settings.MAP_TILES["url"] else None


class PolicyWithBackground(CSPMiddleware):
    """The content security policy, which lets a page load pictures from the background's host alone."""

    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        village = getattr(request, "village", None)  # a page's frame has read it already
        if village and not report_only and (background := background_of(village)):
            parts.update = {"img-src": [background.host]}
        return parts
