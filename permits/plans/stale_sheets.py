"""Signs that a submittal's current sheets may not be its latest ones."""

from collections import Counter
from collections.abc import Iterator

from casework.documents.sheets import SheetSet, why_unreadable
from drawings.names import key_of
from permits.plans.file_role_guesses import names_matched
from permits.plans.required_documents import FileRole
from permits.plans.submittal import PlanFile, Submittal


def looks_like_drawings(file: PlanFile) -> bool:
    """Say whether a file that is listed only as other information has large sheets."""
    is_other = file.roles == [FileRole.OTHER] and not file.document.is_picture
    return is_other and any(sheet.is_large for sheet in SheetSet(file.document).sheets())


def _came_after_some_drawings(file: PlanFile, submittal: Submittal) -> bool:
    before = submittal.files[: submittal.files.index(file)]
    return any(
        FileRole.DRAWINGS in other.roles and other.row.came_with_id != file.row.came_with_id
        for other in before
    )


def doubts_about(submittal: Submittal) -> Iterator[str]:
    """Yield, in words, each reason to think that the stamped set would not be the plan's latest sheets."""
    named = [name for sheet in submittal.current if (name := sheet.name or sheet.on.sheet.called)]
    uses = Counter(map(key_of, named))
    if twin := next((name for name in named if uses[key_of(name)] > 1), None):
        yield f"More than one sheet is named {twin}, and each is stamped. Leave out any that is old."
    if unfit := next((sheet for sheet in submittal.current if sheet.on.sheet.problem), None):
        yield f"{unfit}, in {unfit.on.document}, cannot be stamped. {unfit.on.sheet.problem}"
    for file in submittal.with_role(FileRole.DRAWINGS, FileRole.REPORT, FileRole.OTHER):
        if not _came_after_some_drawings(file, submittal):
            continue
        if why_unreadable(file.document):
            yield f"{file.document} cannot be opened. If it has new sheets, the old ones are stamped."
        elif FileRole.DRAWINGS in file.roles:
            continue
        elif names := _newer_issues_in(file, submittal):
            sheets = ", ".join(names)
            yield f"{file.document} has a later {sheets}, but is not listed as drawings and is not stamped."
        elif looks_like_drawings(file):
            yield f"{file.document} looks like drawings, but as other information it is not stamped."


def _newer_issues_in(file: PlanFile, submittal: Submittal) -> list[str]:
    before = submittal.files[: submittal.files.index(file)]
    older = {key_of(sheet.name) for sheet in submittal.current if sheet.file in before}
    return [name for name in names_matched(file.document, submittal) if key_of(name) in older]
