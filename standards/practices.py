"""A plan's practices. Each is one thing, although plan data may describe it in a node and in a device."""

from dataclasses import dataclass

from standards.choices import PracticeKind, Stage
from standards.drainage import Junction, Pond
from standards.plan import InfiltrationDevice, Plan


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


def practices_of(plan: Plan) -> list[PlannedPractice]:
    """Return what treats or holds the site's water after development. A bare structure is no practice."""
    ponds = {pond.name: pond for pond in plan.ponds or [] if pond.stage is Stage.POST and pond.is_practice}
    swales = {link.name: link for link in plan.junctions if link.stage is Stage.POST and link.kind}
    devices = {device.name: device for device in plan.infiltration_devices or []}
    return [
        PlannedPractice(name, ponds.get(name), swales.get(name), devices.get(name))
        for name in {**ponds, **swales, **devices}
    ]
