"""What a file that came on paper or by e-mail probably is, and what it replaces. Staff confirm both."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePath
from typing import NamedTuple

from casework.cases.models import Document
from casework.documents.sheets import SheetSet, why_unreadable
from drawings.comparing import matches
from drawings.names import key_of
from permits.plans.required_documents import ROLES_OF, WHOLE_PLAN, FileRole
from permits.plans.submittal import PlanFile, PlanSheet, Submittal

MODEL_TYPES = (".hcp", ".inp", ".p8c", ".mdb")
MAIL_TYPES = (".eml", ".msg")
OPENING_CHARACTERS = 400  # of the first page, where a document gives its own title
MOST_COVER_PAGES, MOST_FORM_PAGES = 2, 6
MOST_MATCHED_BY_LOOK = 12  # sheets of one file. Each is drawn while a person waits
# In the order in which they are believed: "Letter of transmittal for the drawings" is a letter.
WORDS = {
    FileRole.OTHER: r"transmittal|cover letter|response letter|\bdear\b",
    FileRole.AGREEMENT: r"agreement",
    FileRole.FORM: r"application|\bform\b",
    FileRole.REPORT: r"report|narrative|calc|computation|management plan|\bswmp\b|hydrocad",
    FileRole.DRAWINGS: r"drawing|plan ?set|\bplans\b|\bsheets?\b",
}


class Proposal(NamedTuple):
    """The portal's guess at an answer that staff must confirm."""

    value: str
    is_sure: bool = True  # if not, a person is made to choose, and only a program is given the value


def _named_by(text: str) -> FileRole | None:
    """Return the role whose word comes first, since a title comes before what it mentions."""
    mentions = [
        (match.start(), role) for role, words in WORDS.items() if (match := re.search(words, text, re.I))
    ]
    return min(mentions, key=lambda pair: (pair[1] is not FileRole.OTHER, pair[0]))[1] if mentions else None


def role_seen_in(document: Document) -> str:
    """Return what the file's name, paper size and first page show it to be. Blank if they show nothing."""
    path = PurePath(document.name.lower())
    if path.suffix in MODEL_TYPES:
        return FileRole.MODEL
    if path.suffix in MAIL_TYPES:
        return FileRole.OTHER
    by_name, pages = _named_by(re.sub(r"[_.-]", " ", path.stem)), SheetSet(document)
    if not len(pages):
        return FileRole.OTHER if by_name in (None, FileRole.DRAWINGS) else by_name
    if document.is_picture and by_name:  # a camera gives no true paper size
        return by_name
    pages.read([1])
    drawn = sum(bool(sheet.is_large or sheet.called) for sheet in pages.sheets())
    said = by_name or _named_by(pages.words(1)[:OPENING_CHARACTERS])
    if not drawn:
        return "" if said is None or (said is FileRole.FORM and len(pages) > MOST_FORM_PAGES) else said
    if said is FileRole.AGREEMENT and drawn < len(pages):  # with its exhibits
        return said
    is_covered = len(pages) - drawn <= MOST_COVER_PAGES and said is not FileRole.REPORT
    return FileRole.DRAWINGS if drawn == len(pages) or is_covered else WHOLE_PLAN


def propose_roles(
    documents: Sequence[Document], parts: Collection[str], earlier: Submittal
) -> list[Proposal]:
    """Propose a role for each file. `parts` are those of an application that are said to have arrived: form,
    plan or agreement. A later submittal has none."""
    seen = [role_seen_in(document) for document in documents]
    has_drawings = FileRole.DRAWINGS in seen or bool(earlier.drawings)
    proposals = []
    for document, role in zip(documents, seen, strict=True):
        if role == WHOLE_PLAN and has_drawings and not names_matched(document, earlier):
            # Its large pages are probably the report's own maps. A scan does not say.
            proposal = Proposal(
                FileRole.REPORT, FileRole.DRAWINGS in seen or SheetSet(document).sheet(1).has_text
            )
        elif role:
            proposal = Proposal(role, is_sure=not why_unreadable(document))
        else:
            proposal = _by_what_arrived(document, parts, seen, has_drawings)
        proposals.append(_among(proposal, parts))
    return proposals


def _by_what_arrived(
    document: Document, parts: Collection[str], seen: Sequence[str], has_drawings: bool
) -> Proposal:
    """Propose a role for a file that shows none, from the parts that are said to have arrived."""
    if not parts:  # as a drawing it is shown before it is stamped. As anything else it could be missed
        return Proposal(FileRole.DRAWINGS, False)
    if "plan" not in parts:
        return Proposal(FileRole.FORM if "form" in parts else FileRole.AGREEMENT, len(parts) == 1)
    is_short = len(SheetSet(document)) <= MOST_FORM_PAGES
    if "form" in parts and is_short and len(seen) > 1 and FileRole.FORM not in seen:
        return Proposal(FileRole.FORM, False)
    return Proposal(FileRole.REPORT if has_drawings else WHOLE_PLAN, False)


def _among(proposal: Proposal, parts: Collection[str]) -> Proposal:
    """Keep a proposal from making a part arrive that was not said to have, since that starts the clock."""
    needs = {role.part for role in ROLES_OF[proposal.value]} - {""}
    return Proposal(FileRole.OTHER, False) if parts and needs - set(parts) else proposal


def names_matched(document: Document, earlier: Submittal) -> list[str]:
    """Return the names of a file's sheets that the plan already has.

    Of a large set, only some are known."""
    names = {key_of(sheet.name) for sheet in earlier.current} - {""}
    pages = SheetSet(document)
    if names:  # a sheet may be bound in anywhere in a report
        pages.read([sheet.number for sheet in pages.sheets() if sheet.is_large][:MOST_MATCHED_BY_LOOK])
    return [sheet.called for sheet in pages.sheets() if key_of(sheet.called) in names]


def names_in_both(one: Document, other: Document) -> list[str]:
    """Return the sheet names that two files share. Of a large set, only those that have been read count."""
    for document in (one, other):
        SheetSet(document).reading()
    names = {key_of(sheet.called) for sheet in SheetSet(one).sheets()} - {""}
    return [sheet.called for sheet in SheetSet(other).sheets() if key_of(sheet.called) in names]


def sheets_to_match(document: Document, earlier: Submittal) -> dict[int, PlanSheet | None]:
    """Return, by number, each sheet that no name can place, with the earlier one that it looks like.

    A scan has no names."""
    pages, current = SheetSet(document), earlier.current
    if not current or len(pages) > MOST_MATCHED_BY_LOOK:
        return {}
    pages.read_all()
    names = {key_of(sheet.name) for sheet in current}
    sheets = [sheet for sheet in pages.sheets() if not sheet.problem]
    alike = matches([sheet.on.sheet for sheet in current], sheets)
    return {
        sheet.number: current[alike[index]] if index in alike else None
        for index, sheet in enumerate(sheets)
        if not sheet.called or ("" in names and key_of(sheet.called) not in names)
    }


def propose_replaced(document: Document, role: str, earlier: Submittal) -> Proposal:
    """Propose the id of the earlier file that this one replaces altogether, or a blank."""
    rivals = earlier.with_role(ROLES_OF[role][0])  # of a report with drawings, those go sheet by sheet
    if role == FileRole.MODEL:
        rivals = [file for file in rivals if _title_of(file.document) == _title_of(document)]
    if role == FileRole.OTHER or not rivals:
        return Proposal("")
    if role == FileRole.DRAWINGS:
        return _for_drawings(document, rivals, earlier)
    namesakes = [file for file in rivals if _title_of(file.document) == _title_of(document)]
    if len(namesakes) == 1:
        return Proposal(str(namesakes[0].document.pk))
    # A few pages are more likely an addendum than the whole report again.
    is_whole = len(rivals) == 1 and 2 * len(SheetSet(document)) >= len(SheetSet(rivals[0].document))
    return Proposal(str(rivals[0].document.pk)) if is_whole else Proposal("", False)


def _for_drawings(document: Document, rivals: list[PlanFile], earlier: Submittal) -> Proposal:
    pages = SheetSet(document)
    is_named = any(sheet.called for sheet in pages.sheets()) and all(sheet.name for sheet in earlier.current)
    if is_named or len(pages) <= MOST_MATCHED_BY_LOOK:  # sheet by sheet, so that no other is lost
        return Proposal("")
    is_whole = len(rivals) == 1 and len(pages) >= len(earlier.current)
    return Proposal(str(rivals[0].document.pk) if is_whole else "", is_whole)


def _title_of(document: Document) -> str:
    """Return a file's name without its date and revision."""
    path = PurePath(document.name.lower())
    return re.sub(r"rev(ised|ision)?( ?[a-z]\b)?|final|issue|\bv(?=\d)|[\W\d_]", "", path.stem) + path.suffix
