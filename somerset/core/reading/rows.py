"""A related list that is in memory, standing where its QuerySet would. So each rule is written once, for
acts, which ask the database, and for the case page, which has already read the whole case."""

import operator
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from django.db.models import Field, Model, QuerySet

Test = Callable[[Model], bool]
ORDERINGS = {"lt": operator.lt, "lte": operator.le, "gt": operator.gt, "gte": operator.ge}
LOOKUPS = {"in", "isnull", *ORDERINGS}


class NotInMemory(Exception):
    pass


@cache
def _path(model: type[Model], condition: str) -> tuple[list[str], Any, str]:
    """The attributes that lead to a condition's value, that value's field, and the lookup."""
    names = condition.split("__")
    lookup = names.pop() if names[-1] in LOOKUPS else "exact"
    field: Any = None
    for name in names:
        if field and not field.is_relation:
            raise NotInMemory  # a lookup of some other kind
        options = (field.related_model if field else model)._meta
        field = options.pk if name == "pk" else options.get_field(name)
        if field.one_to_many or field.many_to_many:
            raise NotInMemory
    if not field.concrete:  # the far side of a one-to-one field
        return [*names, "pk"], field.related_model._meta.pk, lookup
    return [*names[:-1], field.attname], field, lookup


def _typed(field: "Field[Any, Any]", value: Any) -> Any:
    if hasattr(value, "resolve_expression"):
        raise NotInMemory
    return value.pk if isinstance(value, Model) else value if value is None else field.to_python(value)


def _test(model: type[Model], condition: str, value: Any) -> Test:
    names, field, lookup = _path(model, condition)

    def of(row: Any) -> Any:
        for name in names:
            row = getattr(row, name, None)
        return row

    if lookup == "isnull":
        return lambda row: (of(row) is None) == value
    if lookup == "in":
        if not isinstance(value, list | tuple | set):
            raise NotInMemory
        among = [_typed(field, each) for each in value if each is not None]
        return lambda row: of(row) in among
    value = _typed(field, value)
    if lookup == "exact":
        return lambda row: of(row) == value
    return lambda row: (there := of(row)) is not None and ORDERINGS[lookup](there, value)


class Rows:
    """Whatever it cannot answer itself goes to `query`, the QuerySet of the same rows."""

    def __init__(self, model: type[Model], rows: list[Model], query: Callable[[], QuerySet[Any]]) -> None:
        self.model, self._rows, self._query = model, rows, query

    def __getattr__(self, name: str) -> Any:
        own = getattr(self.model._default_manager, "_queryset_class")  # noqa: B009
        if own is not QuerySet and name in vars(own):  # such as `duties`, which is made of filters
            return partial(getattr(own, name), self)
        return getattr(self._query(), name)

    def __iter__(self) -> Iterator[Model]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        return self._rows[index]

    def _keeping(self, matches: bool, *args: Any, **conditions: Any) -> Any:
        def query() -> QuerySet[Any]:
            return (self._query().filter if matches else self._query().exclude)(*args, **conditions)

        if not self._rows:
            return Rows(self.model, [], query)
        if args or not conditions:
            return query()
        try:
            tests = [_test(self.model, *each) for each in conditions.items()]
        except NotInMemory:
            return query()
        kept = [row for row in self._rows if all(test(row) for test in tests) == matches]
        return Rows(self.model, kept, query)

    def filter(self, *args: Any, **conditions: Any) -> Any:
        return self._keeping(True, *args, **conditions) if args or conditions else self

    def exclude(self, *args: Any, **conditions: Any) -> Any:
        return self._keeping(False, *args, **conditions)

    def reverse(self) -> "Rows":
        return Rows(self.model, self._rows[::-1], lambda: self._query().reverse())

    def first(self) -> Model | None:
        return self._rows[0] if self._rows else None

    def last(self) -> Model | None:
        return self._rows[-1] if self._rows else None

    def exists(self) -> bool:
        return bool(self._rows)

    def count(self) -> int:
        return len(self._rows)

    def all(self) -> "Rows":
        return self

    def select_related(self, *fields: str) -> "Rows":
        return Rows(self.model, self._rows, lambda: self._query().select_related(*fields))

    def defer(self, *fields: str) -> "Rows":
        return Rows(self.model, self._rows, lambda: self._query().defer(*fields))

    def prefetch_related(self, *lookups: Any) -> Any:
        narrows = self._rows and not all(isinstance(each, str) for each in lookups)  # as a Prefetch can
        return self._query().prefetch_related(*lookups) if narrows else self
