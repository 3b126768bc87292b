"""A document's sheets. What is drawn from it is kept in a folder that can be emptied at any time."""

import json
import shutil
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from threading import Lock
from time import time
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from django.conf import settings
from django.urls import reverse

from drawings import rendering
from drawings.apart import Unreadable, apart
from drawings.sheets import BLOCK, READING, Sheet, pdf_in
from somerset.core.cases.models import Document
from somerset.core.jobs.models import Job
from somerset.core.jobs.running import Progress, long_work

READ_AT_ONCE = 6  # sheets in one process. So few are also read while a person waits
UNUSED_KEPT_FOR = timedelta(days=180)
_making: WeakValueDictionary[object, Any] = WeakValueDictionary()


def _drawn() -> Path:
    return Path(settings.MEDIA_ROOT, "sheets")


def _made(path: Path, make: Callable[[], object], together_with: object = None) -> Path:
    """Whoever asks while it is being made waits for that."""
    with _making.setdefault(together_with or path, Lock()):
        if not path.exists():
            make()
    return path


def _keep(path: Path, content: object) -> None:
    with rendering.whole(path) as draft:
        draft.write_text(json.dumps(content))


class SheetSet:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.folder = _drawn() / f"{document.sha256}-{READING}{'-picture' * document.is_picture}"

    @cached_property
    def _outline(self) -> dict[str, Any]:
        def make() -> None:
            self.folder.mkdir(parents=True, exist_ok=True)
            source = Path(self.document.file.path)
            try:
                found = {"sheets": apart(rendering.outline, source, self.folder, self.document.is_picture)}
            except Unreadable as why:
                found = {"problem": str(why)}
            _keep(self.folder / "outline.json", found)

        if not self.document.has_sheets:
            return {"problem": "Only a PDF or a picture can be shown here."}
        found: dict[str, Any] = json.loads(_made(self.folder / "outline.json", make).read_text())
        self.folder.touch()
        return found

    @property
    def problem(self) -> str:
        return str(self._outline.get("problem", ""))

    @property
    def pdf(self) -> Path:
        return pdf_in(self.folder, Path(self.document.file.path))

    def __len__(self) -> int:
        return len(self._outline.get("sheets", ()))

    def sheet(self, number: int) -> Sheet:
        """As far as it is known."""
        known, path = Sheet(number, **self._outline["sheets"][number - 1]), self.folder / f"{number}.json"
        return replace(known, **json.loads(path.read_text())) if path.exists() else known

    def sheets(self) -> list[Sheet]:
        return [self.sheet(number) for number in range(1, len(self) + 1)]

    def unread(self) -> list[int]:
        return [each.number for each in self.sheets() if not each.is_read]

    def read(self, numbers: Iterable[int], *, urgent: bool = True) -> None:
        if not (wanted := [number for number in numbers if not self.sheet(number).is_read]):
            return
        try:
            apart(rendering.read, self.pdf, self.folder, wanted, seconds=20 + 10 * len(wanted), urgent=urgent)
        except Unreadable as why:
            if len(wanted) == 1:
                _keep(self.folder / f"{wanted[0]}.json", {"problem": str(why)})
                return
            for number in wanted:  # one sheet must not cost the others
                self.read([number], urgent=urgent)

    def read_all(self, progress: Progress = lambda share: None, *, urgent: bool = True) -> None:
        while unread := self.unread():
            progress(1 - len(unread) / len(self))
            self.read(unread[:READ_AT_ONCE], urgent=urgent)

    def reading(self) -> Job | None:
        """Small sets are read at once. For a large one, this is the job to wait for."""
        if len(unread := self.unread()) > READ_AT_ONCE:
            return read_sheets.start(self.folder.name, again=True, document=self.document.pk)
        self.read(unread)
        return None

    def drawn(self, number: int) -> Sheet:
        if not self.sheet(number).problem:
            _made(self.folder / f"{number}.json", lambda: self.read([number]))
        if (sheet := self.sheet(number)).problem:
            raise Unreadable(sheet.problem)
        return sheet

    def picture(self, number: int, *, small: bool = False) -> Path:
        return self.folder / f"{self.drawn(number).number}{'.small' * small}.jpg"

    def tile(self, number: int, turn: int, zoom: int, column: int, row: int) -> Path:
        block = (number, turn, zoom, (column // BLOCK, row // BLOCK))
        return _made(
            self.folder / f"{number}-{turn}-{zoom}-{column}-{row}.jpg",
            lambda: apart(rendering.draw_tiles, self.pdf, self.folder, *block),
            together_with=(self.folder, block),
        )

    def in_gray(self, number: int, longest_px: int) -> Path:
        path = self.folder / f"{number}.gray-{longest_px}.jpg"
        return _made(path, lambda: apart(rendering.draw_in_gray, self.pdf, path, number, longest_px))

    def words(self, number: int) -> str:
        path = self.folder / f"{number}.txt"
        return path.read_text("utf-8") if path.exists() else ""


class OfDocument(NamedTuple):
    """One sheet, with the document that it is in."""

    document: Document
    sheet: Sheet

    @property
    def key(self) -> str:
        return f"{self.document.pk} {self.sheet.number}"

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.document.pk, self.sheet.number])


def why_unreadable(document: Document) -> str:
    """Of a PDF or a picture, such as that it has a password. Blank for any other file."""
    return SheetSet(document).problem if document.has_sheets else ""


def sheets_in(documents: Iterable[Document]) -> list[OfDocument]:
    return [OfDocument(each, sheet) for each in documents for sheet in SheetSet(each).sheets()]


@long_work
def read_sheets(progress: Progress, *, document: int) -> None:
    for each in Document.objects.filter(pk=document):
        SheetSet(each).read_all(progress, urgent=False)


def read_ahead(documents: Iterable[Document]) -> None:
    """So that they are ready by the time that someone looks."""
    for each in documents:
        if each.has_sheets:
            read_sheets.start(SheetSet(each).folder.name, document=each.pk)


def discard_unused() -> None:
    for folder in _drawn().glob("*"):
        if folder.stat().st_mtime < time() - UNUSED_KEPT_FOR.total_seconds():
            shutil.rmtree(folder, ignore_errors=True)
