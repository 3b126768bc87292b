"""Like `prefetch_related`, but with one query for each level of the lookups, not one for each lookup."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from django.db import models
from django.db.models import Model

from somerset.core.reading.rows import Rows
from somerset.core.reading.tables import Known, Table, read_tables


@cache
def _table(model: type[Model], key: str, join: str) -> Table:
    return Table(model, key, f"{model._meta.db_table} t {join} WHERE {key} IN")


@dataclass
class Hop:
    """One step of a lookup, and the steps that go on from it."""

    relation: Any
    table: Table
    further: list["Hop"]

    def key(self, owner: Model) -> Any:
        return getattr(owner, self.relation.attname) if self.forward else owner.pk

    @property
    def forward(self) -> bool:
        return isinstance(self.relation, models.ForeignKey)

    def attach(self, owner: Model, rows: list[Model]) -> None:
        relation = self.relation
        if isinstance(relation, models.ManyToOneRel):
            for row in rows:
                relation.field.set_cached_value(row, owner)
        if relation.one_to_many or relation.many_to_many:
            back = relation.remote_field.name if relation.one_to_many else relation.related_query_name()
            query = partial(self.table.model._default_manager.filter, **{back: owner})
            lists = vars(owner).setdefault("_prefetched_objects_cache", {})  # where Django looks
            lists[relation.cache_name] = Rows(self.table.model, rows, query)
        else:
            relation.set_cached_value(owner, rows[0] if rows else None)


@cache
def _hops(model: type[Model], lookups: tuple[str, ...]) -> list[Hop]:
    further = defaultdict[str, list[str]](list)
    for lookup in lookups:
        name, _, rest = lookup.partition("__")
        further[name] += [rest] if rest else []
    hops = []
    for name, rest_of in further.items():
        relation: Any = model._meta.get_field(name)
        key, join = "t.id", ""
        if isinstance(relation, models.ManyToOneRel):
            key = f"t.{relation.field.column}"
        elif isinstance(relation, models.ManyToManyField):
            key = f"j.{relation.m2m_column_name()}"
            join = f"JOIN {relation.m2m_db_table()} j ON j.{relation.m2m_reverse_name()} = t.id"
        related = relation.related_model
        hops.append(Hop(relation, _table(related, key, join), _hops(related, tuple(rest_of))))
    return hops


def _unread(owners: list[Model], hops: list[Hop], known: Known) -> Iterator[tuple[Hop, list[Model]]]:
    """The hops that need the database. A hop to rows that are known is taken at once."""
    for hop in hops if owners else ():
        if not hop.forward:
            yield hop, owners
            continue
        pointing = [(each, known.get((hop.table.model, key))) for each in owners if (key := hop.key(each))]
        if waiting := [owner for owner, row in pointing if row is None]:
            yield hop, waiting
        for owner, row in pointing:
            if row:
                hop.attach(owner, [row])
        yield from _unread([row for _, row in pointing if row], hop.further, known)


def fetch_related(row: Model, lookups: tuple[str, ...]) -> None:
    """For reading alone: the lists will not show a later change."""
    known: Known = {(type(each), each.pk): each for each in (row, *row._state.fields_cache.values()) if each}
    level = list(_unread([row], _hops(type(row), lookups), known))
    while level:
        asked = defaultdict[Table, set[Any]](set)
        for hop, owners in level:
            asked[hop.table].update(map(hop.key, owners))
        among = {
            table: (f"({', '.join(map(str, keys))})", ()) for table, keys in asked.items()
        }  # all integers
        found, taken, level = read_tables(among, known), level, []
        for hop, owners in taken:
            lists = [found[hop.table, hop.key(owner)] for owner in owners]
            for owner, rows in zip(owners, lists, strict=True):
                hop.attach(owner, rows)
            level += _unread([each for rows in lists for each in rows], hop.further, known)
