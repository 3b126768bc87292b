"""The row of tabs at the top of a case, and the second row of a tab that has several parts."""

from collections import Counter, defaultdict
from typing import NamedTuple

from casework.cases.kinds import Tab
from casework.cases.page.context import CasePageContext
from casework.cases.page.tabs import action_for, tab_url


class TabLink(NamedTuple):
    title: str
    url: str
    to_do: int  # the number of things there that need this person
    is_current: bool


def _link_to_group(title: str, parts: list[TabLink]) -> TabLink:
    """Return one link for several parts, which leads to the first that needs this person."""
    if len(parts) == 1:
        return parts[0]
    first = next((part for part in parts if part.to_do), parts[0])
    return TabLink(
        title, first.url, sum(part.to_do for part in parts), any(part.is_current for part in parts)
    )


def navigation(page: CasePageContext, reached: list[Tab], current: Tab) -> dict[str, list[TabLink]]:
    """Return the links of the case's `tabs`, and those of the `parts` of the tab that is shown."""
    counts = Counter(action_for(page.case, item.act, "", page.roles).tab for item in page.own)
    groups: dict[str, list[TabLink]] = defaultdict(list)
    for tab in reached:
        to_do = counts[tab.slug] if tab.slug else 0
        groups[tab.group or tab.title].append(
            TabLink(tab.title, tab_url(page.case, tab.slug), to_do, tab == current)
        )
    parts = groups[current.group or current.title]
    return {
        "tabs": [_link_to_group(title, links) for title, links in groups.items()],
        "parts": parts if len(parts) > 1 else [],
    }
