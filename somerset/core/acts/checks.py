"""A misspelt act in a table or a template stops the portal from starting, and is never an empty space."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.checks import Error, register

from somerset.core.acts.wrapper import ACTS
from somerset.core.cases.kinds import KINDS
from somerset.core.cases.life import STAYS
from somerset.core.clocks.deadlines import CLOCKS

IN_TEMPLATES = re.compile(
    r"""(?:act_link|act_url case|url 'act' [\w.]+) ["'](\w+)["']|"(\w+)" (?:not )?in acts"""
)


def _named() -> Iterator[tuple[str, str]]:
    """Each name that must be an act's, with where it stands."""
    for name, kind in KINDS.items():
        yield from (
            (act, f"the life cycle of {name}") for act, (_, to) in kind.life.table.items() if to is STAYS
        )
    for clock in CLOCKS.values():
        yield from ((act, f"the clock {clock.name}") for act in clock.act.split())
    for act in ACTS.values():
        others = f"{act.undo.needed_by} {act.undo.corrected_by}".split() if act.undo else ()
        yield from ((other.partition("/")[0], f"the undo of {act.name}") for other in others)
    engine: Any = settings.TEMPLATES[0]
    for template in (each for folder in engine["DIRS"] for each in Path(folder).rglob("*.html")):
        yield from (
            (one or other, str(template))
            for one, other in IN_TEMPLATES.findall(" ".join(template.read_text().split()))
        )


@register()
def check_act_names(**_: Any) -> list[Error]:
    listed = {name for kind in KINDS.values() for name in kind.life.table}
    return [
        *(Error(f'No act is named "{name}", in {where}.') for name, where in _named() if name not in ACTS),
        *(Error(f'The act "{name}" is in no life cycle.') for name in ACTS.keys() - listed),
    ]
