"""Dates in the cells of a table."""

from datetime import date

import pytest
from django.core.exceptions import ValidationError

from casework.cell_days import CellDay

read = CellDay("Issued").to_python


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "9/5/2023",
            "09/05/23",
            "9-5-2023",
            "9/ 5/2023",
            "2023-09-05",
            "2023/9/5",
            "2023.09.05",
            "20230905",
        ),
        *("September 5, 2023", "Sept. 5th, 2023", "5 SEP 2023", "05-Sep-23", "5/Sep/2023", "2023-Sep-05"),
        *("Tues. 9/5/23 at 2:30 p.m.", "2023-09-05T14:30:00"),
    ],
)
def test_a_whole_date_is_read_however_it_is_spelled(typed):
    assert read(typed) == date(2023, 9, 5)


@pytest.mark.parametrize(("typed", "year"), [("1/2/68", 2068), ("1/2/69", 1969), ("2-Jan-00", 2000)])
def test_a_short_year_has_a_fixed_century(typed, year):
    assert read(typed) == date(year, 1, 2)


@pytest.mark.parametrize("typed", ["15/6/2023", "15-06-23", "5.6.2023", "31/12/99 2:30 PM"])
def test_a_day_before_its_month_is_refused_as_such(typed):
    with pytest.raises(ValidationError, match="seems to have the day first"):
        read(typed)


@pytest.mark.parametrize(
    "typed",
    [
        *("2023", "June 2023", "6/2023", "June 15", "6/15", "Monday", "of 1 2000", "June 2023 14", "T14:30"),
        *("5 6 2023", "5. 6. 2023", "10-11-12", "23 Jun 15", "99/1/2", "2023-15-06", "150623", "1/2/3"),
        *("2/29/2023", "6/15/2023 or later", "6/15/2023 25:00", "9" * 400, "nan 1 2023", "2023-13-01T00:00Z"),
    ],
    ids=lambda typed: typed[:20],
)
def test_no_part_of_a_date_is_invented_or_guessed(typed):
    with pytest.raises(ValidationError, match="Enter a real date"):
        read(typed)


@pytest.mark.parametrize("typed", [None, "", " "])
def test_an_empty_cell_has_no_date(typed):
    assert read(typed) is None
