"""Whether each practice is built as its kind is. It never fails a plan."""

from collections.abc import Iterator
from dataclasses import replace

from ordinance.names import section
from standards.average_year.credits import LEAST_SURE_POOL_FT
from standards.choices import OutletType, PracticeKind, Stage
from standards.drainage import Junction, Pond
from standards.findings import Finding, Status
from standards.hydrology.gaps import CannotCompute
from standards.hydrology.ponds import PondTable
from standards.plan import Plan
from standards.practices import BUILT_TO_SOAK, MAY_BE_LINED
from standards.rules.base import rule
from standards.rules.unknowns import missing

MAY_STORE_NOTHING = (PracticeKind.SEPARATOR, PracticeKind.STRUCTURE)
EMPTY_BETWEEN_STORMS = (PracticeKind.DRY_POND, *BUILT_TO_SOAK, *MAY_BE_LINED)
FITS = Finding(Status.PASS, "Its shape fits its kind.")


@rule("Kind of practice", cites=section("6(a)"), cross_check=True)
def practice_kind(plan: Plan) -> Iterator[Finding]:
    nodes: list[Pond | Junction] = [*(plan.ponds or []), *plan.junctions]
    stated = [(node, node.kind) for node in nodes if node.kind and node.stage is not Stage.PRE]
    unnamed = [pond for pond in plan.ponds or [] if pond.stated_removal_pct and not pond.kind]
    for pond in unnamed:
        yield missing("its kind, since only a separator earns a stated removal", subject=pond.name)
    if not (stated or unnamed):
        yield Finding(Status.NOT_APPLICABLE, "No practice states its kind.")
    for node, kind in stated:
        finding = _pond(node) if isinstance(node, Pond) else _swale(node)
        yield replace(finding, subject=node.name, required=f"the shape of its kind ({kind.label.lower()})")


def _questioned(provided: str, advice: str) -> Finding:
    return Finding(Status.REVIEW, f"It has {provided}. {advice}, or choose another kind.", provided=provided)


def _swale(swale: Junction) -> Finding:
    if swale.reach and swale.reach.diameter_in is not None:
        return _questioned("a pipe and no open channel", "Give the channel's width, side slope and depth")
    return FITS if swale.reach and swale.reach.is_channel else missing("its channel's cross section")


def _pond(pond: Pond) -> Finding:
    if pond.kind is PracticeKind.STRUCTURE and pond.soaks:
        return _questioned("water soaking away from it", "Remove its exfiltration")
    if pond.kind in MAY_STORE_NOTHING:
        return FITS
    if pond.is_catch_basin:
        return _questioned("no storage", "Give its stages or its volumes")
    if pond.permanent_pool_cf and pond.kind in EMPTY_BETWEEN_STORMS:
        return _questioned("a permanent pool", "Remove the pool")
    if pond.soaks is None:
        return missing("all its outlets")
    if pond.kind in BUILT_TO_SOAK and not pond.soaks:
        return _questioned("nothing soaking away from it", "Add its exfiltration")
    if pond.kind in MAY_BE_LINED and all(
        way.type is not OutletType.EXFILTRATION for way in pond.outlets or []
    ):
        layer = "pavement" if pond.kind is PracticeKind.PERMEABLE_PAVEMENT else "soil"
        advice = "Add that as exfiltration, and say if an underdrain returns it"
        return _questioned(f"no {layer} for water to pass through", advice)
    return _by_its_pool(pond) if pond.kind in (PracticeKind.WET_POND, PracticeKind.DRY_POND) else FITS


def _by_its_pool(pond: Pond) -> Finding:
    is_wet = pond.kind is PracticeKind.WET_POND
    if pond.permanent_pool_cf if is_wet else pond.soaks:
        return FITS
    try:
        pool_ft = PondTable(pond).pool_ft
    except CannotCompute:
        return missing("its permanent pool, or stages and outlets that show one") if is_wet else FITS
    if is_wet and not pool_ft:
        return _questioned("no pool below its lowest outlet", "State the volume of its permanent pool")
    if not is_wet and pool_ft >= LEAST_SURE_POOL_FT:
        return _questioned("water below its lowest outlet that never drains", "Lower that outlet")
    return FITS
