"""Workbooks as people really save them."""

import json
import re
import typing
from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import load_workbook
from pydantic import BaseModel

from somerset.demo.story import sample_plan
from standards.importers.workbook import read_workbook
from standards.importers.workbook_writer import write_workbook
from standards.plan import Plan
from standards.problems import PlanRefused
from standards.questions.subjects import QUESTIONS, TABLES
from tests.support import DATA, cases

SAMPLE = sample_plan()
FILLED = write_workbook(SAMPLE.as_data())


def edited(change):
    change(book := load_workbook(BytesIO(FILLED)))
    book.save(saved := BytesIO())
    return saved.getvalue()


def repacked(content, change):
    with ZipFile(BytesIO(content)) as old, ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return packed.getvalue()


def read(content):
    return read_workbook(BytesIO(content))


def setting(sheet, cell, value, number_format="General"):
    def change(book):
        book[sheet][cell] = value
        book[sheet][cell].number_format = number_format

    return change


def test_every_field_of_plan_data_has_a_question():
    def leaves(annotation):
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            return [
                f".{name}{rest}"
                for name, field in annotation.model_fields.items()
                for rest in leaves(field.annotation)
            ]
        return max(
            (leaves(argument) for argument in typing.get_args(annotation)),
            key=lambda paths: len("".join(paths)),
            default=[""],
        )

    def asked(questions, tables, at=""):
        yield from (
            f"{at}.{question.path}".replace(".*", "") for question in questions if question.path != "storm"
        )
        for table in tables:
            yield from asked(table.questions, table.tables, at if table.by_storm else f"{at}.{table.path}")

    assert set(leaves(Plan)) - {".format"} == set(asked(QUESTIONS, TABLES))


AWKWARD = {
    "site.name": "=1+1",
    "method.rainfall_in": {"1.5": 2.123456789012345, "2": 2.82},
    "subcatchments.0.name": "P1",
    "subcatchments.1.name": "007",
    "subcatchments.2.flow_path": [{"type": "shallow", "paved": False, "length_ft": 10, "slope": 1e-7}],
    "ponds.0.outlets": [
        {"type": "weir"},
        *[{"type": "rating", "points": [{"elevation_ft": 873, "flow_cfs": flow}]} for flow in (1, 2)],
    ],
    "infiltration_devices": [
        {"name": "Twin", "sources": [], "wells": [{"distance_ft": feet}]} for feet in (1, 2)
    ],
    "water_quality.explanation": "Two\nlines, ≥ 80%",
}


EVERY_KIND = {
    "ponds.0.kind": "separator",
    "ponds.0.stated_removal_pct": 40,
    "ponds.1.outlets": [{"type": "culvert", "shape": "box", "width_in": 48, "height_in": 36}],
    "junctions": [{"name": "Swale", "kind": "swale", "reach": {"slope": 0.02, "side_slope": 3, "n": 0.03}}],
    "subcatchments.0.off_site": True,
}


@pytest.mark.parametrize(
    "changes",
    [{}, AWKWARD, EVERY_KIND, *(case["set"] for case in cases("rules")[::6] if "refused" not in case)],
)
def test_a_round_trip_changes_nothing(changes):
    plan = sample_plan(changes)
    assert read(write_workbook(plan.as_data())) == (plan, [])


def test_a_workbook_from_before_there_were_kinds_reads_whole():
    plan, skipped = read((DATA / "released-workbook.xlsx").read_bytes())
    assert (plan.as_data(), skipped) == (json.loads((DATA / "small-site.json").read_text()), [])


def test_a_blank_workbook_is_an_empty_plan_and_has_drop_down_lists():
    assert read(write_workbook({})).plan.as_data() == {"format": "somerset-plan/1"}
    book = load_workbook(BytesIO(FILLED))
    [soils] = [rule.formula1 for rule in book["Covers"].data_validations.dataValidation if "C2" in rule.sqref]
    assert [cell.value for cell in book["Lists"][soils.partition("!")[2].replace("$", "")][0]] == list("ABCD")


def untidy(book):
    for page in book:
        for cell in (cell for row in page.iter_rows() for cell in row):
            if cell.value in ("Yes", "No"):
                cell.value = {"Yes": ["y", True, "TRUE"], "No": ["n", False, " no "]}[cell.value][
                    cell.row % 3
                ]
            elif isinstance(cell.value, int) and cell.value > 999:
                cell.value = f"{cell.value:,}"
            elif cell.row == 1 and cell.value:
                cell.value = f" {cell.value.upper()} "
        page.move_range(f"A1:A{page.max_row}", cols=page.max_column + 1)
        page.insert_rows(3, 2)
        page.insert_rows(1, 2)
        page["B1"] = "Prepared for the Village"
        page.title = page.title + "x"
        page.title = page.title[:-1].lower()


@pytest.mark.parametrize(
    "change",
    [
        untidy,
        setting("Infiltration devices", "H2", "82%"),
        setting("Infiltration devices", "H2", 0.82, "0%"),
        setting("Covers", "D2", "3.6 ac"),
        setting("Covers", "A2", "e1 (before)"),
        setting("Rainfall", "A2", "2-year"),
        setting("Subcatchments", "C2", "NORTH DITCH"),
    ],
)
def test_what_people_really_save_reads_the_same(change):
    assert read(edited(change)) == (SAMPLE, [])


def test_a_formula_is_read_by_its_saved_result():
    content = edited(setting("Covers", "D2", "=1.2*3"))
    with pytest.raises(PlanRefused, match="Covers, cell D2: Its formula has no saved result"):
        read(content)
    cached = repacked(
        content, lambda part: re.sub(rb"(<f>1.2\*3</f>)<v ?(/>|></v>)", rb"\1<v>3.5999999999999996</v>", part)
    )
    assert read(cached).plan == SAMPLE


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (setting("Covers", "D2", "3,6"), "Covers, cell D2: .*Use a period"),
        (setting("Covers", "D2", "3 sq ft"), "Covers, cell D2: .*Enter it in acres"),
        (
            setting("Covers", "D2", date(2027, 3, 6), "m/d"),
            "Covers, cell D2: Excel has turned this into a date",
        ),
        (setting("Covers", "E3", 101), "Covers, cell E3: Must be at most 100"),
        (setting("Covers", "B2", "Jungle"), 'Covers, cell B2: "Jungle" is not a choice'),
        (setting("Covers", "A2", "E9"), 'Covers, cell A2: No subcatchment .* "E9"'),
        (setting("Covers", "A2", None), "Covers, cell A2: Say which subcatchment"),
        (setting("Subcatchments", "C2", "Nowhere"), 'Subcatchments, cell C2: .*"Nowhere"'),
        (setting("Pond stages", "B3", 800), "Pond stages, row 2: Each stage must be higher"),
        (setting("Ponds", "H2", "No"), "Ponds, cell H2: This says that there are none"),
        (setting("Rainfall", "A3", 2), "Rainfall, cell A3: The 2-year storm is listed twice"),
        (setting("General", "B3", "#REF!"), "General, cell B3: Its formula gives #REF!"),
    ],
)
def test_an_error_names_its_sheet_and_cell(change, says):
    with pytest.raises(PlanRefused, match=says):
        read(edited(change))


def test_what_is_not_read_is_named():
    def add(book):
        book.create_sheet("Scratch")["A1"] = 1
        book["Covers"]["G1"], book["Covers"]["G2"] = "Remarks", "check"

    plan, skipped = read(edited(add))
    assert (plan, ["Scratch" in skipped[0], "Covers, column G" in skipped[1]]) == (SAMPLE, [True, True])


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "has a password"),
        (
            lambda: repacked(
                FILLED, lambda part: part.replace(b"</sheetData>", b'<row r="20000000"/></sheetData>')
            ),
            "500,000 cells",
        ),
        (lambda: b"%PDF-1.4", "not an Excel workbook"),
        (lambda: FILLED[:5000], "damaged"),
        (lambda: bytes(5 * 2**20 + 1), "larger than 5 MB"),
        (lambda: repacked(FILLED, lambda part: part + b" " * 2**20), "unpacks to more than 25 MB"),
        (
            lambda: edited(lambda book: [book["Covers"].cell(row, 16_000, 1) for row in range(20, 60)]),
            "more than 500,000 cells",
        ),
    ],
)
def test_limits(content, says):
    with pytest.raises(PlanRefused, match=says):
        read(content())


def test_a_device_whose_name_is_no_ponds_is_pointed_out():
    changes = {"ponds.1.kind": "infiltration_basin", "infiltration_devices.0.name": "Basin"}
    [note] = read(write_workbook(sample_plan(changes).as_data())).skipped
    assert note.startswith('Infiltration devices, cell A2: No pond or swale is named "Basin"')
