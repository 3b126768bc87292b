"""Storm sewers by the Rational Method, and SWMM's input files."""

from io import BytesIO

import numpy
import pytest

from standards.check import check_plan
from standards.choices import Stage
from standards.hydrology.rational import recompute_sewers
from standards.hydrology.weirs import v_notch
from standards.importers.pasted_pipes import pipes_in
from standards.importers.swmm.model import read_model
from standards.importers.swmm.placing import place
from standards.plan import FORMAT
from standards.problems import PlanRefused
from standards.validation import validate_plan

FT, ACRES, CFS = 3.28084, 2.47105, 35.3147


def hec_22(**changes):
    """Return the first three runs of example 7-3 in FHWA's HEC-22, third edition, which is metric."""
    runs = [(40, 0.26, 3, 110, 0.03, 0.46), (41, 0.14, 2, 100, 0.03, 0.46), (42, 0.13, 2, 4.3, 0.001, 0.61)]
    pipes = [
        {
            "upper_end": f"{at}",
            "lower_end": f"{at + 1}",
            "acres": hectares * ACRES,
            "runoff_coefficient": 0.73,
            "inlet_time_min": minutes,
        }
        | {"length_ft": meters * FT, "slope": slope, "diameter_in": size * FT * 12, "n": 0.013}
        for at, hectares, minutes, meters, slope, size in runs
    ]
    pipes[1] |= changes
    intensities = [
        {"duration_min": minutes, "in_per_h": mm / 25.4}
        for minutes, mm in ((5, 180), (10, 150), (15, 130), (20, 115))
    ]
    return validate_plan(
        {"format": FORMAT, "storm_sewers": {"intensities": intensities, "pipes": pipes[::-1]}}
    )


def test_the_example_in_hec_22():
    runs, gaps = recompute_sewers(hec_22().storm_sewers)
    assert not gaps
    assert [run.acres / ACRES for run in runs] == pytest.approx([0.26, 0.40, 0.53])
    assert [run.flow_cfs / CFS for run in runs] == pytest.approx([0.10, 0.15, 0.19], abs=0.007)
    assert [run.capacity_cfs / CFS for run in runs] == pytest.approx([0.52, 0.52, 0.20], abs=0.007)
    assert [run.full_fps / FT for run in runs] == pytest.approx([3.14, 3.14, 0.69], rel=0.01)
    assert [run.fps / FT for run in runs] == pytest.approx(
        [2.32, 2.64, 0.79], rel=0.04
    )  # it reads these off a chart
    assert [run.time_min for run in runs] == pytest.approx([3, 3 + 0.8, 3 + 0.8 + 0.6], abs=0.06)


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"flow_cfs": 4.7}, "pass", "It carries its flow"),
        ({"flow_cfs": 4.5}, "review", "over 10% low"),
        ({"slope": 0.001}, "review", "more than it carries"),
        ({"slope": 0.5}, "review", "If 0.5% was meant, enter 0.005."),
        ({"slope": 0}, "review", "more than it carries"),
        ({"diameter_in": 15}, "review", "smaller than the pipe above it, 40 to 41"),
        ({"inlet_time_min": 30}, "missing", "duration of 30 minutes"),
        ({"n": None}, "missing", "State its roughness"),
    ],
)
def test_what_asks_for_review(change, status, message):
    (finding,) = (finding for finding in check_plan(hec_22(**change)) if finding.subject == "41 to 42")
    assert finding.status == status
    assert message in finding.message


def test_a_loop_or_a_split_is_named():
    assert "loop" in str(recompute_sewers(hec_22(lower_end="40").storm_sewers)[1][0][1])
    assert "does not divide" in str(recompute_sewers(hec_22(upper_end="40").storm_sewers)[1][0][1])


def test_a_pasted_table_reads_with_or_without_its_headings():
    ((_, plain),) = pipes_in("A\tB\t1.5\t0.7\t10\t1,200\t0.005\t12\t0.013\t\n")
    ((_, headed),) = pipes_in(
        "To,From,Slope (%),C,Area (ac),Tc,Length,Size (in),n,Q\nB,A,0.5,0.7,1.5,10,1200,12,0.013,"
    )
    assert plain == headed
    ((_, wider),) = pipes_in("Pipe,From,To,Dia (in),Material\nP1,A,B,12,RCP", skipped := [])
    assert (wider["diameter_in"], skipped) == (12, ['The column "Pipe"', 'The column "Material"'])
    ((_, titled),) = pipes_in("Sewer table\nFrom;To;Dia\uff08in\uff09\nA;B;12", skipped := [])
    assert (titled, skipped) == (wider, ["Line 1, which is above the headings"])
    with pytest.raises(PlanRefused, match='Two columns give "Diameter"'):
        pipes_in("From,To,Size,Dia\nA,B,12,15")
    with pytest.raises(PlanRefused, match=r'Line 1, Diameter: .* names "mm"'):
        pipes_in("From\tTo\tDiameter (mm)\nA\tB\t300")


MODEL = """[OPTIONS]
FLOW_UNITS {units}
INFILTRATION CURVE_NUMBER
[SUBCATCHMENTS]
;;Name Gage Outlet Area %Imperv
Lot  Rain inlet 4 25 500 0.5
[INFILTRATION]
Lot 61 0.5 7
[JUNCTIONS]
Inlet 104
[STORAGE]
Pond 100 4 0 TABULAR Shape 0 0 3.5 0.5 0.2
[OUTFALLS]
Ditch 98 FREE
[CONDUITS]
C1 Inlet Pond 200 0.013 0 2
[ORIFICES]
Low Pond Ditch SIDE 1 0.6
[WEIRS]
High Pond Ditch TRANSVERSE 3 3.2 NO 2
[XSECTIONS]
C1 CIRCULAR 1.5 0 0 0
Low CIRCULAR 0.5
High RECT_OPEN 1 6
[CURVES]
Shape Storage 0 1000
Shape 4 3000
[SNOWPACKS]
Snow PLOWABLE 1 1
"""


def imported(text, before=None):
    return place(read_model(BytesIO(text.encode())), Stage.POST, before)


def test_a_trapezoidal_weir_passes_what_swmms_equation_gives():
    model = MODEL.format(units="CFS").replace("TRANSVERSE 3 3.2 NO 2", "TRAPEZOIDAL 3 3.2 NO 0 2.4")
    weir = imported(model.replace("RECT_OPEN 1 6", "TRAPEZOIDAL 1 6 2 4"))[0].ponds[0].outlets[-1]
    assert v_notch(weir, numpy.array([0.5])) == pytest.approx(3.2 * 6 * 0.5**1.5 + 2.4 * 3 * 0.5**2.5, 1e-3)


def test_a_swmm_model_becomes_plan_data_and_says_what_it_left():
    plan, skipped, assumed = imported(MODEL.format(units="CFS"))
    data = plan.as_data()
    assert data["subcatchments"] == [
        {
            "name": "Lot",
            "stage": "post",
            "drains_to": "Inlet",
            "covers": [{"cover": "impervious", "acres": 1, "cn": 98}, {"acres": 3, "cn": 61}],
        }
    ]
    assert data["ponds"][0]["stages"] == [
        {"elevation_ft": 100, "area_sf": 1000},
        {"elevation_ft": 104, "area_sf": 3000},
    ]
    soaking, low, high = plan.ponds[0].outlets
    assert (soaking.rate_in_per_h, low.invert_ft, low.diameter_in, high.invert_ft, high.length_ft) == (
        0.5,
        101,
        6,
        103,
        6,
    )
    assert data["storm_sewers"]["pipes"] == [
        {
            "upper_end": "Inlet",
            "lower_end": "Pond",
            "acres": 4,
            "length_ft": 200,
            "slope": 0.01,
            "diameter_in": 18,
            "n": 0.013,
        }
    ]
    assert skipped == ["The section [SNOWPACKS], which the portal does not use"]
    assert "time of concentration" in assumed[0]
    assert imported(MODEL.format(units="CFS"), data).plan == plan


def test_a_metric_model_is_converted():
    plan = imported(MODEL.format(units="CMS")).plan
    assert float(plan.subcatchments[0].covers[0].acres) == pytest.approx(ACRES, abs=0.001)
    assert [
        float(size) for size in (plan.ponds[0].stages[0].area_sf, plan.ponds[0].outlets[1].diameter_in)
    ] == pytest.approx([10_764, 19.69], rel=0.001)


def test_a_pond_with_a_pump_is_not_computed():
    plan, skipped, _ = imported(MODEL.format(units="CFS") + "[PUMPS]\nLift Pond Ditch *\n")
    assert "Pond: the pump Lift" in skipped
    assert "the pump Lift" in plan.ponds[0].unread


@pytest.mark.parametrize(
    ("was", "now", "message"),
    [("Lot  Rain inlet 4", "Lot Rain inlet four", "Line 6"), ("C1 Inlet", "C1 Nowhere", "no node")],
)
def test_a_wrong_model_names_its_line(was, now, message):
    with pytest.raises(PlanRefused, match=message):
        imported(MODEL.format(units="CFS").replace(was, now))
