"""The one list of practices, over the ponds, junctions and devices in which plan data keeps them."""

from typing import NamedTuple

from pydantic import ValidationError

from standards.choices import PracticeKind, Stage
from standards.drainage import Junction, Pond
from standards.practices import name_key
from standards.questions.drainage import JUNCTIONS, PONDS
from standards.questions.practices import DEVICES
from standards.questions.rows import Data, PlanDataBuilder, Row, value_at
from standards.questions.sections import MODELED
from standards.soaking import modeled_figures


class Parts(NamedTuple):
    """The rows of plan data that describe one practice. They are the plan's own, and no copies."""

    node: Data | None = None
    device: Data | None = None
    is_a_reach: bool = False

    @property
    def answers(self) -> Data:
        return (self.device or {}) | (self.node or {})

    def becomes_a_reach(self, kind: str | None) -> bool:
        return kind == PracticeKind.SWALE if kind else self.is_a_reach


def parts_in(data: Data) -> list[Parts]:
    """Return each pond and swale with the device of its name, and then each device that stands alone."""
    parts = [Parts(pond) for pond in data.get(PONDS.path) or []]
    parts += [Parts(link, is_a_reach=True) for link in data.get(JUNCTIONS.path) or [] if link.get("kind")]
    places = [
        at
        for stage in (Stage.POST, None)
        for at, one in enumerate(parts)
        if one.answers.get("stage") == stage
    ]
    alone = list(data.get(DEVICES.path) or [])
    for spelling in (str, name_key):
        free = {spelling(parts[at].answers["name"]): at for at in reversed(places) if not parts[at].device}
        devices, alone = alone, []
        for device in devices:
            if (at := free.pop(spelling(device["name"]), None)) is None:
                alone.append(device)
            else:
                parts[at] = parts[at]._replace(device=device)
    return parts + [Parts(device=device) for device in alone]


def figures_of(node: Data | None) -> Data:
    """Return the area, depth and rate that a pond's stages and outlets give, as far as they are readable."""
    try:
        return modeled_figures(Pond.model_validate(node))
    except ValidationError:
        return {}


def write_practice(data: Data, was: Parts, row: Row, builder: PlanDataBuilder) -> None:
    """Write a practice's page into the rows of plan data that its kind calls for, and out of any others."""
    is_a_reach = was.becomes_a_reach(row.answers.get("kind"))
    table, model = (JUNCTIONS, Junction) if is_a_reach else (PONDS, Pond)
    old_table = JUNCTIONS if was.is_a_reach else PONDS
    stays = was.node if table is old_table else None
    node = {field: value for field, value in (was.node or {}).items() if field in model.model_fields}
    device = dict(was.device or {})
    builder.fill(device, row, DEVICES.questions, DEVICES.tables, _place(data, DEVICES.path, was.device))
    # This is filled last, so that a problem with the name is the node's.
    builder.fill(node, row, table.questions, table.tables, _place(data, table.path, stays))
    if was.device and was.answers["name"] == row.answers["name"]:
        device["name"] = was.device["name"]
    has_a_node = bool(was.node) or not was.device or len(node) > 1
    has_a_device = len(device) > 1 or not has_a_node or len(was.device or ()) == 1
    if node.get("kind") and not is_a_reach and not _are_alike(node, was.node):
        _drop_what_is_modeled(device, node, was)
    if stays is None:
        _swap(data, old_table.path, was.node, None)
    _swap(data, table.path, stays, node if has_a_node else None)
    _swap(data, DEVICES.path, was.device, device if has_a_device else None)
    if node.get("kind") and data.get(PONDS.path) is None:
        data[PONDS.path] = []  # the practices are one list, and there is no pond on it


def remove_practice(data: Data, parts: Parts) -> None:
    """Take a practice out of every table. With the last one gone, whether there are any is unknown again."""
    _swap(data, JUNCTIONS.path if parts.is_a_reach else PONDS.path, parts.node, None)
    _swap(data, DEVICES.path, parts.device, None)
    if not parts_in(data):
        data[PONDS.path] = data[DEVICES.path] = None


def _are_alike(node: Data, other: Data | None) -> bool:
    try:
        return Pond.model_validate(node) == Pond.model_validate(other)
    except ValidationError:
        return False


def _drop_what_is_modeled(device: Data, node: Data, was: Parts) -> None:
    """Leave out each figure that only repeats the stages and outlets, so that it follows them from now on."""
    before, after = figures_of(was.node), figures_of(node)
    for field in set(MODELED) & after.keys() & device.keys():
        stated = float(device[field])
        was_a_repeat = field in before and stated == float(before[field]) == value_at(was.device, (field,))
        if was_a_repeat or stated == float(after[field]):
            del device[field]


def _place(data: Data, table: str, row: Data | None) -> tuple[str, str]:
    """Return the path of a row, or of the place at which a new one is added."""
    rows = data.get(table) or []
    return table, str(next((at for at, other in enumerate(rows) if other is row), len(rows)))


def _swap(data: Data, table: str, old: Data | None, new: Data | None) -> None:
    if old is not None or new is not None:
        at, rows = int(_place(data, table, old)[1]), data.get(table) or []
        data[table] = [*rows[:at], *([] if new is None else [new]), *rows[at + 1 :]]
