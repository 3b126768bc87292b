"""Starting the demo: its town, its tables, its progress, and signing in with one click."""

import io
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.request import urlopen

import pytest
import shapely
from django.core.management import CommandError, call_command
from django.test import Client

from casework.accounts.models import User
from casework.village.models import Village
from somerset.demo.making import making, wait_for_the_cases
from somerset.demo.people import make_people
from somerset.demo.town.layout import PLOTS
from somerset.demo.town.platting import ACRE, POND_LOTS, the_town
from tests.support import text_of


def test_each_case_has_a_lot_of_its_acres_on_its_street_and_no_lots_overlap():
    town = the_town()
    streets = {street.name: line for street, line in town.streets.items()}
    for key, plot in PLOTS.items():
        land = town.by_key[key].shape
        assert land.area / ACRE == pytest.approx(float(plot.acres), rel=0.01)
        assert land.distance(streets[plot.street]) < 35
    ponds = {key: town.ponds_on(key, 2 if key in PLOTS else 1) for key in town.by_key}
    assert all(town.by_key[key].shape.contains(pond) for key in ponds for pond in ponds[key])
    assert len(ponds) == len(PLOTS) + POND_LOTS
    shapes, addresses = [lot.shape for lot in town.lots], [lot.address for lot in town.lots if lot.address]
    assert shapely.union_all(shapes).area == pytest.approx(sum(shapely.area(shapes)), rel=0.002)
    assert len(set(addresses)) == len(addresses) > 500


@pytest.mark.parametrize("use", ["live", ""])
def test_nobody_signs_in_with_one_click_outside_the_demo(people, use):
    Village.objects.update(use=use)  # which has the very accounts that the demo has
    client = Client()
    assert client.post("/demo/sign-in/clerk/").status_code == 404
    assert {client.get(url).status_code for url in ("/demo/", "/demo/try/clerk/1/", "/demo/progress/")} == {
        404
    }
    assert ("_auth_user_id" in client.session, b"/demo/" in client.get("/").content) == (False, False)


def test_one_click_is_a_post_and_opens_only_a_sample_account(people):
    Village.objects.update(use="demo")
    User.objects.create(email="visitor@example.org")
    client = Client()
    assert client.get("/demo/sign-in/clerk/").status_code == 405
    assert client.post("/demo/sign-in/visitor/").status_code == 404
    Client(enforce_csrf_checks=True).post("/demo/sign-in/clerk/")
    assert User.objects.exclude(last_login=None).count() == 0
    page = client.post("/demo/sign-in/clerk/", follow=True)
    assert (page.context["user"], "Print the day's letters" in text_of(page)) == (people["clerk"], True)
    assert client.post("/demo/sign-in/inspector/", {"try": "3"}, follow=True).request["PATH_INFO"] == "/map/"
    assert "has been changed" in text_of(client.get("/demo/try/inspector/1/", follow=True))
    assert client.get("/demo/try/inspector/0/").status_code == 404


@pytest.mark.django_db
def test_a_demo_that_was_stopped_is_made_again_and_a_finished_one_is_not(monkeypatch):
    runs = []

    def make_demo(progress):
        runs.append(make_people())
        if len(runs) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr("somerset.management.commands.demo.make_demo", make_demo)
    with pytest.raises(CommandError, match="makes it again"):
        call_command("demo")
    assert (Village.current().is_demo, User.objects.count()) == (True, 0)
    for _ in range(2):
        call_command("demo", stdout=io.StringIO())
    assert (len(runs), User.objects.count()) == (2, 6)


def test_while_the_cases_are_made_only_pages_that_need_none_are_served(rf):
    served = wait_for_the_cases(lambda request: request.path)
    with ThreadPoolExecutor() as pool:
        making.done.clear()
        try:
            held = [
                pool.submit(served, request)
                for request in (rf.post("/demo/sign-in/clerk/"), rf.get("/work/"))
            ]
            assert pool.submit(served, rf.get("/")).result(5) == "/"
            assert [answer.done() for answer in held] == [False, False]
        finally:
            making.done.set()
    assert held[1].result() == "/work/"


@pytest.mark.walk
def test_the_first_page_shows_progress_before_any_case_exists(processes):
    processes.start("serve", "manage.py", "serve", "--demo", "--port", "0")
    address = processes.wait_for(lambda: re.search(r"open (\S+)/ while", processes.log("serve")))[1]
    page = urlopen(address).read().decode()
    assert ("The sample town is being built" in page, "<progress" in page) == (True, True)
    for picture in re.findall(r'<img src="([^"]+)', page):
        urlopen(address + picture, timeout=10)


def contents(path):
    """Return each table's columns, indexes and count of rows, without the names that Django makes up."""
    with closing(sqlite3.connect(path)) as database:

        def ask(sql, *values):
            return sorted(database.execute(sql, values).fetchall(), key=str)

        return {
            table: (
                ask('SELECT name, type, "notnull", pk FROM pragma_table_info(?)', table),
                ask('SELECT "from", "table" FROM pragma_foreign_key_list(?)', table),
                ask(
                    'SELECT "unique", partial, (SELECT group_concat(name) FROM pragma_index_info(list.name)) '
                    "FROM pragma_index_list(?) AS list",
                    table,
                ),
                ask(f'SELECT count(*) FROM "{table}"'),
            )
            for (table,) in ask(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
            )
        }


@pytest.mark.walk
def test_the_demo_s_tables_are_those_that_the_migrations_make_for_a_live_portal(processes):
    processes.env["SOMERSET_DATA_DIR"] = str(processes.folder / "live")
    assert processes.run("prepare").stderr == ""
    processes.env["SOMERSET_DATA_DIR"] = str(processes.folder / "demo")
    make = "from somerset.demo.tables import make_tables_if_new; make_tables_if_new()"
    assert processes.run("shell", "-c", make).stderr == ""
    assert "holds the demo" in processes.run("prepare").stderr
    assert contents(processes.folder / "demo/somerset.sqlite3") == contents(
        processes.folder / "live/somerset.sqlite3"
    )
