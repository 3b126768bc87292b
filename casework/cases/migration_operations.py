"""Operations for migrations that rename a model or a field.

An `UndoRecord` names the models and columns that its act wrote, so a rename that passed it by would leave
entries that can no longer be struck. Released migrations use this, so what it does must never change."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from django.apps.registry import Apps
from django.db.migrations import RunPython


def rename_in_undo_records(
    model: str, *, to: str = "", columns: Mapping[str, str] | None = None
) -> RunPython:
    """Return the operation that goes with a `RenameModel` or a `RenameField`.

    `model` and `to` are labels, such as "permits.Permit". `columns` maps old names to new, and a foreign
    key's name ends in `_id`. The migration must depend on ("cases", "0018_rename_in_undo_records")."""
    columns, to = dict(columns or {}), to or model
    backward = {new: old for old, new in columns.items()}
    return RunPython(partial(_rename, model, to, columns), partial(_rename, to, model, backward))


def _rename(old: str, new: str, columns: Mapping[str, str], apps: Apps, schema_editor: object) -> None:
    def renamed(values: dict[str, Any] | None) -> dict[str, Any] | None:
        return values and {columns.get(name, name): value for name, value in values.items()}

    records = apps.get_model("cases", "UndoRecord").objects
    for pk in list(records.filter(changes__icontains=old).values_list("pk", flat=True)):
        changes = [
            [new, row, renamed(before), renamed(after)] if label == old else [label, row, before, after]
            for label, row, before, after in records.get(pk=pk).changes
        ]
        records.filter(pk=pk).update(changes=changes)
