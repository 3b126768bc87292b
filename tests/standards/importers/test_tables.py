"""The one reader of workbooks, CSV files and pasted text."""

from io import BytesIO

import pytest

from standards.importers.tables import read_pasted_rows, read_tables
from standards.problems import PlanRefused


def count_known(cells):
    return sum(cell.strip() in ("Name", "Address") for cell in cells)


def csv_table(text):
    [table] = read_tables(BytesIO(text.encode()), [], count_known)
    return table


@pytest.mark.parametrize("delimiter", ",;\t")
def test_records_follow_the_headings_and_keep_their_places(delimiter):
    lines = [
        "Ponds, basins, swales, and gardens",
        "",
        "Name|Address",
        "Elm|9 Elm St",
        "|",
        "Name|Address",
        "Oak||4",
    ]
    table = csv_table("\n".join(lines).replace("|", delimiter))
    assert list(table.records(table.heading_index(count_known))) == [
        ("Row 4", ["Elm", "9 Elm St"], []),
        ("Row 7", ["Oak", "", "4"], ["4"]),
    ]


def test_with_no_known_heading_the_delimiter_that_gives_most_cells_is_taken():
    table = csv_table("Called;At;Made\nElm, north;9 Elm St;1998\n")
    assert table.heading_index(count_known) is None
    assert table.rows[1].cells == ["Elm, north", "9 Elm St", "1998"]


def test_a_cell_with_a_line_break_is_one_row_of_a_file_and_two_lines_of_a_paste():
    text = 'Name,Address\n"Elm\npond",9 Elm St\nOak,4 Oak St\n'
    assert [row.number for row in csv_table(text).rows] == [1, 2, 3]
    assert [row.number for row in read_pasted_rows(text)] == [1, 2, 4]


def test_the_clipboards_loose_quotation_marks_are_read_and_a_files_are_refused():
    text = '"n" value\tSize\n0.013\t12" RCP\n'
    assert [row.cells for row in read_pasted_rows(text)] == [["n value", "Size"], ["0.013", '12" RCP']]
    with pytest.raises(PlanRefused, match="Line 1 cannot be read"):
        csv_table(text)


@pytest.mark.parametrize("read", [csv_table, read_pasted_rows])
def test_a_quotation_mark_never_swallows_the_rows_after_it(read):
    with pytest.raises(PlanRefused, match="quotation mark that is never closed"):
        read('Name,Address\n"Elm,9 Elm St\nOak,4 Oak St\n')
