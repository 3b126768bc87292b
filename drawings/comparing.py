"""Which sheets of two sets are the same sheet, and what differs between two that are."""

from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

import numpy
from PIL import Image, ImageChops, ImageStat

from drawings.names import key_of
from drawings.sheets import Sheet

LEAST_LIKENESS = 0.6  # the correlation of two tiny pictures
OVERLAY_PX, MOST_SHIFT = 3072, 0.05


def _likeness(old: Sequence[Sheet], new: Sequence[Sheet]) -> numpy.ndarray:
    """Return how alike each new sheet is to each old one.

    What every sheet has, such as its border, counts for little.
    """
    ink = numpy.array(
        [numpy.frombuffer(bytes.fromhex(sheet.likeness), numpy.uint8) for sheet in (*old, *new)], float
    )
    ink -= numpy.percentile(ink, 90, axis=0) if len(ink) > 4 else ink.mean(axis=1, keepdims=True)
    ink /= numpy.linalg.norm(ink, axis=1, keepdims=True) + 1e-9
    correlations: numpy.ndarray = ink[len(old) :] @ ink[: len(old)].T
    return correlations


def matches(old: Sequence[Sheet], new: Sequence[Sheet]) -> dict[int, int]:
    """Return the index of the old sheet that each new sheet follows, for those that have one.

    Two sheets with different names are matched only if they are otherwise the same.
    """
    matched: dict[int, int] = {}
    keys: tuple[Callable[[Sheet], Hashable], ...] = (
        lambda sheet: sheet.called and (key_of(sheet.called), sheet.digest),
        lambda sheet: key_of(sheet.called),
        lambda sheet: sheet.digest,
        lambda sheet: not sheet.called and sheet.title.casefold(),
    )
    for key in keys:
        taken = set(matched.values())
        unmatched: dict[Hashable, list[int]] = {}
        for index, sheet in enumerate(old):
            if index not in taken and key(sheet):
                unmatched.setdefault(key(sheet), []).append(index)
        for index, sheet in enumerate(new):
            if index not in matched and unmatched.get(key(sheet)):
                matched[index] = unmatched[key(sheet)].pop(0)
    olds, news = ([at for at, sheet in enumerate(side) if sheet.likeness] for side in (old, new))
    if olds and news:
        alike = _likeness([old[at] for at in olds], [new[at] for at in news])
        close = sorted(numpy.argwhere(alike >= LEAST_LIKENESS), key=lambda pair: -alike[pair[0], pair[1]])
        taken = set(matched.values())
        for row, column in close:
            one, other = news[row], olds[column]
            if one not in matched and other not in taken and not (new[one].called and old[other].called):
                matched[one] = other
                taken.add(other)
    return matched


def _turned_like(old: Image.Image, new: Image.Image) -> Image.Image:
    """Return the old picture, turned to lie as the new one does. A scanner is often fed a sheet sideways."""
    if (old.width > old.height) == (new.width > new.height):
        return old

    def ink(picture: Image.Image) -> numpy.ndarray:
        levels = numpy.asarray(picture.resize((64, 64), Image.Resampling.BOX), float).ravel()
        centered: numpy.ndarray = levels - levels.mean()
        return centered

    either = (old.rotate(turn, expand=True) for turn in (90, 270))
    return max(either, key=lambda turned: float(ink(turned) @ ink(new)))


def _whitened(path: Path) -> Image.Image:
    """Return a picture with its paper made white.

    A scan's is gray, which would count as ink that only one sheet has.
    """
    picture = Image.open(path)
    paper = max(ImageStat.Stat(picture).median[0], 128)
    return picture.point(lambda level: min(level * 255 // paper, 255))


def _on_the_same_paper(old: Path, new: Path) -> tuple[Image.Image, Image.Image]:
    after = _whitened(new)
    (before := Image.new("L", after.size, "white")).paste(_turned_like(_whitened(old), after))
    return before, after


def best_shift(old: Path, new: Path) -> tuple[int, int]:
    """Return how far the old picture must move to lie on the new, in pixels, by phase correlation."""
    before, after = (
        255.0 - numpy.asarray(picture.reduce(2), numpy.float32) for picture in _on_the_same_paper(old, new)
    )
    together = numpy.fft.rfft2(after) * numpy.fft.rfft2(before).conj()
    peaks = numpy.fft.irfft2(together / (abs(together) + 1e-6), after.shape)
    at = numpy.unravel_index(peaks.argmax(), peaks.shape)
    down, across = (
        2 * int((peak + side // 2) % side - side // 2) for peak, side in zip(at, peaks.shape, strict=True)
    )
    return (across, down) if max(abs(across), abs(down)) <= MOST_SHIFT * OVERLAY_PX else (0, 0)


def overlay(old: Path, new: Path, across: int, down: int) -> Image.Image:
    """Return one picture of two sheets: red where only the old has ink, blue where only the new, gray for
    both."""
    unmoved, after = _on_the_same_paper(old, new)
    (before := Image.new("L", after.size, "white")).paste(unmoved, (across, down))
    shared = ImageChops.lighter(before, after)
    gone, added = ImageChops.subtract(shared, before), ImageChops.subtract(shared, after)
    gray = shared.point(lambda level: 140 + level * 115 // 255)
    red, blue = ImageChops.subtract(gray, added), ImageChops.subtract(gray, gone)
    return Image.merge("RGB", (red, ImageChops.darker(red, blue), blue))
