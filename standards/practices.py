"""A plan's practices. Each is one thing, although plan data may describe it in a node and in a device."""

from dataclasses import dataclass

from standards.choices import OutletType, PracticeKind, Stage
from standards.drainage import Junction, Pond
from standards.plan import InfiltrationDevice, Plan
from standards.soaking import modeled_figures

BUILT_TO_SOAK = (PracticeKind.INFILTRATION_BASIN, PracticeKind.INFILTRATION_TRENCH)
MAY_BE_LINED = (PracticeKind.BIORETENTION, PracticeKind.RAIN_GARDEN, PracticeKind.PERMEABLE_PAVEMENT)
WATERTIGHT = (PracticeKind.WET_POND, PracticeKind.SEPARATOR, PracticeKind.STRUCTURE)


@dataclass(frozen=True)
class PlannedPractice:
    """One practice, with each part of the plan data that bears its name."""

    name: str
    pond: Pond | None = None
    swale: Junction | None = None
    device: InfiltrationDevice | None = None

    @property
    def kind(self) -> PracticeKind | None:
        """Return the kind that the plan states, or None if it states none."""
        node = self.pond or self.swale
        return node.kind if node else None


def name_key(name: str) -> str:
    """Return what a device's name and its pond's are compared by."""
    return " ".join(name.casefold().split())


def practices_of(plan: Plan) -> list[PlannedPractice]:
    """Return what treats or holds the site's water after development. A bare structure is no practice.

    Each one's device is as `devices_of` gives it.
    """
    ponds = {pond.name: pond for pond in plan.ponds or [] if pond.stage is Stage.POST and pond.is_practice}
    swales = {link.name: link for link in plan.junctions if link.stage is Stage.POST and link.kind}
    nodes = {**ponds, **swales}
    spellings = {name_key(name): name for name in nodes}
    devices = {
        device.name if device.name in nodes else spellings.get(name_key(device.name), device.name): device
        for device in devices_of(plan) or []
    }
    return [
        PlannedPractice(name, ponds.get(name), swales.get(name), devices.get(name))
        for name in {**nodes, **devices}
    ]


def infiltrates(pond: Pond) -> bool | None:
    """Return whether a pond's kind and outlets make it an infiltration device, or None while that is unknown.

    A cell or a pavement is one until its outlets show that it is lined (a rate of 0) or wholly underdrained.
    """
    if pond.stage is Stage.PRE:
        return False
    if pond.kind in BUILT_TO_SOAK:
        return True
    if pond.kind in MAY_BE_LINED:
        has_a_floor_rate = any(outlet.type is OutletType.EXFILTRATION for outlet in pond.outlets or [])
        return not (has_a_floor_rate and pond.soaks is False)
    return bool(pond.soaks) if pond.kind in WATERTIGHT else pond.soaks


def devices_of(plan: Plan) -> list[InfiltrationDevice] | None:
    """Return the plan's infiltration devices, or None if the plan does not settle whether it has any.

    A pond of a stated kind that infiltrates is one, with or without a row of its own, and its stages and
    outlets give whatever area, depth and rate that row leaves out.
    """
    ponds = [pond for pond in plan.ponds or [] if pond.stage is not Stage.PRE]
    with_a_kind = {pond.name: pond for pond in ponds if pond.kind}
    by_key = {name_key(name): pond for name, pond in with_a_kind.items()}
    devices, described = [], set[str]()
    for device in plan.infiltration_devices or []:
        if pond := with_a_kind.get(device.name) or by_key.get(name_key(device.name)):
            described.add(pond.name)
        devices.append(_with_figures_of(pond, device) if pond else device)
    devices += [
        _with_figures_of(pond, InfiltrationDevice(name=name))
        for name, pond in with_a_kind.items()
        if name not in described and infiltrates(pond)
    ]
    return devices if devices or plan.infiltration_devices is not None or _rules_them_out(plan) else None


def _with_figures_of(pond: Pond, device: InfiltrationDevice) -> InfiltrationDevice:
    figures = modeled_figures(pond).items()
    return device.model_copy(
        update={field: value for field, value in figures if getattr(device, field) is None}
    )


def _rules_them_out(plan: Plan) -> bool:
    """Say whether the plan gives its practices kinds, and none of them can infiltrate."""
    ponds = [pond for pond in plan.ponds or [] if pond.stage is not Stage.PRE]
    states_kinds = any(pond.kind for pond in ponds) or any(link.kind for link in plan.junctions)
    are_settled = all((pond.kind or pond.is_catch_basin) and infiltrates(pond) is False for pond in ponds)
    return plan.ponds is not None and states_kinds and are_settled
