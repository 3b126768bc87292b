"""Time the portal's pages at two sizes of database, and weigh its exports.

Usage: scripts/with_servers python -m scripts.benchmark [--cases 100000] [--rounds 100] [--seconds 60]
"""

import os
import sys
import time
import tracemalloc
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from io import StringIO
from pathlib import Path
from statistics import median
from timeit import repeat
from urllib.request import urlopen

import django

from scripts.benchmark.measuring import Page, crowd, medians, megabytes
from scripts.processes import Process, free_port, wait_for

FOLDER = Path(os.environ["SOMERSET_DATA_DIR"])
FOLDER.mkdir(parents=True, exist_ok=True)
SQLITE_ENV = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
os.environ["DJANGO_SETTINGS_MODULE"] = "scripts.benchmark.settings"
django.setup()

from allauth.mfa.models import Authenticator  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.db import connection  # noqa: E402
from django.db.models import Count  # noqa: E402
from django.test import Client  # noqa: E402

from casework.accounts.models import Role, Token, User  # noqa: E402
from casework.accounts.second_factor import PROVED  # noqa: E402
from casework.cases.kinds import subject_of  # noqa: E402
from casework.cases.models import Case  # noqa: E402
from casework.cases.page.tabs import tab_url, tabs_of  # noqa: E402
from casework.deadlines.sweep import sweep  # noqa: E402
from permits.applications.models import Application  # noqa: E402
from scripts.benchmark.loading import STRIDE, add_copies, lengthen_history  # noqa: E402

LISTS = {
    "inspector": ("/floor/", "/admin/cases/case/", "/work/", "/applications/?search="),
    "engineer": ("/work/",),
    "commission": ("/work/", "/docket/"),
    "clerk": ("/work/", "/queues/payments/", "/applications/", "/register/"),
    "applicant": ("/mine/",),
}
API = (
    "applications",
    "plan-versions",
    "permits",
    "deadlines",
    "tasks",
    "agreements",
    "guarantees",
    "inspections",
    "violations",
    "appeals",
)
EXPORTS = (
    "/register/permits.csv",
    "/reports/fees/?first=2000-01-01&as=csv",
    "/reports/fees/?first=2000-01-01&as=xlsx",
    "/map.geojson",
)


def signed_in(handle: str) -> Client:
    (client := Client(SERVER_NAME="localhost")).force_login(
        user := User.objects.get(email=f"{handle}@example.org")
    )
    session = client.session
    session[PROVED] = Authenticator.objects.get_or_create(user=user, type="totp", defaults={"data": {}})[0].pk
    session.save()
    return client


def fixed(path: str, headers: dict[str, str]) -> Page:
    return Page(lambda chance: path, headers)


def tabs_of_cases(headers: dict[str, str]) -> dict[str, Page]:
    """Return each tab of the demo's busiest and median cases, and of one with a long history."""
    filed = Case.objects.filter(number__isnull=False, pk__lt=STRIDE)
    by_events = list(filed.alias(length=Count("events")).order_by("length", "pk"))
    cases = {
        "busiest": by_events[-1],
        "median": by_events[len(by_events) // 2],
        "5,000 events": Case.objects.get(pk=by_events[-1].pk + STRIDE),
    }
    lengthen_history(cases["5,000 events"], 5000)
    return {
        f"{name}: {tab.title}": fixed(tab_url(case, tab.slug), headers)
        for name, case in cases.items()
        for tab in tabs_of(case)
        if tab.reached(subject_of(case), {Role.INSPECTOR})
    }


def pages() -> dict[str, Page]:
    cookies = {
        handle: {"Cookie": f"sessionid={signed_in(handle).cookies['sessionid'].value}"} for handle in LISTS
    }
    token = {
        "Authorization": f"Bearer {Token.issue(User.objects.get(is_inspector=True), 'api', 'Benchmark')}"
    }
    cases = list(Case.objects.filter(number__isnull=False).values_list("pk", flat=True))
    names = [
        title.split()[0]
        for title in Case.objects.filter(kind="application", pk__gt=10_000).values_list("title", flat=True)
    ]
    return (
        {
            f"{path} ({handle})": fixed(path, cookies[handle])
            for handle, paths in LISTS.items()
            for path in paths
        }
        | {
            "a case page, at random": Page(
                lambda chance: f"/cases/{chance.choice(cases)}/", cookies["inspector"]
            )
        }
        | tabs_of_cases(cookies["inspector"])
        | {f"/api/v1/{name}/": fixed(f"/api/v1/{name}/", token) for name in API}
        | {"search": Page(lambda chance: f"/search/?q={chance.choice(names)}", cookies["inspector"])}
        | {
            "the admin's search": Page(
                lambda chance: f"/admin/cases/case/?q={chance.choice(names)}", cookies["inspector"]
            )
        }
    )


def weigh_exports() -> None:
    client = signed_in("clerk")
    print(f"Exports with {Application.objects.filter(case__number__isnull=False).count():,} applications:")
    for path in EXPORTS:
        tracemalloc.start()
        size = sum(len(piece) for piece in client.get(path))
        print(
            f"  {path}: {size / 2**20:.1f} MB sent, {tracemalloc.get_traced_memory()[1] / 2**20:.1f} MB of "
            "Python memory at the peak",
            flush=True,
        )
        tracemalloc.stop()


def embedded_at_rest() -> None:
    port = free_port()
    with Process(
        [sys.executable, "manage.py", "serve", "--port", str(port)],
        FOLDER / "serve.log",
        SQLITE_ENV | {"SOMERSET_DATA_DIR": str(FOLDER / "embedded")},
    ) as server:
        wait_for(lambda: urlopen(f"http://127.0.0.1:{port}/").read(), "the embedded server")
        time.sleep(5)
        print(f"The embedded server at rest: {megabytes(server.running.pid):.0f} MB")


def grow(first: int, last: int) -> None:
    add_copies(first, last)
    open_cases = Case.objects.exclude(waiting_on="").count()
    print(f"{Case.objects.count():,} cases, {open_cases:,} of them open", flush=True)


def set_aside_a_copy() -> str:
    """Copy the database and return the copy's URL, so that both sizes can be measured in the same minutes."""
    with connection.cursor() as cursor:
        cursor.execute("DROP DATABASE IF EXISTS smaller")
        cursor.execute(f"CREATE DATABASE smaller TEMPLATE {connection.settings_dict['NAME']}")
    return f"{os.environ['DATABASE_URL'].rpartition('/')[0]}/smaller"


@contextmanager
def gunicorn(database_url: str) -> Iterator[int]:
    port = free_port()
    command = f"gunicorn somerset.wsgi --bind 127.0.0.1:{port} --workers 2 --threads 8 --keep-alive 60"
    with Process(command.split(), FOLDER / f"web-{port}.log", os.environ | {"DATABASE_URL": database_url}):
        wait_for(lambda: urlopen(f"http://127.0.0.1:{port}/").read(), "gunicorn")
        yield port


def idle_sweeps() -> list[float]:
    """Time an idle sweep on the smaller database and the larger in turn, and return each median in ms."""
    larger, times = connection.settings_dict["NAME"], defaultdict[str, list[float]](list)
    for name in ["smaller", larger] * 10:
        connection.close()
        connection.settings_dict["NAME"] = name
        times[name] += repeat(sweep, number=1, repeat=25)[5:]
    return [median(seconds) * 1000 for seconds in times.values()]


def main(cases: int, rounds: int, seconds: int) -> None:
    call_command("demo", stdout=StringIO())
    originals = Case.objects.count()
    few, many = cases // 10 // originals, cases // originals
    grow(1, few)
    small_pages, smaller = pages(), set_aside_a_copy()
    grow(few + 1, many)
    large_pages = pages()
    with gunicorn(smaller) as small_port, gunicorn(os.environ["DATABASE_URL"]) as port:
        small, large = medians({small_port: small_pages, port: large_pages}, rounds)
        if seconds:
            print(
                crowd(port, [page for name, page in large_pages.items() if "admin" not in name], 50, seconds)
            )
    small["an idle sweep"], large["an idle sweep"] = idle_sweeps()
    if seconds:
        weigh_exports()
        connection.close()
        connection.settings_dict["NAME"] = "smaller"
        weigh_exports()
    print(f"\n{'Median, in ms':<36}{cases // 10:>9,}{cases:>9,}   growth  to floor")
    for name, took in large.items():
        growth, to_floor = took / small[name], took / large["/floor/ (inspector)"]
        print(f"{name:<36}{small[name]:>9.1f}{took:>9.1f}{growth:>9.2f}{to_floor:>10.1f}")
    admin_search = large["the admin's search"]
    print(f"Search is {admin_search / large['search']:.1f} times as fast as the admin's.")
    embedded_at_rest()


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    for option, default in (("cases", 100_000), ("rounds", 100), ("seconds", 60)):
        parser.add_argument(f"--{option}", type=int, default=default)
    main(**vars(parser.parse_args()))
