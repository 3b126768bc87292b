"""The streamed ZIP archives of a case."""

import json
import tracemalloc
from io import BytesIO
from zipfile import ZIP64_VERSION, ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.base import ContentFile, File

from casework.letters.archive import PIECE_BYTES, zipped
from tests.support import body_of


def archive_of(members):
    return ZipFile(BytesIO(b"".join(zipped(members))))


def test_entries_are_listed_by_name_in_a_form_that_any_program_reads():
    contents = {"V/001 Müller.pdf": b"%PDF", "V/002 Empty.txt": b"", "V/000 Index.pdf": b"Made last"}
    archive = archive_of((name, ContentFile(content)) for name, content in contents.items())
    assert [(name, archive.read(name)) for name in archive.namelist()] == sorted(contents.items())
    for entry in archive.infolist():
        assert (entry.compress_type, entry.extract_version < ZIP64_VERSION) == (ZIP_DEFLATED, True)


def test_a_file_too_large_for_a_plain_entry_is_written_as_zip64(monkeypatch):
    monkeypatch.setattr("zipstream.ng.ZIP64_LIMIT", 1000)
    archive = archive_of([("large", ContentFile(b"x" * 2000))])
    assert (archive.read("large"), archive.getinfo("large").extract_version) == (b"x" * 2000, ZIP64_VERSION)


def test_a_large_file_is_never_held_in_memory(tmp_path):
    file = File((tmp_path / "large").open("w+b"))
    file.truncate(64 * PIECE_BYTES)
    tracemalloc.start()
    try:
        sent = sum(map(len, zipped([("large", file)])))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert sent > 64 * PIECE_BYTES
    assert peak < 8 * PIECE_BYTES
    assert file.closed


@pytest.fixture
def full_archive(story, as_):
    url = f"/cases/{story.application.case_id}/archive/full.zip"
    return lambda: ZipFile(BytesIO(body_of(as_("clerk").get(url))))


def test_a_note_stands_in_for_a_lost_file(story, full_archive):
    story.application.case.documents.filter(name__contains="agreement").update(file="gone")
    archive = full_archive()
    (note,) = (name for name in archive.namelist() if name.endswith("agreement.txt IS MISSING.txt"))
    assert b"Run verify_record" in archive.read(note)
    assert archive.testzip() is None


def test_data_too_long_for_memory_is_whole(story, full_archive, monkeypatch):
    monkeypatch.setattr("somerset.records_requests.archives.MOST_JSON_BYTES_IN_MEMORY", 100)
    (plan,) = json.loads(full_archive().read("SW-2027-0001/data/plans.json"))
    assert plan["data"] == story.application.plan.data
