"""What an act changed in the lists that it declares, and putting that back."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.apps import apps
from django.db import models
from django.db.models import ProtectedError, QuerySet

from casework.append_only import AppendOnlyModel, KeptWhenStruck

Values = dict[str, Any]
Key = tuple[str, int]  # a model's label, and a row of it


class Change(NamedTuple):
    """What an act did to one row. An `UndoRecord` stores a list of these."""

    model: str
    pk: int
    before: Values | None  # None: the act made the row. Otherwise the fields that it changed
    after: Values | None  # None: the act removed the row

    @property
    def key(self) -> Key:
        return self.model, self.pk

    @property
    def rows(self) -> QuerySet[Any]:
        return apps.get_model(self.model)._base_manager.filter(pk=self.pk)


class Watched(NamedTuple):
    """Rows whose changes a journal notes."""

    rows: QuerySet[Any]
    fields: tuple[str, ...] = ()  # none: all of them


class UndoConflict(Exception):
    """Raised when something later has changed, or points to, what the act wrote."""

    def __init__(self, key: Key) -> None:
        self.key = key


def watched(subject: models.Model, lookups: Iterable[str]) -> list[Watched]:
    """Return the rows and fields that these lookups from a subject name."""
    own = type(subject)._base_manager.filter(pk=subject.pk)
    found: dict[str, Watched] = {}
    for lookup in lookups:
        model: Any = type(subject)
        *path, last = lookup.split("__")
        for name in path:
            model = model._meta.get_field(name).related_model
        field = model._meta.get_field(last)
        if field.is_relation and last == field.name:
            model, path, last = field.related_model, [*path, last], ""
        way = "__".join(path)
        rows = model._base_manager.filter(pk__in=own.values(way)) if way else own
        had = found[way].fields if way in found else ()
        found[way] = Watched(rows, (*had, last) if last else ())
    return list(found.values())


def _values(rows: QuerySet[Any], fields: Iterable[str]) -> dict[int, Values]:
    """Return these fields of each row as JSON keeps them. A many-to-many list, such as photographs, is a
    field too."""
    options, fields = rows.model._meta, list(fields)
    lists = [field.name for field in options.many_to_many if field.name in fields]
    found = {row.pop("pk"): row for row in rows.values("pk", *(name for name in fields if name not in lists))}
    for name in lists if found else ():
        for row in found.values():
            row[name] = []
        for pk, other in (
            rows.filter(**{f"{name}__isnull": False}).order_by(f"{name}__pk").values_list("pk", name)
        ):
            found[pk][name].append(other)
    return {pk: json.loads(json.dumps(row, default=str)) for pk, row in found.items()}


def _every_field(model: type[models.Model]) -> list[str]:
    options = model._meta
    return [
        field.attname for field in (*options.concrete_fields, *options.many_to_many) if not field.primary_key
    ]


def _read(lists: list[Watched]) -> dict[Key, Values]:
    found: dict[Key, Values] = {}
    for rows, fields in lists:
        # Rows that are only ever added need no copy until they are struck.
        usual = [] if issubclass(rows.model, AppendOnlyModel) else _every_field(rows.model)
        for pk, values in _values(rows, fields or usual).items():
            found.setdefault((rows.model._meta.label, pk), {}).update(values)
    return found


class Journal:
    """A copy of the watched rows from before an act, from which to tell what it changed."""

    def __init__(self, lists: list[Watched]) -> None:
        self._lists, self._before = lists, _read(lists)

    def changes(self) -> Iterator[Change]:
        after = _read(self._lists)
        for key in after | self._before:
            was, now = self._before.get(key), after.get(key)
            if was is None or now is None:
                yield Change(*key, was, now)
            elif changed := [name for name in was if was[name] != now[name]]:
                yield Change(
                    *key, {name: was[name] for name in changed}, {name: now[name] for name in changed}
                )


def put_back(changes: list[Change]) -> list[Change]:
    """Undo the changes, or raise `UndoConflict`. Return them with the whole of each row that was taken
    out."""
    for change in changes:
        now = _values(change.rows, change.after or ()).get(change.pk)
        if now != change.after and now != change.before:
            raise UndoConflict(change.key)
    whole = [
        change._replace(after=_values(change.rows, _every_field(change.rows.model)).get(change.pk))
        if change.before is None
        else change
        for change in changes
    ]
    for change in changes:
        if change.before is not None and change.after is not None:
            _write(change)
    _remove([change for change in reversed(changes) if change.before is None])
    for change in changes:
        if change.after is None:
            _write(change)
    return whole


def _write(change: Change) -> None:
    """Give a row the values that it had before the change, making it again if it was removed."""
    model, before = change.rows.model, dict(change.before or {})
    lists = {field.name: before.pop(field.name) for field in model._meta.many_to_many if field.name in before}
    values = {name: model._meta.get_field(name).to_python(value) for name, value in before.items()}
    if change.after is None:
        model._base_manager.get_or_create(pk=change.pk, defaults=values)
    elif values:
        change.rows.update(**values)
    for name, others in lists.items():
        getattr(change.rows.get(), name).set(others)


def _remove(made: list[Change]) -> None:
    """Delete the rows that an act made. Rows that point to one another go in as many passes as it takes."""
    while made:
        left = []
        for change in made:
            try:
                if issubclass(change.rows.model, KeptWhenStruck):
                    change.rows.get().strike()
                else:
                    change.rows.delete()
            except ProtectedError:
                left.append(change)
        if len(left) == len(made):
            raise UndoConflict(left[0].key)
        made = left
