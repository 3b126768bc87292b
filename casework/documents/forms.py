"""The forms that seal a file or a message and lift a seal. The first also makes the redacted copy."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django import forms
from django.core.files import File

from casework.accounts.models import OFFICE
from casework.acts.forms import ActForm
from casework.cases.models import Document, audiences
from casework.documents.photographs import store_photograph
from casework.documents.sheets import SheetSet
from casework.documents.uploads import UploadField, store
from casework.exceptions import Refused
from casework.forms import LinesField, ProseField
from casework.words import counted
from drawings.redaction import MOST_PAGES, Area, SearchReport, redact
from drawings.sandbox import Unreadable, run_in_sandbox

REASON_HELP = "Only staff see this. Do not repeat what you are sealing."
AREA_PATTERN = re.compile(
    r"page (\d{1,3})(?:: ([\d.]{1,5}), ([\d.]{1,5}) to ([\d.]{1,5}), ([\d.]{1,5}))?", re.I
)


def _parse_area(line: str, pages: int) -> Area:
    """Parse a line such as "page 2: 10, 20 to 60, 25" into an area of one of the file's pages."""
    try:
        page, *corners = filter(None, (match.groups() if (match := AREA_PATTERN.fullmatch(line)) else ()))
        area = Area(int(page), *map(float, corners))
    except ValueError:
        raise forms.ValidationError(
            f'Write "{line[:40]}" as "page 2" or as "page 2: 10, 20 to 60, 25".'
        ) from None
    if not 1 <= area.page <= pages:
        raise forms.ValidationError(f"It has no page {area.page}.")
    if not (area.left < area.right <= 100 and area.top < area.bottom <= 100):
        raise forms.ValidationError(f'In "{line}", give the top left corner first, and no figure over 100.')
    return area


@dataclass(frozen=True)
class PhraseMatch:
    """A phrase, and each mention of it as an area for each of its lines."""

    phrase: str
    mentions: list[list[Area]]

    @property
    def count_in_words(self) -> str:
        pages = Counter(lines[0].page for lines in self.mentions)
        where = ", ".join(f"{count} on page {page}" for page, count in sorted(pages.items()))
        return f"{counted(len(self.mentions), 'time')} ({where})"


def _unsearched_in_words(report: SearchReport) -> list[str]:
    pages: dict[str, list[str]] = {}
    for page, what in report.unsearched:
        pages.setdefault(what, []).append(str(page))
    return [
        f"Pages {', '.join(numbers)} have {what}." if len(numbers) > 1 else f"Page {numbers[0]} has {what}."
        for what, numbers in pages.items()
    ]


class SealFileForm(ActForm):
    template, button, previewed = "casework/cases/seal.html", "Seal it", "the redacted copy"
    keeps_draft = False  # which would keep the very words that are being taken out
    reason = ProseField("Why is it sealed?", rows=2, help_text=REASON_HELP)
    words = LinesField(
        "Words to take out",
        max_length=2000,
        help_text="One name, number or phrase on each line. Capitals, accents, punctuation and line breaks "
        "do not matter. Words in a scan or a picture are not found, so mark those areas.",
    )
    areas = LinesField(
        "Areas to take out",
        help_text='Drag over a page below, or type one on each line: "page 2" for all of it, or '
        '"page 2: 10, 20 to 60, 25" for a box, in percent from the top left.',
    )
    copy = UploadField("Or a copy that you have redacted elsewhere", required=False)

    def prepare(self) -> None:
        uploads = self.subject.case.documents.filter(audience__in=audiences(set(OFFICE)), letter=None)
        self.document = self.pick(uploads)
        self.about = str(self.document)
        self.found: list[PhraseMatch] = []
        self.unsearched: list[str] = []

    def should_redisplay(self) -> bool:
        """Say whether the words are only being looked for, which needs no reason yet."""
        if "find" not in self.data:
            return False
        self.errors.pop("reason", None)
        if not (self.found or self.errors):
            self.add_error("words", "Enter the words to find.")
        return True

    def pages(self) -> range:
        """Return the numbers of the pages that can be redacted here: none, if the file has too many."""
        count = len(SheetSet(self.document))
        return range(1, count + 1 if count <= MOST_PAGES else 1)

    def found_areas(self) -> list[Area]:
        return [area for match in self.found for lines in match.mentions for area in lines]

    def clean_areas(self) -> list[Area]:
        return [
            _parse_area(" ".join(line.split()), len(SheetSet(self.document)))
            for line in self.cleaned_data["areas"]
        ]

    def _redacted(self, phrases: Sequence[str], areas: Sequence[Area]) -> Document | None:
        """Search for the words. Return the redacted copy, unless the form is only looking or has errors."""
        with TemporaryDirectory() as folder:
            target, is_photograph = Path(folder, "copy"), bool(self.document.preview)
            source = SheetSet(self.document).pdf
            report = SearchReport.from_json(
                run_in_sandbox(redact, source, target, phrases, areas, is_photograph, seconds=90)
            )
            self.found = [
                PhraseMatch(*pair) for pair in zip(phrases, report.mentions, strict=True) if pair[1]
            ]
            self.unsearched = _unsearched_in_words(report)
            for phrase, mentions in zip(phrases, report.mentions, strict=True):
                if not mentions:
                    advice = "Check the spelling, or mark its area."
                    self.add_error("words", f'"{phrase}" was not found in its text. {advice}')
            if self.errors or "find" in self.data:
                return None
            with target.open("rb") as file:
                if is_photograph:
                    return store_photograph(File(file, "Redacted copy.jpg"))
                return store(File(file, "Redacted copy.pdf"))

    def clean(self) -> dict[str, Any]:
        answers: dict[str, Any] = super().clean() | {"document": self.document}
        words, areas, copy = answers.pop("words", ()), answers.pop("areas", ()), answers.get("copy")
        if copy and (words or areas):
            raise forms.ValidationError("Give your own copy, or words and areas to take out, but not both.")
        if (words or areas) and not self.pages():
            raise forms.ValidationError(
                f"Only a picture, or a PDF of up to {MOST_PAGES} pages, is redacted here."
            )
        if words or areas:
            try:
                answers["copy"] = self._redacted(words, areas)
            except Unreadable as why:
                raise forms.ValidationError(str(why)) from None
        elif copy and self.document.preview:
            with copy.file.open("rb") as file:
                answers["copy"] = store_photograph(File(file, copy.name))
        # By number, since this is kept on the record and the words must not be.
        self.taken_in = " ".join(
            f"Phrase {number} was blacked out {match.count_in_words}."
            for number, match in enumerate(self.found, 1)
        )
        return answers | {"taken_out": self.taken_in, "unsearched": self.unsearched}

    def preview(self) -> bytes:
        if not ((copy := self.cleaned_data.get("copy")) and len(SheetSet(copy))):
            raise Refused("There is no redacted copy to show. Enter words or areas.")
        return SheetSet(copy).pdf.read_bytes()


class SealMessageForm(ActForm):
    button, keeps_draft = "Seal it", False
    reason = ProseField("Why is it sealed?", rows=2, help_text=REASON_HELP)
    left = ProseField("What may stay in view?", required=False, help_text="Leave it empty to seal all of it.")

    def prepare(self) -> None:
        message = self.pick(self.subject.case.messages.all())
        self.about, self.chosen = message.text, {"message": message}


class LiftSealForm(ActForm):
    reason = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        seal = self.pick(self.subject.case.seals.in_force())
        self.about, self.chosen = str(seal), {"seal": seal}
