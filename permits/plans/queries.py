"""What acts and their forms both ask of a case."""

from permits.plans.models import PlanVersion
from permits.plans.submittal import PlanFile, Submittal
from standards.drainage import Pond
from standards.resizing import Size


def files_up_to(version: PlanVersion) -> list[PlanFile]:
    """Return every file that this version or an earlier one has had."""
    rows = version.application.plan_documents.filter(version__number__lte=version.number)
    return Submittal(rows.in_order_of_arrival()).files


def size_label(pond: Pond, place: int, size: Size) -> str:
    if pond.stages:
        return size.measure.capitalize()
    volume = pond.storage[place]
    of_each = " of each" if size.unit and volume.count != 1 else ""
    return f"{volume.name or f'Volume {place + 1}'}: {size.measure}{of_each}"
