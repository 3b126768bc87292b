"""A trial pond as an EPA SWMM model. Its areas come from the geometry, not from the portal's stages."""

from collections import defaultdict
from math import pi, radians, tan

import numpy as np

from standards.choices import OutletType, VolumeType
from standards.drainage import Pond
from standards.hydrology.timeline import Series
from standards.outlets import Outlet
from standards.storage import Volume

DEPTH_FT = 12  # no pond here fills, and SWMM would spill what ours holds behind vertical walls
DEPTHS = np.r_[0:5:0.125, 5 : DEPTH_FT + 1]


def swmm_input(pond: Pond, hours: Series, inflow_cfs: Series, step_s: int) -> str:
    sections: dict[str, list[str]] = defaultdict(list)
    sections["OPTIONS"] = [
        *("FLOW_UNITS CFS", "FLOW_ROUTING KINWAVE", f"ROUTING_STEP {step_s}", "VARIABLE_STEP 0"),
        *("START_DATE 01/01/2027", "END_DATE 01/03/2027", "END_TIME 00:00", "REPORT_STEP 01:00:00"),
    ]
    outlets = pond.outlets or []
    seepage = sum(outlet.rate_in_per_h or 0 for outlet in outlets)
    sections["STORAGE"] = [f"P 0 {DEPTH_FT} 0 TABULAR Shape" + (f" 0 0 0 {seepage} 0" if seepage else "")]
    links = [_link(outlet) for outlet in outlets if not outlet.soaks_away for _ in range(outlet.count)]
    sections["OUTFALLS"] = [f"To{number} -10 FREE" for number in range(len(links))]
    for number, (kind, link, _) in enumerate(links):
        sections[kind].append(f"By{number} P To{number} {link}")
    sections["XSECTIONS"] = [f"By{number} {section}" for number, (_, _, section) in enumerate(links)]
    sections["CURVES"] = [
        f"Shape {'' if index else 'STORAGE'} {depth} {area}"
        for index, (depth, area) in enumerate(_areas(pond))
    ]
    sections["INFLOWS"] = ["P FLOW Runoff"]
    sections["TIMESERIES"] = [
        f"Runoff {hour:.4f} {cfs:.5f}" for hour, cfs in zip(hours, inflow_cfs, strict=True)
    ]
    return "".join(f"[{name}]\n" + "\n".join(lines) + "\n" for name, lines in sections.items())


def _link(outlet: Outlet) -> tuple[str, str, str]:
    """Return an outlet's section of the model, its line there, and its cross section."""
    invert, length = outlet.invert_ft, outlet.length_ft
    if outlet.type is OutletType.WEIR:
        link = f"TRANSVERSE {invert} {outlet.coefficient or 3.27} NO {outlet.end_contractions or 0}"
        return "WEIRS", link, f"RECT_OPEN {DEPTH_FT} {length} 0 0"
    if outlet.type is OutletType.V_NOTCH:
        slope = tan(radians(outlet.angle_deg or 0) / 2)
        if length:
            return (
                "WEIRS",
                f"TRAPEZOIDAL {invert} 3.27 NO 0 2.5",
                f"TRAPEZOIDAL {DEPTH_FT} {length} {slope} {slope}",
            )
        return "WEIRS", f"V-NOTCH {invert} 2.5", f"TRIANGULAR {DEPTH_FT} {2 * DEPTH_FT * slope} 0 0"
    link = f"{'BOTTOM' if outlet.type is OutletType.RISER else 'SIDE'} {invert} 0.6"
    if outlet.diameter_in:
        return "ORIFICES", link, f"CIRCULAR {outlet.diameter_in / 12} 0 0 0"
    return "ORIFICES", link, f"RECT_CLOSED {(outlet.height_in or 0) / 12} {(outlet.width_in or 0) / 12} 0 0"


def _areas(pond: Pond) -> list[tuple[float, float]]:
    if pond.stages:
        return [(float(stage.elevation_ft or 0), float(stage.area_sf or 0)) for stage in pond.stages]
    bed, *buried = pond.volumes or []
    voids = float(bed.voids_pct) / 100
    # SWMM's curve cannot step, so it has a point on each side of a chamber's floor.
    depths = np.unique(np.append(DEPTHS, [float(volume.invert_ft or 0) - 1e-3 for volume in buried]))
    areas = voids * _area(bed, depths) + sum((1 - voids) * _area(volume, depths) for volume in buried)
    return list(zip(depths.tolist(), areas.tolist(), strict=True))


def _area(volume: Volume, depths: Series) -> Series:
    def size(name: str) -> float:
        return float(getattr(volume, name) or 0)

    up = depths - size("invert_ft")
    spread = 2 * size("side_slope") * up
    if volume.type is VolumeType.PRISMATOID:
        area = (size("width_ft") + spread) * (size("length_ft") + spread)
    elif volume.type is VolumeType.CYLINDER:
        area = pi / 4 * (size("diameter_ft") + spread) ** 2
    elif volume.type is VolumeType.PIPE:
        area = 2 * np.sqrt(np.maximum(up * (size("diameter_in") / 12 - up), 0)) * size("length_ft")
    else:
        height = size("height_in") / 12
        area = 1.5 * size("storage_cf") / height * np.sqrt(np.maximum(1 - up / height, 0)) * (up >= 0)
    return volume.count * area
