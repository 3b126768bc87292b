"""Timing pages over HTTP, and weighing processes."""

import random
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from itertools import product
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple


class Page(NamedTuple):
    path: Callable[[random.Random], str]
    headers: dict[str, str]


def fetch(server: HTTPConnection, page: Page, chance: random.Random) -> tuple[int, float]:
    path, started = page.path(chance), time.perf_counter()
    server.request("GET", path, headers=page.headers)
    (response := server.getresponse()).read()
    return response.status, (time.perf_counter() - started) * 1000


def medians(servers: dict[int, dict[str, Page]], rounds: int) -> list[dict[str, float]]:
    """Return each page's median milliseconds, for each server's port.

    Servers and pages take turns, so that a slow moment falls on all alike.
    """
    chance, connections = random.Random(1), {port: HTTPConnection("127.0.0.1", port) for port in servers}
    times = {port: {name: list[float]() for name in pages} for port, pages in servers.items()}
    for _, (port, pages) in product(range(rounds + 5), servers.items()):
        for name, page in pages.items():
            status, took = fetch(connections[port], page, chance)
            if status != 200:
                raise SystemExit(f"{name} answered {status}.")
            times[port][name].append(took)
    return [{name: median(samples[5:]) for name, samples in pages.items()} for pages in times.values()]


def crowd(port: int, pages: list[Page], users: int, seconds: int) -> str:
    """Have this many users browse with no pauses, and return a line on how the server fared."""
    stop_at = time.monotonic() + seconds

    def browse(seed: int) -> list[tuple[int, float]]:
        chance, answers = random.Random(seed), []
        while time.monotonic() < stop_at:
            server = HTTPConnection("127.0.0.1", port, timeout=30)
            try:
                answers.append(fetch(server, chance.choice(pages), chance))
            except (OSError, HTTPException):
                answers.append((0, 0))
            server.close()
        return answers

    with ThreadPoolExecutor(users) as pool:
        answers = [answer for session in pool.map(browse, range(users)) for answer in session]
    errors, slow = (
        sum(status != 200 for status, _ in answers),
        quantiles([took for _, took in answers], n=20)[-1],
    )
    return (
        f"{users} users with no pauses for {seconds} s: {len(answers):,} pages, {errors} errors, 95% "
        f"within {slow:.0f} ms"
    )


def megabytes(pid: int, which: str = "VmRSS") -> float:
    return int(re.findall(rf"{which}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
