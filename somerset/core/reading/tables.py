"""Reading many tables in one query. Asking for a list costs far more than its few rows do, so tables of
different shapes share a query, each sending its rows as JSON arrays."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db import connection, models
from django.db.models import Model

Known = dict[tuple[type[Model], int], Model]
JSON_ARRAY = {"postgresql": "json_build_array", "sqlite": "json_array"}
AS_TEXT = (models.DecimalField, models.JSONField)  # so that neither passes through a float


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


READERS: dict[str, Callable[[Any], Any]] = {
    "BooleanField": bool,
    "DateField": date.fromisoformat,
    "DateTimeField": _moment,
    "TimeField": time.fromisoformat,
    "JSONField": json.loads,
    "UUIDField": UUID,
}


def _reader(field: Any) -> Callable[[Any], Any] | None:
    if isinstance(field, models.DecimalField):
        return lambda text: round(Decimal(text), field.decimal_places)
    return READERS.get(field.get_internal_type())


class Table:
    """A model's rows in `source`, which calls them `t`, each with the `key` that it was found by. Columns
    that the model lists as `LONG` are deferred."""

    def __init__(self, model: type[Model], key: str, source: str) -> None:
        fields = [each for each in model._meta.concrete_fields if each.name not in getattr(model, "LONG", ())]
        columns = ", ".join(
            f'CAST(t."{each.column}" AS text)' if isinstance(each, AS_TEXT) else f't."{each.column}"'
            for each in fields
        )
        self.model, self.names = model, [each.attname for each in fields]
        self.readers = [(place, read) for place, each in enumerate(fields) if (read := _reader(each))]
        self.sql = (
            f"{key}, t.{model._meta.pk.column}, CAST({JSON_ARRAY[connection.vendor]}({columns}) AS text) "
            f"FROM {source}"
        )

    def row(self, text: str) -> Model:
        values = json.loads(text)
        for place, read in self.readers:
            if values[place] is not None:
                values[place] = read(values[place])
        return self.model.from_db(connection.alias, self.names, values)

    def place(self, row: Model) -> list[Any]:
        values = (getattr(row, name) for name in self.model._meta.ordering or ["pk"])
        return [(value is None, value) for value in values]


def read_tables(
    asked: Mapping[Table, tuple[str, Sequence[Any]]], known: Known
) -> dict[tuple[Table, int], list[Model]]:
    """Each table has the end of its statement, and its parameters. A row that is known is not made twice."""
    tables, found = list(asked), defaultdict[tuple[Table, int], list[Model]](list)
    sql = " UNION ALL ".join(
        f"SELECT {number}, {each.sql} {asked[each][0]}" for number, each in enumerate(tables)
    )
    with connection.cursor() as cursor:
        cursor.execute(sql, [value for _, values in asked.values() for value in values])
        for number, key, pk, text in cursor.fetchall():
            table = tables[number]
            if (table.model, pk) not in known:
                known[table.model, pk] = table.row(text)
            found[table, key].append(known[table.model, pk])
    for (table, _), rows in found.items():
        rows.sort(key=table.place)
    return found
