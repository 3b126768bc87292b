"""Dates as spreadsheets, map programs and clerks write them in a table."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from casework.forms import DayField
from casework.localtime import today
from casework.words import day

DAY_FORMATS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%m/%d/%Y",
    "%m/%d/%y",
    "%m-%d-%Y",
    "%B %d %Y",
    "%b %d %Y",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
]
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\s", re.I)
TIME = re.compile(r"( at)?[ T]([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?( ?[ap] ?m)?$", re.I)
PACKED = re.compile(r"^((?:19|20)\d\d)(\d\d)(\d\d)$")  # as a shapefile's table has it
MILLISECONDS = re.compile(r"-?\d{11,13}")  # since 1970, as ArcGIS exports a date
ZONED = re.compile(r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d[\d:.]*(Z|[+-]\d\d(:?\d\d)?)")


def _day_of(moment: datetime) -> date:
    """Return the Village's day. Map programs store a day that has no time as a midnight, in any zone."""
    if moment.time() == time():
        return moment.date()
    return moment.astimezone(timezone.get_default_timezone()).date()


class CellDay(DayField):
    input_formats = DAY_FORMATS
    earliest_year = 1970

    def __init__(self, label: str, *, required: bool = False, past: bool = True) -> None:
        super().__init__(label=label, required=required)
        self.past = past

    def to_python(self, value: Any) -> date | None:
        words = re.sub(r",|(?<=\d)(st|nd|rd|th)\b|(?<=[a-z])\.", " ", value or "").split()
        text = WEEKDAY.sub("", " ".join(words).replace("Sept ", "Sep "))
        if MILLISECONDS.fullmatch(text):
            return _day_of(datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=int(text)))
        if ZONED.fullmatch(text):
            try:
                return _day_of(datetime.fromisoformat(text.replace("/", "-")))
            except (ValueError, OverflowError):
                raise forms.ValidationError(self.error_messages["invalid"]) from None
        text = PACKED.sub(r"\1-\2-\3", TIME.sub("", text))
        if re.fullmatch(r"\d{5}(\.\d+)?", text):
            raise forms.ValidationError(
                f"{text} is a spreadsheet's number for a date. Format the column as dates, and save it again."
            )
        if re.fullmatch(r"(1[3-9]|[23]\d)[/-]\d\d?[/-]\d{2,4}|\d\d?\.\d\d?\.\d{2,4}", text):
            raise forms.ValidationError(
                f"{text} seems to have the day first, so the file's other dates may be misread. Write "
                "month/day/year throughout."
            )
        return super().to_python(text)

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if self.past and value and value > today():
            raise forms.ValidationError(f"{day(value)} has not come yet.")
