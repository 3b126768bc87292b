"""Joining several PDFs into one, each as the viewer shows it. Call these through `run_in_sandbox`."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from pypdf import PdfWriter

from drawings.flattening import add_plain_copy, open_as_shown
from drawings.layers import keep_layers
from drawings.sandbox import Unreadable


def _add(writer: PdfWriter, part: Path) -> None:
    with open_as_shown(part) as reader:
        for number in range(1, len(reader.pages) + 1):
            add_plain_copy(writer, reader, number)
        keep_layers(writer, reader)


def page_counts(parts: Sequence[Path]) -> list[int]:
    """Return how many pages each part has, or 0 for one that is missing, damaged or locked."""
    counts = []
    for part in parts:
        try:
            _add(trial := PdfWriter(), part)
            counts.append(len(trial.pages))
        except (Unreadable, FileNotFoundError):
            counts.append(0)
    return counts


def bind(parts: Sequence[Path], target: Path, bookmarks: Sequence[str] = ()) -> int:
    """Write the parts in order, each under its bookmark if it has one. Return the number of pages."""
    writer = PdfWriter()
    for part, bookmark in zip_longest(parts, bookmarks):
        first = len(writer.pages)
        _add(writer, part)
        if bookmark:
            writer.add_outline_item(title=bookmark, page_number=first)
            writer.page_mode = "/UseOutlines"
    writer.write(target)
    return len(writer.pages)
