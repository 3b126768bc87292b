"""The answers that a page starts with, and those that one tick gives.

A page starts only with what another answer implies, or with rows that are still to be filled in. Whatever
could meet a standard waits for a tick.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from permits.applications.models import Application
from permits.plans.models import village_settings
from permits.screening.answers import plan_answers
from standards.choices import (
    CoverType,
    Distribution,
    OutletType,
    ParticleDistribution,
    PracticeKind,
    QualityModel,
    RainfallRecord,
    SoilGroup,
    Stage,
)
from standards.connections import RECEIVERS
from standards.findings import figure, listed
from standards.off_site_land import likely_off_site
from standards.practices import BUILT_TO_SOAK, MAY_BE_LINED
from standards.questions.rows import Data, Row
from standards.validation import validate_plan

WHOLE_SITE = "Whole site"
USUAL_OUTLETS = dict.fromkeys((*BUILT_TO_SOAK, *MAY_BE_LINED), (OutletType.EXFILTRATION, OutletType.WEIR)) | (
    dict.fromkeys(
        (PracticeKind.WET_POND, PracticeKind.DRY_POND, PracticeKind.UNDERGROUND),
        (OutletType.ORIFICE, OutletType.WEIR),
    )
)
USUAL_COVERS = (CoverType.IMPERVIOUS, CoverType.LAWN)
# By table, the answers that a proposed row can start with.
PROPOSED: dict[str, set[tuple[str, str]]] = {
    "outlets": {("type", outlet) for usual in USUAL_OUTLETS.values() for outlet in usual},
    "covers": {*(("cover", cover) for cover in USUAL_COVERS), *(("soil", soil) for soil in SoilGroup)},
    "water_quality.areas": {("name", WHOLE_SITE)},
}


class Shortcut(NamedTuple):
    """A tick that gives several usual answers at once."""

    label: str
    fills: dict[str, str]  # by the name of each box


def shortcut_for(section: str, application: Application, boxes: set[str]) -> Shortcut | None:
    """Return the shortcut of a page or a section that has these boxes, if it has one."""
    if section == "method":
        return _village_storms(application)
    if section == "measures":
        measures = ("emergency_overland_flow", "rate_control_in_easements", "water_quality_facility")
        return Shortcut(
            "The design has emergency overland routes, easements, a water quality facility and sediment "
            "controls, as below",
            {f"measures_{measure}": "True" for measure in (*measures, "sediment_controls")},
        )
    if section == "water_quality":
        return Shortcut(
            "I used P8, with the Minneapolis 1959 rainfall and the NURP50 particles",
            {
                "water_quality_model": QualityModel.P8,
                "water_quality_rainfall_record": RainfallRecord.MINNEAPOLIS_1959,
                "water_quality_particle_distribution": ParticleDistribution.NURP50,
            },
        )
    return _clear_ground(application, boxes) if section == "ground" else None


def _village_storms(application: Application) -> Shortcut:
    edition = application.case.edition
    village = village_settings(edition)
    storms = sorted(edition.design_storms, key=lambda storm: float(storm.years))
    depths = [figure(village.depth_in(storm)) for storm in storms]
    return Shortcut(
        f"I used the Village's storms: Type II, {edition.in_words('storm_hours')}, "
        f"{edition.in_words('moisture_condition')}, with {listed(depths)} inches of rain",
        {
            "method_distribution": Distribution.TYPE_II,
            "method_duration_h": str(edition.storm_hours),
            "method_amc": str(edition.moisture_condition),
            **{f"storms-{number}-method_rainfall_in": depth for number, depth in enumerate(depths)},
        },
    )


def _clear_ground(application: Application, boxes: set[str]) -> Shortcut:
    edition = application.case.edition
    karst_ft = figure(max(edition.karst_upgradient_ft, edition.karst_downgradient_ft), "ft")
    facts = {
        "contaminated_soil": ("False", "no contaminated soil"),
        "karst-none": ("on", f"no karst feature within {karst_ft}"),
        "wells-none": (
            "on",
            f"no community well within {figure(edition.community_well_ft, 'ft')} or private well within "
            f"{figure(edition.private_well_ft, 'ft')}",
        ),
    }
    asked = {box: fact for box, fact in facts.items() if box in boxes}
    words = listed(words for _, words in asked.values())
    return Shortcut(f"There is {words}", {box: answer for box, (answer, _) in asked.items()})


def for_the_site(application: Application) -> Row:
    """Return what the application and its screening say about the site."""
    case = application.case
    known = {"site.name": case.title, "site.acres": case.site.acres and f"{case.site.acres.normalize():f}"}
    return Row(plan_answers(application.screening) | {path: value for path, value in known.items() if value})


def for_water_quality() -> Row:
    return Row(tables={"water_quality.areas": [Row({"name": WHOLE_SITE})]})


def for_a_practice(data: Data, kind: PracticeKind | None, stored: Data) -> Row:
    """Return the start of a practice's node: after development, with the outlets that its kind mostly has."""
    outlets = [Row({"type": outlet}) for outlet in USUAL_OUTLETS.get(kind, ())] if kind else []
    for outlet in outlets:
        if outlet.answers["type"] is OutletType.EXFILTRATION:
            outlet.answers["rate_in_per_h"] = stored.get("rate_in_per_h")
    return Row({"stage": Stage.POST, "drains_to": _only_receiver(data, Stage.POST)}, {"outlets": outlets})


def outlets_afresh(sent: Mapping[str, Any]) -> dict[str, str]:
    """Return the boxes that give a page the usual outlets of a changed kind, if none was filled in yet."""
    boxes = [name for name in sent if name.startswith("outlets-")]
    if not boxes or any(sent[box] for box in boxes if not box.endswith(("-rows", "-type"))):
        return {}
    usual = USUAL_OUTLETS.get(sent.get("kind", ""), ())
    types = {f"outlets-{number}-type": outlet.value for number, outlet in enumerate(usual)}
    return dict.fromkeys(boxes, "") | types | {"outlets-rows": ",".join(map(str, range(len(usual))))}


def for_a_subcatchment(data: Data) -> Row:
    """Return the start of a subcatchment. The land as it is comes first, and its soil stays as it is."""
    entered = data.get("subcatchments") or []
    if not entered:
        return Row({"stage": Stage.PRE, "drains_to": _only_receiver(data, Stage.PRE)})
    if stages_lacking(data) != [Stage.POST]:
        return Row()
    soils = {cover.get("soil") for land in entered for cover in land.get("covers") or []}
    soil = soils.pop() if len(soils) == 1 else None
    return Row(
        {"stage": Stage.POST, "drains_to": _only_receiver(data, Stage.POST)},
        {"covers": [Row({"cover": cover, "soil": soil}) for cover in USUAL_COVERS]},
    )


def drop_rows_left_as_proposed(page: Row, stored: Row) -> None:
    """Take out the proposed rows that were not filled in. Only a table with no stored rows proposes any."""
    for path, proposed in PROPOSED.items():
        if path in page.tables and not stored.tables.get(path):
            page.tables[path] = [row for row in page.tables[path] if _says_more(row, proposed)]


def _says_more(row: Row, proposed: Collection[tuple[str, str]]) -> bool:
    answers = (answer for answer in row.answers.items() if answer[1] is not None)
    return any(row.tables.values()) or any(answer not in proposed for answer in answers)


def off_site(data: Data, only: Data | None = None) -> list[str]:
    """Name the subcatchments that are likely off site, or `only` that one. A "No" ends the matter."""
    unanswered = {
        (land["name"], land.get("stage"))
        for land in ([only] if only else data.get("subcatchments") or [])
        if "off_site" not in land
    }
    likely = likely_off_site(validate_plan(data)) if unanswered else []
    return list(dict.fromkeys(land.name for land in likely if (land.name, land.stage) in unanswered))


def stages_lacking(data: Data) -> list[Stage]:
    """Return the stages that have no subcatchment yet."""
    entered = {land.get("stage") for land in data.get("subcatchments") or []}
    return [stage for stage in Stage if stage not in entered]


def _only_receiver(data: Data, stage: Stage) -> str | None:
    nodes = (node for table in RECEIVERS for node in data.get(table) or [])
    names = [node["name"] for node in nodes if node.get("stage") in (stage, None)]
    return names[0] if len(names) == 1 else None
