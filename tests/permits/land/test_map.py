"""The map, with a tile server on loopback and with none."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from threading import Thread

import pytest
from PIL import Image

from permits.land.acts.locations import place_on_map
from tests.people import Person

pytestmark = pytest.mark.django_db(transaction=True)


class Tiles(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Referer"]))
        Image.new("RGB", (256, 256), "beige").save(tile := BytesIO(), "PNG")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(tile.getvalue())


@pytest.fixture
def tiles():
    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        server.asked = []
        Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.shutdown()


def test_the_map_shows_its_sites_with_tiles_and_without(browser, live_server, story, as_, settings, tiles):
    place_on_map(story.application, story.clerk, latitude="45.12", longitude="-92.67")
    clerk = Person(browser, live_server.url, as_("clerk"))

    def opens_the_site():
        clerk.open("/map/").page.locator(".map canvas").wait_for()
        clerk.page.locator(".map").click()
        clerk.sees("SW-2027-0001: Hardware store (Under review)").check()

    opens_the_site()
    assert tiles.asked == []
    host = f"127.0.0.1:{tiles.server_port}"
    settings.MAP_TILES = {"url": f"http://{host}/{{z}}/{{x}}/{{y}}.png", "credit": "Sample tiles"}
    directives = settings.CONTENT_SECURITY_POLICY["DIRECTIVES"] | {"img-src": ["'self'", "data:", host]}
    settings.CONTENT_SECURITY_POLICY = {"DIRECTIVES": directives}
    opens_the_site()
    clerk.sees("Sample tiles").page.locator(".leaflet-tile-loaded").first.wait_for()
    assert ("/16/15897/23543.png", f"{live_server.url}/") in tiles.asked
