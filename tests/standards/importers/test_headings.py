"""Headings and their units, in a pasted table of pipes and in the workbook."""

from decimal import Decimal

import pytest

from standards.importers.pasted_pipes import pipes_in
from standards.problems import PlanRefused
from tests.standards.importers.test_workbooks import SAMPLE, edited, read


def pasted(*lines):
    """The pipes and what was skipped, from lines that have | for a tab."""
    rows = pipes_in("\r\n".join(lines).replace("|", "\t"), skipped := [])
    given = [{path: value for path, value in pipe.items() if value is not None} for _, pipe in rows]
    return given, skipped


def pipe(upper_end="A", lower_end="B", **figures):
    ends = {"upper_end": upper_end, "lower_end": lower_end}
    return ends | {path: Decimal(str(figure)) for path, figure in figures.items()}


@pytest.mark.parametrize(
    ("heading", "cell", "figure"),
    [
        *(
            (heading, "10", {"inlet_time_min": 10})
            for heading in ("Tc (min)", "Tc, min.", "Inlet Time [mins]")
        ),
        ("Time of Concentration (hr)", "0.25", {"inlet_time_min": 15}),
        *((heading, "120", {"length_ft": 120}) for heading in ("Length (LF)", "Pipe Length L.F.", "L (')")),
        ('"Pipe\nLength\n(ft)"', "120 LF", {"length_ft": 120}),
        *(
            (heading, "0.5", {"slope": 0.005})
            for heading in ("Slope %", "% Slope", "Grade, percent", "S (％)")
        ),
        *((heading, "0.50%", {"slope": 0.005}) for heading in ("Slope %", "Slope", "Slope (ft/ft)")),
        *((heading, "0.005", {"slope": 0.005}) for heading in ("Slope", "Slope ft/ft", "Slope ('/')")),
        ("Slope (ft/100 ft)", "0.5", {"slope": 0.005}),
        ("Slope (ft/ft)", "0.12", {"slope": 0.12}),
        ("Dia (')", "1.5", {"diameter_in": 18}),
        ("Pipe Size (”)", '12" RCP', {"diameter_in": 12}),
        ("Drainage Area (SF)", "21,780", {"acres": 0.5}),
        ("Area ft²", "21,780 sf", {"acres": 0.5}),
        ("Acres", "2", {"acres": 2}),
        ('Runoff Coeff. "C"', ".7", {"runoff_coefficient": 0.7}),
        ("Manning’s “n”", "0.013", {"n": 0.013}),
        *((heading, "3", {"flow_cfs": 3}) for heading in ("Q10 (cfs)", "Q (10-yr)", "Total Flow (ft³/s)")),
    ],
)
def test_a_headings_unit_is_honored(heading, cell, figure):
    assert pasted(f"From MH|To MH|{heading}", f"A|B|{cell}") == ([pipe(**figure)], [])


@pytest.mark.parametrize(
    ("heading", "cell", "says"),
    [
        ("Length m", "30", 'Line 1, Length: The heading "Length m" names "m".* Use "ft" or "in"'),
        ("Length (chains)", "3", 'Line 1, Length: .* names "chains"'),
        ("Slope ‰", "5", 'Line 1, Slope: The heading "Slope ‰"'),
        ("C %", "70", 'Line 1, Runoff coefficient: .* names "%"'),
        ("Q (L/s)", "70", 'Line 1, Claimed flow: .* names "L/s"'),
        ("Slope", "0.5", "Line 2, Slope: 0.5 could be a percent or ft/ft"),
        ("Length (ft)", "30 m", 'Line 2, Length: "30 m" cannot be read'),
        ("Size" + "|x" * 98, "12", "Line 1 has more than 100 columns"),
        ("Size", '"\nB|C|12', "Line 2 has a quotation mark that is never closed"),
    ],
)
def test_what_cannot_be_honored_is_refused_by_name(heading, cell, says):
    with pytest.raises(PlanRefused, match=says):
        pasted(f"From|To|{heading}", f"A|B|{cell}")


@pytest.mark.parametrize("unit", ["(mm)", "cubits"])
def test_a_unit_on_a_row_of_its_own_is_never_dropped(unit):
    with pytest.raises(PlanRefused, match=unit.strip("()")):
        pasted("From|To|Dia", f"||{unit}", "A|B|300")


def test_a_computation_sheet_with_grouped_headings_and_a_row_of_units():
    pipes, skipped = pasted(
        "Storm sewer computations",
        "Structure||Length|Drainage Area||Runoff|Tc||Flow||Pipe||Invert Elev|",
        "From|To||Total|Incr|Coeff|System|Inlet|Design|Full|Size|Slope|Upstream|Downstream",
        "||(ft)|(ac)|(ac)|(C)|(min)|(min)|(cfs)|(cfs)|(in)|(%)|(ft)|(ft)",
        "|".join(f"({number})" for number in range(1, 15)),
        "North line",
        "A|B|120|4|1.5|0.7|14|10|3.1|5.2|15|0.5|880|879.4",
        "B|C|80|4|0|-|15|n/a|3.1|5.2|15|1|879.4|878.6",
        "Total||200||1.5",
    )
    both = {"flow_cfs": 3.1, "diameter_in": 15}
    assert pipes == [
        pipe(length_ft=120, acres=1.5, runoff_coefficient=0.7, inlet_time_min=10, slope=0.005, **both),
        pipe("B", "C", length_ft=80, acres=0, slope=0.01, **both),
    ]
    assert skipped == [
        "Line 5, which numbers the columns",
        'The column "Drainage Area Total (ac)"',
        'The column "Tc System (min)"',
        'The column "Full (cfs)"',
        'The column "Invert Elev Upstream (ft)"',
        'The column "Downstream (ft)"',
        "Line 1, which is above the headings",
        "Line 6, which is a note",
        "Line 9, which is a total",
    ]


@pytest.mark.parametrize(
    ("lines", "meant"),
    [
        (["From|To|Slope (%)|Slope (ft/ft)", "A|B|0.5|0.0051"], pipe(slope=0.0051)),
        (["From|To|Dia (mm)|Dia (ft)", "A|B|300|1"], pipe(diameter_in=12)),
        (["From|To|Tc|Inlet time|C x A", "A|B|14|10|1"], pipe(inlet_time_min=10)),
        (["||Total|Gutter|Pipe", "From|To|Area|Slope|Length", "A|B|9|0.02|50"], pipe(length_ft=50)),
        (["Line|To Line|Len|Total area", "A|B|50|9"], pipe(length_ft=50)),
        (["||Area (sf)|", "From|To|Total|Incr", "A|B|90000|21780"], pipe(acres=0.5)),
        (["|||Sizes (mm)|", "From|To|n|Wall|Dia", "A|B|0.01|20|300"], pipe(n=0.01)),
        (["Line|U/S MH|D/S MH|Len", "7|A|B|50"], pipe(length_ft=50)),
        (["From|To|Slope %|Len", "||%|-", "A|B|0.5|50"], pipe(slope=0.005, length_ft=50)),
        (["From,To,Len,Note", "MH\xa01,B,50,new; deep"], pipe("MH 1", length_ft=50)),
        (["Project:|Store|By:|JD", "From|To|Len", "A|B|50", "From|To|Len"], pipe(length_ft=50)),
    ],
)
def test_of_columns_that_are_alike_only_the_one_that_is_meant_is_read(lines, meant):
    pipes, skipped = pasted(*lines)
    assert (pipes, bool(skipped)) == ([meant], True)


def workbook_with(*rows, number_format="General"):
    def change(book):
        book["Sewer pipes"].delete_rows(1)
        for row in rows:
            book["Sewer pipes"].append(row)
        book["Sewer pipes"]["C2"].number_format = number_format

    return read(edited(change))


@pytest.mark.parametrize(
    ("heading", "cell", "number_format", "figure"),
    [
        ("Slope %", 0.5, "General", {"slope": 0.005}),
        ("Slope (%)", 0.005, "0.0%", {"slope": 0.005}),
        ("Diameter (')", 1.5, "General", {"diameter_in": 18}),
        ("Area (sq ft)", 21_780, "General", {"acres": 0.5}),
        ("Inlet time (min)", 10, "General", {"inlet_time_min": 10}),
    ],
)
def test_the_workbook_honors_a_headings_unit(heading, cell, number_format, figure):
    plan, skipped = workbook_with(["From", "To", heading], ["A", "B", cell], number_format=number_format)
    assert (plan.storm_sewers.pipes[0].model_dump(exclude_none=True), skipped) == (pipe(**figure), [])


def test_the_workbook_refuses_another_unit_by_name_unless_it_only_repeats_a_column():
    with pytest.raises(PlanRefused, match=r'Sewer pipes, cell C1: The heading "Length .m." names "m"'):
        workbook_with(["From", "To", "Length (m)"], ["A", "B", 30])
    plan, skipped = workbook_with(["From", "To", "Length (m)", "Length (ft)"], ["A", "B", 30, 98])
    assert plan.storm_sewers.pipes[0].length_ft == 98
    assert skipped == ['Sewer pipes, column C: another column gives "Length".']


def test_a_general_question_may_be_asked_in_another_unit():
    def asked_in(unit):
        def change(book):
            book["General"]["A3"], book["General"]["B3"] = f"Whole site ({unit})", 261_360

        return read(edited(change))

    assert asked_in("SF") == (SAMPLE, [])
    with pytest.raises(PlanRefused, match=r'General, cell A3: .* names "m2"'):
        asked_in("m²")
