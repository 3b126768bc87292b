"""Serving the demo's first page while another process makes its cases."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event

from django.http import HttpRequest, HttpResponse

PROGRESS = "Making the sample cases: "  # and a percentage, which is how `demo` tells `serve`
OPEN_MEANWHILE = (
    "/demo/",
    "/do-i-need-a-permit/",
    "/chapter/",
    "/help/",
    "/logo",
)  # they write nothing


@dataclass
class Making:
    """How far the cases are. Only `serve --demo` ever starts it."""

    percent: int = 0
    done: Event = field(default_factory=Event)

    def __post_init__(self) -> None:
        self.done.set()

    @property
    def is_under_way(self) -> bool:
        return not self.done.is_set()


making = Making()


def wait_for_the_cases(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Return middleware that holds each request that needs the demo's cases until they are made."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not (request.method == "GET" and (request.path == "/" or request.path.startswith(OPEN_MEANWHILE))):
            making.done.wait()
        return get_response(request)

    return middleware
