"""What people and programs are told when the disk is full or the database is down."""

import errno
import os
import sqlite3
from shutil import disk_usage

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile, TemporaryUploadedFile
from django.db import OperationalError

from casework.cases.models import Document, Message
from casework.disk import is_disk_full
from tests.support import act_url, answers_on, submit, text_of

NO_SPACE = OSError(errno.ENOSPC, "No space left on device")


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


def test_a_file_that_does_not_fit_leaves_no_part_and_loses_no_answer(
    story, as_, monkeypatch, settings, tmp_path
):
    def move_a_part(source, target, **_):
        with open(target, "wb") as file:
            file.write(b"a part")
        raise NO_SPACE

    settings.MEDIA_ROOT, before = tmp_path / "files", Document.objects.count()
    monkeypatch.setattr("django.core.files.storage.filesystem.file_move_safe", move_a_part)
    upload = SimpleUploadedFile("plan.pdf", b"%PDF-1.7")
    page = text_of(submit(as_("applicant"), act_url(story, "send_message"), text="My words", document=upload))
    assert ("disk is full" in page, "My words" in page) == (True, True)
    assert ([files for _, _, files in os.walk(tmp_path / "files") if files], Document.objects.count()) == (
        [],
        before,
    )


def test_so_does_one_that_does_not_fit_on_its_way_in(story, as_, monkeypatch):
    monkeypatch.setattr(TemporaryUploadedFile, "write", failing(NO_SPACE))
    upload = SimpleUploadedFile("plan.pdf", b"%PDF-1.7")
    page = text_of(submit(as_("applicant"), act_url(story, "send_message"), text="My words", document=upload))
    assert ("disk is full" in page, "My words" in page) == (True, True)


def test_a_full_database_gives_the_form_back(story, as_, api, monkeypatch):
    tiny = sqlite3.connect(":memory:")
    tiny.execute("PRAGMA max_page_count = 1")
    with pytest.raises(sqlite3.OperationalError) as full:
        tiny.execute("CREATE TABLE t (a)")
    assert (is_disk_full(full.value), is_disk_full(OSError(errno.EACCES, ""))) == (True, False)
    browser, url = as_("applicant"), act_url(story, "send_message")
    with monkeypatch.context() as patch:
        patch.setattr(Message, "save", failing(full.value))
        page = submit(browser, url, text="My long words")
        answer = api("applicant").post(f"/api/v1{url}", {"text": "Words"})
    assert (page.status_code, answer.status_code, answer.json()["code"]) == (507, 507, "disk_full")
    browser.post(url, answers_on(page))
    assert Message.objects.get().text == "My long words"


def test_health_and_staff_are_told_of_a_disk_that_is_nearly_full(client, as_, monkeypatch):
    assert client.get("/healthz?only=disk").status_code == 200
    monkeypatch.setattr("shutil.disk_usage", lambda folder: disk_usage(folder)._replace(free=1000))
    assert (client.get("/healthz").status_code, client.get("/healthz").json()["disk"]) == (503, "failing")
    assert "disk is nearly full" in text_of(as_("clerk").get("/work/"))


@pytest.mark.parametrize(("error", "status"), [(RuntimeError(), 500), (OperationalError(), 503)])
def test_a_failure_is_json_for_a_program_and_a_page_for_a_person(api, monkeypatch, error, status):
    (program := api("clerk")).raise_request_exception = False
    monkeypatch.setattr("casework.deadlines.sweep.sweep", failing(error))
    answer, page = program.get("/api/v1/permits/"), program.get("/register/")
    assert (answer.status_code, set(answer.json())) == (status, {"code", "message", "problems"})
    assert (page.status_code, "Something went wrong" in text_of(page)) == (status, True)
