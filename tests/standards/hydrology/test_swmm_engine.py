"""Imported ponds beside EPA SWMM's own engine."""

import sys

import pytest

from scripts import swmm_compare
from tests.standards.importers.test_swmm import RISER, text_of
from tests.support import DATA

FEET_AND_METERS = pytest.mark.parametrize("units", ["CFS", "LPS"])
DROWNED = "Out 95 FIXED 101.5 YES"


def pairs_of(folder, what, **sections):
    (folder / "model.inp").write_text(text_of(**sections))
    ((_, gap, pairs),) = swmm_compare.compare(folder / "model.inp", folder)
    assert not gap
    matching = [pair for pair in pairs if pair.what == what]
    assert matching
    return matching


@FEET_AND_METERS
@pytest.mark.parametrize(
    ("shape", "curve"),
    [
        ("TABULAR C", "0 100 3 900 9 2000"),
        ("TABULAR C", "0 100 1 900"),
        ("TABULAR C", "0 900 1 600"),
        ("TABULAR C", "0 0 2 600 4 0"),
        ("TABULAR C", "5 500 9 900"),
        ("FUNCTIONAL 300 0.4 0", ""),
        ("FUNCTIONAL 300 2 50", ""),
        ("CYLINDRICAL 30 20 0", ""),
        ("CONICAL 30 20 3", ""),
        ("PARABOLIC 30 20 5", ""),
        ("PYRAMIDAL 30 20 3", ""),
    ],
)
def test_each_shape_holds_what_swmms_does(tmp_path, units, shape, curve):
    sections = {"STORAGE": f"Pond 100 4 0 {shape}", "CURVES": curve and f"C Storage {curve}"}
    pairs = pairs_of(tmp_path, "volume", OPTIONS=f"FLOW_UNITS {units}", **sections)
    assert [pair.ours for pair in pairs] == pytest.approx([pair.swmms for pair in pairs], rel=0.02)


def test_a_unit_that_surcharges_is_as_deep_as_its_highest_crown(tmp_path):
    sections = {"STORAGE": "Pond 100 4 0 FUNCTIONAL 0 0 100 2", "ORIFICES": "Low Pond Out SIDE 4.5 0.6"}
    top = pairs_of(tmp_path, "volume", **sections)[-1]
    assert (top.ours, top.swmms) == pytest.approx((500, 500), rel=0.001)


@FEET_AND_METERS
@pytest.mark.parametrize("outfall", ["Out 95 FREE", DROWNED])
@pytest.mark.parametrize(
    ("kind", "link", "section", "within"),
    [
        ("ORIFICES", "SIDE 0 0.6", "CIRCULAR 0.5 0 0 0", 0.01),
        ("ORIFICES", "BOTTOM 0.5 0.6", "RECT_CLOSED 1 2 0 0", 0.03),
        ("WEIRS", "TRANSVERSE 0.5 3.3 NO 2", "RECT_OPEN 4 9 0 0", 0.01),
        ("WEIRS", "TRANSVERSE 0.5 3.3", "RECT_OPEN 1 9 0 0", 0.25),
        ("WEIRS", "TRANSVERSE 0.5 3.3 NO 0 0 NO", "RECT_OPEN 1 9 0 0", 0.01),
        ("WEIRS", "TRANSVERSE 0.5 3.3 NO 4", "RECT_OPEN 4 9 0 0", 0.01),
        ("WEIRS", "TRANSVERSE 0.5 3.3 NO 0 0 YES * * Cw", "RECT_OPEN 3 9 0 0", 0.01),
        ("WEIRS", "SIDEFLOW 0.5 3.3", "RECT_OPEN 4 9 0 0", 0.01),
        ("WEIRS", "V-NOTCH 0.5 2.5", "TRIANGULAR 1 2 0 0", 0.02),
        ("WEIRS", "V-NOTCH 0.5 2.5", "TRIANGULAR 4 2 0 0", 0.15),
        ("WEIRS", "TRAPEZOIDAL 0.5 3.3", "TRAPEZOIDAL 4 6 3 3", 0.01),
        ("WEIRS", "TRAPEZOIDAL 0.5 3.3 NO 0 2.5", "TRAPEZOIDAL 2 6 2 4", 0.01),
        ("OUTLETS", "0.5 FUNCTIONAL/DEPTH 10 0.5", "", 0.01),
        ("OUTLETS", "0.5 FUNCTIONAL/HEAD 10 1.5", "", 0.01),
        ("OUTLETS", "0.5 TABULAR/HEAD Cw", "", 0.01),
        ("CONDUITS", "60 0.013 0 4 0 0.75", "CIRCULAR 1.5 0 0 0 2", 0.01),
    ],
)
def test_each_outlet_passes_what_swmms_does(tmp_path, units, outfall, kind, link, section, within):
    sections = {"ORIFICES": "", kind: f"Low Pond Out {link}", "XSECTIONS": section and f"Low {section}"}
    sections |= {"OPTIONS": f"FLOW_UNITS {units}", "OUTFALLS": outfall, "CURVES": "Cw Weir 1 2.3 2 2.9"}
    pairs = pairs_of(tmp_path, "flow", **sections)
    assert [pair.ours for pair in pairs] == pytest.approx([pair.swmms for pair in pairs], rel=within)


def test_a_riser_and_its_barrel_pass_what_swmms_do(tmp_path):
    pairs = pairs_of(tmp_path, "flow", **RISER, LOSSES="Barrel 0.5 1 0")
    assert [pair.ours for pair in pairs] == pytest.approx([pair.swmms for pair in pairs], rel=0.1)


@pytest.mark.parametrize("code", [1, 2, 6])
def test_a_culvert_code_gives_its_entrance_loss(tmp_path, code):
    culvert = {"CONDUITS": "Low Pond Out 40 0.013 0 3", "XSECTIONS": f"Low CIRCULAR 1 0 0 0 1 {code}"}
    pairs = pairs_of(tmp_path, "flow", ORIFICES="", LOSSES="Low 0.1 1 0", **culvert)[1:]
    assert [pair.ours for pair in pairs] == pytest.approx([pair.swmms for pair in pairs], rel=0.15)


def test_the_script_passes_the_samples_and_fails_a_wrong_reader(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["swmm_compare", str(DATA / "swmm")])
    with pytest.raises(SystemExit, match="False"):
        swmm_compare.main()
    assert "models: 7, ponds: 6, named gaps: 2" in capsys.readouterr().out
    monkeypatch.setattr("standards.importers.swmm.ponds.flow_limit_cfs", lambda model, link: 0)
    with pytest.raises(SystemExit, match="True"):
        swmm_compare.main()
    assert "conduit-max-flow.inp, Pond: flow at 4.00 ft" in capsys.readouterr().out
