import io
import json
from datetime import date
from threading import Thread
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test import Client

from appeals.models import Appeal
from casework import datadir
from casework.accounts.models import User
from casework.cases.acts.office import add_note
from casework.cases.models import Case, Event
from casework.deadlines.models import Deadline, countdowns
from casework.deadlines.sweep import sweep
from casework.letters.issuing import pdf_of
from casework.letters.models import Letter
from enforcement.acts.reversals import reverse_cost
from enforcement.models import Violation
from ordinance.edition import FIRST_EDITION
from permits.applications.models import Application
from permits.fees import ledger
from permits.guarantees.ledger import drawable
from somerset.backups import kept_models, writing
from somerset.demo.dispute_story import AppealStory, ViolationStory
from somerset.demo.site_story import sample_photograph
from tests.amending import amend
from tests.support import ROOT, text_of

pytestmark = pytest.mark.django_db(transaction=True)


def run(*arguments):
    call_command(*arguments, stdout=(out := io.StringIO()))
    return out.getvalue()


def everything():
    return {
        model._meta.db_table: list(model._base_manager.order_by("pk").values()) for model in kept_models(apps)
    }


def test_a_backup_taken_while_the_portal_runs_moves_to_sqlite_and_back(
    permitted, people, processes, tmp_path, settings, monkeypatch, time_machine
):
    time_machine.shift(0.123456)
    case = permitted.guarantee().begin_work().log(photographs=[sample_photograph()]).application.case
    ViolationStory(people, "Mud.", permit_number=case.number).notice()
    AppealStory(people, case).set_hearing()
    pdf_of(case.letters.last())
    before = everything()

    def note():
        add_note(permitted.application, permitted.clerk, text="Written during the backup.")
        connection.close()

    def interrupted(apps):
        for number, model in enumerate(kept_models(apps)):
            if number == 1:
                (other := Thread(target=note)).start()
                other.join()
            yield model

    monkeypatch.setattr(writing, "kept_models", interrupted)
    run("backup", first := tmp_path / "first.zip")
    assert everything() != before
    with pytest.raises(CommandError, match="already has accounts"):
        run("restore", first)

    assert "The record of 3 cases is whole" in processes.run("restore", first).stdout
    assert processes.run("backup", second := tmp_path / "second.zip").returncode == 0
    call_command("flush", interactive=False)
    settings.MEDIA_ROOT = tmp_path / "restored"
    assert "The record of 3 cases is whole" in run("restore", second)
    assert everything() == before
    add_note(permitted.application, permitted.clerk, text="New rows get new ids.")
    assert second.stat().st_mode & 0o777 == 0o600


@pytest.mark.walk
def test_an_earlier_releases_backup_is_restored_and_migrated(at, monkeypatch):
    """Sample data: a permit, a violation whose costs emptied its guarantee, and an appeal from that."""
    at("2026-12-02")
    monkeypatch.setattr(datadir, "keep_secret_key", lambda key: None)
    assert "The record of 3 cases is whole" in run("restore", ROOT / "tests/data/earlier-backup.zip")
    (browser := Client()).force_login(clerk := User.objects.get(is_clerk=True))
    for case in Case.objects.all():
        assert case.number in text_of(browser.get(case.get_absolute_url()))
    assert Appeal.objects.get().hearing.duly_noticed
    violation = Violation.objects.get()
    assert (Appeal.objects.get().by_holder, violation.billed) == (True, violation.owed)
    reverse_cost(violation, clerk, cost=violation.costs.filter(kind="guarantee").first(), reason="A slip.")
    assert (drawable(violation.application, "construction"), violation.billed_on) == (8000, None)


@pytest.mark.walk
def test_the_released_database_changes_only_where_it_was_wrong_and_says_so(at, monkeypatch):
    """Sample data from the first release: a permit, a violation, a disapproval and two appeals."""
    at("2026-11-19 21:00")
    monkeypatch.setattr(datadir, "keep_secret_key", lambda key: None)
    run("restore", ROOT / "tests/data/released-backup.zip")

    def stored():
        deadlines = countdowns(state__in=Deadline.OPEN)
        return {
            *((row.case.number, row.clock, row.due_on, row.owed_by) for row in deadlines),
            *Letter.objects.filter(voided_on=None).values_list("case__number", "kind", "dated"),
            *(
                (application.case.number, "fee", ledger.balance(application))
                for application in Application.objects.all()
            ),
            *((violation.case.number, "costs", violation.owed) for violation in Violation.objects.all()),
        }

    before = stored()
    assert sweep().failed == 0
    assert before - stored() == {
        ("SW-2026-0001", "fee", 0),
        ("V-2026-0001", "bill", date(2026, 11, 2)),
        ("A-2026-0001", "time_to_court", date(2026, 12, 21), ""),
    }
    assert stored() - before == {
        ("SW-2026-0001", "fee", -65),
        ("SW-2026-0001", "refund", date(2026, 12, 19), "clerk"),
        ("SW-2026-0001", "recording", date(2027, 1, 18), "applicant"),
        ("A-2026-0001", "time_to_court", date(2026, 12, 19), ""),
    }
    told = Event.objects.filter(name="upgrade", text__contains="compared this case with its facts")
    assert set(told.values_list("case__number", flat=True)) == {"SW-2026-0001", "V-2026-0001", "A-2026-0001"}
    assert "is whole" in run("verify_record")
    amend("2026-01-01", review=1)  # entered late, so it moves no case
    assert {row.case.edition for row in Application.objects.all()} == {FIRST_EDITION}
    assert all(appeal.case.judged_with == appeal.source for appeal in Appeal.objects.all())


def test_every_migration_can_be_undone():
    """An older backup is restored into an empty database that is first taken back to the backup's time."""
    migrations = MigrationLoader(None).disk_migrations
    one_way = [key for key, step in migrations.items() if not all(one.reversible for one in step.operations)]
    assert one_way == []


def test_what_is_no_backup_of_this_release_is_refused(tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK")
    with ZipFile(tmp_path / "later.zip", "w") as later:
        later.writestr(
            "manifest.json",
            json.dumps({"format": "somerset-backup/1", "migrations": [["cases", "9999_later"]]}),
        )
        later.writestr("secret-key", "key")
    for name, says in (("none.zip", "No such file"), ("cut.zip", "damaged"), ("later.zip", "later release")):
        with pytest.raises(CommandError, match=says):
            run("restore", tmp_path / name)


def rewritten(path, changes):
    with ZipFile(path) as source, ZipFile(other := path.with_name("changed.zip"), "w") as target:
        for name in source.namelist():
            if (content := changes.get(name, lambda same: same)(source.read(name))) is not None:
                target.writestr(name, content)
    return other


def test_a_backup_that_has_lost_or_changed_anything_is_refused(permitted, tmp_path):
    def headings_only(table):
        return table.splitlines(keepends=True)[0]

    def as_first_released(manifest):
        return json.dumps({key: json.loads(manifest)[key] for key in ("format", "taken_at", "migrations")})

    run("backup", path := tmp_path / "backup.zip")
    file = f"files/{permitted.application.case.documents.first().file.name}"
    call_command("flush", interactive=False)
    for says, changes in {
        r"clocks_deadline has 0 of its \d+ rows": {"tables/clocks_deadline.jsonl": headings_only},
        "permits_permit was altered": {
            "tables/permits_permit.jsonl": lambda rows: rows.replace(b"08-28", b"09-28")
        },
        f"{file} is missing": {file: lambda content: None},
        "points to another that is missing": {
            "tables/cases_site.jsonl": headings_only,
            "manifest.json": as_first_released,
        },
    }.items():
        with pytest.raises(CommandError, match=says):
            run("restore", rewritten(path, changes))
        assert not Case.objects.exists()
    assert "Every table and file matches" in run("restore", path)
