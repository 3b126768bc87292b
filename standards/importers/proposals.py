"""What no model states: each practice's kind, and which land is a neighbor's.

An import proposes them, a person confirms them, and the next import keeps them.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal

from standards.choices import PracticeKind, Stage
from standards.drainage import Node
from standards.importers.earlier_answers import Data, NodeKey, rows_by_key
from standards.kinds import proposed_kind
from standards.off_site_land import NAMED_SO, likely_off_site
from standards.plan import Plan
from standards.validation import validate_plan


@dataclass(frozen=True)
class Proposals:
    """An answer for each pond, open channel and subcatchment of an import."""

    kinds: dict[NodeKey, PracticeKind | None]
    swales: dict[NodeKey, bool]
    off_site: dict[NodeKey, bool]

    def applied_to(self, plan: Plan) -> Plan:
        data = plan.as_data()
        ponds, junctions, land = (rows_by_key(data, part) for part in ("ponds", "junctions", "subcatchments"))
        for key, kind in self.kinds.items():
            _answer(ponds[key], "kind", kind)
            if kind not in (PracticeKind.SEPARATOR, None):
                ponds[key].pop("stated_removal_pct", None)
        for key, is_swale in self.swales.items():
            _answer(junctions[key], "kind", PracticeKind.SWALE if is_swale else None)
        for key, is_off_site in self.off_site.items():
            _answer(land[key], "off_site", is_off_site)
        return validate_plan(data)

    def in_words(self) -> Iterator[str]:
        """Yield them as assumptions, where nobody is there to confirm them."""
        for (_, name), kind in self.kinds.items():
            if kind:
                yield f"{name}: its kind is {kind.label.lower()}, by its name or its shape."
        yield from (f"{name}: it is a swale." for (_, name), is_so in self.swales.items() if is_so)
        neighbors = dict.fromkeys(name for (_, name), is_so in self.off_site.items() if is_so)
        yield from (f"{name}: it is a neighbor's land, by its name or its acres." for name in neighbors)


def _answer(row: Data, field: str, value: object) -> None:
    if value:
        row[field] = value
    else:
        row.pop(field, None)


def _key(node: Node) -> NodeKey:
    return node.stage, node.name


def proposals_for(
    plan: Plan, before: Data | None, stages: Collection[Stage | None], site_acres: Decimal | None = None
) -> Proposals:
    """Propose answers for the nodes of these stages, which were just read. An earlier answer stands, even a
    no. `site_acres` serves while the plan data gives none."""
    built = set(stages) - {Stage.PRE}
    channels = {key for key, row in rows_by_key(before, "junctions").items() if row.get("reach")}
    known_land, likely = rows_by_key(before, "subcatchments"), _likely_off_site(plan, site_acres)
    return Proposals(
        kinds={
            _key(pond): pond.kind or proposed_kind(pond) for pond in plan.ponds or [] if pond.stage in built
        },
        swales={
            _key(link): bool(link.kind or (_key(link) not in channels and proposed_kind(link)))
            for link in plan.junctions
            if link.stage in built and (link.kind or (link.reach and link.reach.diameter_in is None))
        },
        off_site={
            _key(land): land.off_site or (_key(land) in likely and _key(land) not in known_land)
            for land in plan.subcatchments or []
            if land.stage in stages
        },
    )


def _likely_off_site(plan: Plan, site_acres: Decimal | None) -> set[NodeKey]:
    """Return the land that is probably a neighbor's. Without the site's acres, only a name can tell."""
    if not (acres := plan.site.acres or site_acres):
        return {_key(land) for land in plan.subcatchments or [] if NAMED_SO.search(land.name)}
    sized = plan.model_copy(update={"site": plan.site.model_copy(update={"acres": acres})})
    return set(map(_key, likely_off_site(sized)))
