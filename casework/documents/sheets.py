"""A document's sheets. What is drawn from it is kept in a folder that can be emptied at any time."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from threading import BoundedSemaphore, Lock
from time import time
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from django.conf import settings
from django.urls import reverse

from casework.cases.models import Document
from casework.documents.retries import RetryState
from casework.jobs.models import Job
from casework.jobs.queue import Progress, PutOff, background_job
from casework.localtime import now
from drawings import rendering
from drawings.sandbox import DEFAULT_SECONDS, Unfinished, Unreadable, run_in_sandbox
from drawings.sheets import BLOCK_TILES, READER_VERSION, Sheet, pdf_in

READ_AT_ONCE = 6  # sheets in one process. So few are also read while a person waits
RETRY_SECONDS = 120  # for what was cut short, since nobody is waiting on a page for it
UNUSED_KEPT_FOR = timedelta(days=180)
PARTIAL_FILES = "[0-9a-f]" * 32 + "-*"  # as `rendering.atomic_write` names them
_locks: WeakValueDictionary[Path, Lock] = WeakValueDictionary()
_drawing_tiles = BoundedSemaphore(2)  # which leaves 6 web threads and a sandbox for pages


class TilesBusy(Exception):
    """Other tiles are being drawn. Ask again in a moment."""


def _cache_root() -> Path:
    """Return the folder under which everything drawn from documents is kept."""
    return Path(settings.MEDIA_ROOT, "sheets")


def _make_once(path: Path, make: Callable[[], object]) -> Path:
    """Return the path, having called `make` if there is no file. Whoever asks meanwhile waits for that."""
    with _locks.setdefault(path, Lock()):
        if not path.exists():
            make()
    return path


@contextmanager
def _turn_to_draw_tiles(folder: Path) -> Iterator[None]:
    """Let one request for each document draw. The others raise `TilesBusy`, so no thread waits."""
    with ExitStack() as held:
        for lock in (_locks.setdefault(folder, Lock()), _drawing_tiles):
            if not lock.acquire(blocking=False):
                raise TilesBusy
            held.callback(lock.release)
        yield


def _write_json(path: Path, content: object) -> None:
    with rendering.atomic_write(path) as draft:
        draft.write_text(json.dumps(content))


class SheetSet:
    """The sheets of one PDF or picture. Each is read in the sandbox when first needed, and kept on disk."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.folder = _cache_root() / f"{document.sha256}-{READER_VERSION}{'-picture' * document.is_picture}"

    def _make_outline(self, **limits: Any) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        path, source = self.folder / "outline.json", Path(self.document.file.path)
        try:
            sheets = run_in_sandbox(
                rendering.outline, source, self.folder, self.document.is_picture, **limits
            )
            _write_json(path, {"sheets": sheets})
        except Unfinished:
            RetryState(path).record_failure()
        except Unreadable as why:
            _write_json(path, {"problem": str(why)})

    @cached_property
    def _outline(self) -> dict[str, Any]:
        """Return the size and name of each sheet, or the problem that keeps the file from being read."""

        def make() -> None:
            if not RetryState(path).count:  # only a job tries it again
                self._make_outline()

        if not self.document.has_sheets:
            return {"problem": "Only a PDF or a picture can be shown here."}
        path = self.folder / "outline.json"
        _make_once(path, make)
        self.folder.touch()
        if path.exists():
            outline: dict[str, Any] = json.loads(path.read_text())
            return outline
        if (retry := RetryState(path)).try_at:
            self._read_later()
        return {"problem": retry.problem}

    @property
    def problem(self) -> str:
        return str(self._outline.get("problem", ""))

    @property
    def pdf(self) -> Path:
        return pdf_in(self.folder, Path(self.document.file.path))

    def __len__(self) -> int:
        return len(self._outline.get("sheets", ()))

    def sheet(self, number: int) -> Sheet:
        """Return what is known of a sheet so far, without reading it."""
        known, path = Sheet(number, **self._outline["sheets"][number - 1]), self.folder / f"{number}.json"
        if path.exists():
            return replace(known, **json.loads(path.read_text()))
        return replace(known, problem=known.problem or RetryState(path).problem)

    def sheets(self) -> list[Sheet]:
        return [self.sheet(number) for number in range(1, len(self) + 1)]

    def unread(self) -> list[int]:
        """Return the numbers of the sheets that have never been tried."""
        return [sheet.number for sheet in self.sheets() if not sheet.is_read]

    def _read(self, numbers: list[int], *, seconds: float, urgent: bool) -> None:
        paths = [self.folder / f"{number}.json" for number in numbers]
        try:
            run_in_sandbox(rendering.read, self.pdf, self.folder, numbers, seconds=seconds, urgent=urgent)
        except Unfinished:
            if stopped_at := next((path for path in paths if not path.exists()), None):
                RetryState(stopped_at).record_failure()
        except Unreadable as why:
            if len(numbers) == 1:
                _write_json(paths[0], {"problem": str(why)})
                return
            for number in numbers:  # one sheet must not cost the others
                self.read([number], urgent=urgent)

    def read(self, numbers: Iterable[int], *, urgent: bool = True) -> None:
        """Read any of these sheets that was never tried. If one is cut short, those after it stay unread."""
        if wanted := [number for number in numbers if not self.sheet(number).is_read]:
            self._read(wanted, seconds=20 + 10 * len(wanted), urgent=urgent)

    def _to_try_again(self) -> list[tuple[datetime, str]]:
        """Return when the outline, or each sheet by its number, is next tried, the soonest first."""
        paths = [self.folder / f"{name}.json" for name in ("outline", *range(1, len(self) + 1))]
        retries = [RetryState(path) for path in paths if not path.exists()]
        return sorted((retry.try_at, retry.target.stem) for retry in retries if retry.try_at)

    def _try_again(self, name: str) -> None:
        if name == "outline":
            self._make_outline(seconds=RETRY_SECONDS, urgent=False)
        else:
            self._read([int(name)], seconds=RETRY_SECONDS, urgent=False)

    def read_all(self, progress: Progress = lambda share: None, *, urgent: bool = True) -> None:
        """Read every sheet. A job, which is not urgent, gives way to the others after any that is cut short,
        and is put off until each of those has been read or given up."""
        while unread := self.unread():
            progress(1 - len(unread) / len(self))
            self.read(batch := unread[:READ_AT_ONCE], urgent=urgent)
            if not urgent and not all((self.folder / f"{number}.json").exists() for number in batch):
                raise PutOff(now())
        if not urgent and (waiting := self._to_try_again()):
            try_at, name = waiting[0]
            if try_at <= now():
                self._try_again(name)
            raise PutOff(try_at)

    def _read_later(self) -> Job:
        return read_sheets.start(self.folder.name, again=True, document=self.document.pk)

    def reading(self) -> Job | None:
        """Start reading the sheets, and return the job to wait for, if any. A small set is read at once."""
        if len(unread := self.unread()) <= READ_AT_ONCE and not self._to_try_again():
            self.read(unread)
            unread = self.unread()
        if unread:
            return self._read_later()
        if self._to_try_again():  # which may take an hour, so no page waits for it
            self._read_later()
        return None

    def drawn(self, number: int) -> Sheet:
        """Return a sheet, having read and drawn it if need be. Raise `Unreadable` if that fails."""
        if not self.sheet(number).problem:
            _make_once(self.folder / f"{number}.json", lambda: self.read([number]))
        if (sheet := self.sheet(number)).problem:
            raise Unreadable(sheet.problem)
        return sheet

    def picture(self, number: int, *, small: bool = False) -> Path:
        return self.folder / f"{self.drawn(number).number}{'.small' * small}.jpg"

    def tile(self, number: int, turn: int, zoom: int, column: int, row: int) -> Path:
        """Return a tile, drawing its whole block if need be. Raise `TilesBusy` sooner than wait a turn."""
        path = self.folder / f"{number}-{turn}-{zoom}-{column}-{row}.jpg"
        if not path.exists():
            block = column // BLOCK_TILES, row // BLOCK_TILES
            retry = RetryState(self.folder / f"{number}-{turn}-{zoom}-block-{block[0]}-{block[1]}")
            seconds = RETRY_SECONDS if retry.count else DEFAULT_SECONDS
            with _turn_to_draw_tiles(self.folder), retry.attempt():
                run_in_sandbox(
                    rendering.draw_tiles, self.pdf, self.folder, number, turn, zoom, block, seconds=seconds
                )
        return path

    def in_gray(self, number: int, longest_px: int) -> Path:
        """Return a gray picture of a sheet, for comparing it with another."""

        def make() -> None:
            with RetryState(path).attempt():
                run_in_sandbox(rendering.draw_in_gray, self.pdf, path, number, longest_px)

        path = self.folder / f"{number}.gray-{longest_px}.jpg"
        return _make_once(path, make)

    def words(self, number: int) -> str:
        """Return a sheet's text, or "" if it has not been read."""
        path = self.folder / f"{number}.txt"
        return path.read_text("utf-8") if path.exists() else ""


class DocumentSheet(NamedTuple):
    """One sheet, with the document that it is in."""

    document: Document
    sheet: Sheet

    @property
    def key(self) -> str:
        return f"{self.document.pk} {self.sheet.number}"

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.document.pk, self.sheet.number])


def why_unreadable(document: Document) -> str:
    """Return why a PDF or a picture cannot be read, such as that it has a password.

    Return "" if it can be, or is another kind of file.
    """
    return SheetSet(document).problem if document.has_sheets else ""


def sheets_in(documents: Iterable[Document]) -> list[DocumentSheet]:
    return [DocumentSheet(document, sheet) for document in documents for sheet in SheetSet(document).sheets()]


@background_job
def read_sheets(progress: Progress, *, document: int) -> None:
    for drawing in Document.objects.filter(pk=document):
        SheetSet(drawing).read_all(progress, urgent=False)


def read_ahead(documents: Iterable[Document]) -> None:
    """Start reading the documents' sheets, so that they are ready by the time that someone looks."""
    for document in documents:
        if document.has_sheets:
            read_sheets.start(SheetSet(document).folder.name, document=document.pk)


def _age(path: Path) -> timedelta:
    return timedelta(seconds=time() - path.stat().st_mtime)


def discard_unused() -> None:
    """Remove the folders that nobody has looked in for long, and what a killed sandbox left half written."""
    for folder in _cache_root().glob("*"):
        with suppress(FileNotFoundError):  # a draft was finished meanwhile
            if _age(folder) > UNUSED_KEPT_FOR:
                shutil.rmtree(folder, ignore_errors=True)
            elif _age(folder) < timedelta(days=1):  # the others were tidied when they were this new
                for draft in folder.glob(PARTIAL_FILES):
                    if _age(draft) > timedelta(hours=1):
                        draft.unlink()
