"""Django system checks, so that a slip in declaring an act or a clock stops the portal from starting."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.checks import Error, register

from casework.acts.wrapper import ACTS, acts_of
from casework.cases.hooks import EVERY_KIND
from casework.cases.kinds import KINDS
from casework.cases.page.tabs import EVERY_CASES
from casework.cases.state_machine import STAYS
from casework.cases.subjects import Subject
from casework.deadlines.clocks import CLOCKS

IN_TEMPLATES = re.compile(
    r"""(?:act_link|act_url case|url 'act' [\w.]+) ["'](\w+)["']|"(\w+)" (?:not )?in acts"""
)


def _named() -> Iterator[tuple[str, str]]:
    """Yield each name that must be an act's, with where it stands."""
    for name, kind in KINDS.items():
        yield from (
            (act, f"the state machine of {name}")
            for act, (_, to) in kind.state_machine.table.items()
            if to is STAYS
        )
        yield from ((act, f"the order of the acts of {name}") for act in kind.act_order)
    for clock in CLOCKS.values():
        yield from ((act, f"the clock {clock.name}") for act in clock.act.split())
    for act in ACTS.values():
        others = f"{act.undo.needed_by} {act.undo.corrected_by}".split() if act.undo else ()
        yield from ((other.partition("/")[0], f"the undo of {act.name}") for other in others)
    engine: Any = settings.TEMPLATES[0]
    for template in (path for folder in engine["DIRS"] for path in Path(folder).rglob("*.html")):
        yield from (
            (one or other, str(template))
            for one, other in IN_TEMPLATES.findall(" ".join(template.read_text().split()))
        )


@register()
def check_act_names(**_: Any) -> list[Error]:
    """Report a name that is no act's, and an act that no state machine lists."""
    listed = {name for kind in KINDS.values() for name in kind.state_machine.table}
    return [
        *(Error(f'No act is named "{name}", in {where}.') for name, where in _named() if name not in ACTS),
        *(Error(f'The act "{name}" is in no state machine.') for name in ACTS.keys() - listed),
    ]


@register()
def check_acts_fit_their_kinds(**_: Any) -> list[Error]:
    """Report an act that is listed for another model's cases, or that names a tab that no kind has."""
    errors = []
    slugs = {tab.slug for kind in KINDS.values() for tab in (*kind.tabs, *EVERY_CASES)}
    for act in ACTS.values():
        errors += [
            Error(f'No tab is named "{slug}", in {act.name}.') for slug in act.tabs if slug not in slugs
        ]
    for kind in KINDS.values():
        for act in acts_of(kind.name):
            if act.on not in (Subject, kind.subjects().model):
                errors.append(Error(f'The act "{act.name}" is not one on the subject of a {kind.name}.'))
    return errors


@register()
def check_clocks_are_derived(**_: Any) -> list[Error]:
    """Report a clock that would never start, because no kind of case lists the function that derives it."""
    hooks = [EVERY_KIND, *(kind.hooks for kind in KINDS.values())]
    derived = {clock.name for own in hooks for deriver in own.deadlines for clock in deriver.clocks}
    hint = "Name it in `@derives`, and list that function in its kind's `Hooks.deadlines`."
    return [Error(f'Nothing starts the clock "{name}".', hint) for name in sorted(CLOCKS.keys() - derived)]
