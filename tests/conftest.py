from contextlib import contextmanager
from datetime import datetime
from importlib import import_module
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test import Client
from hypothesis import settings as hypothesis

from casework.accounts.models import Token, User
from casework.deadlines.models import Closure
from casework.village.models import Village
from permits.applications.models import Application
from permits.land import loading
from somerset.demo.people import make_people
from somerset.demo.site_story import SiteStory
from somerset.demo.story import site
from tests.snapshots import go_on, replay, replay_story

hypothesis.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis.load_profile("seeded")
pytest.register_assert_rewrite("tests.support")
pytest_plugins = [
    "tests.browsers",
    "tests.dispute_fixtures",
    "tests.processes",
    "tests.token_server",  # before the next, which imports it
    "tests.smtp_server",
    "tests.stripe_server",
    "tests.undeclared_writes",
    "tests.webkit",
]


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("no_skips"):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr}"
    return report


def _add_first_rows():
    """A test with real commits empties what the migrations put in."""
    if not Closure.objects.exists():
        import_module("casework.deadlines.migrations.0002_default_closures").add_closures(apps, None)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """What the migrations make besides the models' tables."""
    with django_db_blocker.unblock():
        call_command("migrate", fake=True, verbosity=0)
        with connection.schema_editor() as editor:
            import_module("casework.cases.migrations.0002_search_and_attempts").add(apps, editor)
        _add_first_rows()


@pytest.fixture(autouse=True)
def _own_folders(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path.parent / "files"
    settings.EMAIL_FILE_PATH = tmp_path / "mail"
    settings.EMAIL_LOCK_PATH = tmp_path.parent / "mail.lock"


@pytest.fixture(scope="session", autouse=True)
def _each_map_file_read_once():
    """Starting GDAL takes half a second, and many tests load the same parcels."""
    read, rows_in, layers_in = {}, loading.rows_in, loading._layers_in

    def layers_once(path, name):
        if (key := (Path(path).read_bytes(), name)) not in read:
            read[key] = layers_in(path, name)
        return read[key]

    @contextmanager
    def once(document, *how):
        if (key := (document.sha256, document.name, repr(how))) not in read:
            with rows_in(document, *how) as (count, rows):
                read[key] = count, list(rows)
        yield read[key][0], iter(read[key][1])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loading, "rows_in", once)
        patch.setattr(loading, "_layers_in", layers_once)
        yield


@pytest.fixture
def at(time_machine):
    """Move the clock to a time in the Village."""

    def move(moment):
        local = datetime.fromisoformat(moment if " " in moment else f"{moment} 10:00")
        time_machine.move_to(local.replace(tzinfo=ZoneInfo("America/Chicago")).timestamp(), tick=False)

    return move


@pytest.fixture
def people(db):
    def set_up():
        _add_first_rows()
        details = {"address": "1 Sample Street", "email": "permits@example.org"}
        Village.objects.update_or_create(pk=1, defaults=details)
        return make_people()

    return replay_story("people", set_up)


@pytest.fixture
def as_(people):
    """A browser signed in as one of the sample people."""

    def signed_in(handle):
        client = Client()
        client.force_login(people[handle])
        return client

    return signed_in


@pytest.fixture
def api(people):
    """A program with the token of one of the sample people."""
    return lambda handle: Client(
        headers={"Authorization": f"Bearer {Token.issue(people[handle], 'api', 'Tests')}"}
    )


@pytest.fixture
def new_draft(people, at):
    at("2027-03-01")
    return lambda acres="6", title="Hardware store": SiteStory.start(
        people, site(title, "200 Main Street", acres, 1, "A store")
    )


@pytest.fixture
def _replayed(people, new_draft):
    def replayed(name, play):
        replay(name, lambda: play(new_draft().meet().fill_in()))
        people.update({handle: User.objects.get(email=user.email) for handle, user in people.items()})
        return SiteStory(people, Application.objects.get())

    return replayed


@pytest.fixture
def ready(_replayed):
    """A draft that can be filed."""
    return _replayed("ready", lambda draft: draft)


@pytest.fixture
def story(_replayed):
    """Complete on Monday, March 1, 2027. Day 90 is July 7."""
    return _replayed("complete", lambda draft: draft.file().pay())


@pytest.fixture
def permitted(_replayed):
    """Issued on March 1, 2027, and valid through August 28."""
    return _replayed("permitted", lambda draft: draft.file().pay().permit())


@pytest.fixture
def guaranteed(permitted):
    """With $8,000 posted for construction, and $2,000 for maintenance."""
    return go_on(permitted, "guaranteed", permitted.guarantee)


@pytest.fixture
def bonded(story):
    """The guarantee was posted first, and then the permit was issued."""
    return go_on(story, "bonded", lambda: story.guarantee().permit())


@pytest.fixture
def begun(permitted):
    """Work began on the day that the permit was issued."""
    return go_on(permitted, "begun", permitted.begin_work)


@pytest.fixture
def recorded(permitted):
    """Its agreement and its easement are both recorded."""
    return go_on(permitted, "recorded", lambda: permitted.draft_agreement().record_agreement())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that needs a browser or real processes is a walk."""
    for item in items:
        if {"browser", "webkit", "processes"} & set(item.fixturenames):
            item.add_marker("walk")
