"""Rain files as NOAA and gauges write them."""

from datetime import date, datetime, timedelta
from io import BytesIO
from itertools import accumulate, groupby, pairwise

import pytest

from standards.importers.rain import UnclearFigures, read_rain
from standards.importers.rain_files.readings import Figures
from standards.problems import PlanRefused
from tests.standards.test_average_year import HOURS, as_csv, as_pcp
from tests.support import ROOT

DATA = ROOT / "tests/data" / "rain"
HOUR = timedelta(hours=1)
DAYS = {
    day: {at.hour: inches for at, inches in hours} for day, hours in groupby(HOURS, lambda h: h[0].date())
}
QUARTERS = [(at + timedelta(minutes=15 * part), inches / 4) for at, inches in HOURS for part in range(4)]


def read(text, **answers):
    return read_rain(BytesIO(text.encode()), "rain", **answers)


def hours_in(rain):
    start = datetime.fromisoformat(rain.record.first_day.isoformat())
    return [(start + hour * HOUR, inches) for hour, inches in rain.record.wet_hours]


@pytest.mark.parametrize(
    "name", ["running-totals-in-the-hour.csv", "noaa-as-downloaded.dat", "end-of-file-mark.dat"]
)
def test_each_sample_has_the_same_rain(name):
    with (DATA / name).open("rb") as file:
        record, doubts = read_rain(file, name)
    assert (round(record.inches, 2), len(record.wet_hours), doubts) == (12.15, 26, [])


def online_csv(written=lambda inches: f"{inches:.2f}", more=()):
    """Return a file from Climate Data Online, whose times end their hours.

    `more` has lines of a time, a figure and flags.
    """
    lines = sorted([*((f"{at + HOUR:%Y%m%d %H:%M}", written(inches), " , ") for at, inches in HOURS), *more])
    heading = "STATION,STATION_NAME,DATE,HPCP,Measurement Flag,Quality Flag"
    return "\n".join([heading, *(f'COOP:215435,"AIRPORT, MN US",{",".join(line)}' for line in lines)])


def online_text():
    lines = [
        f"      COOP:215435 ST PAUL 2 MN US {at + HOUR:%Y%m%d %H:%M} {inches:<8.2f}" for at, inches in HOURS
    ]
    top = [
        "STATION           STATION_NAME    DATE           HPCP",
        f"{'-' * 17} {'-' * 15} {'-' * 14} --------",
    ]
    return "\n".join([*top, *lines])


def archive(start, hour):
    def line(day, hours):
        figures = {at + 1: round(inches * 100) for at, inches in hours.items()}
        figures[25] = sum(figures.values())
        return start.format(day, len(figures)) + "".join(hour.format(*pair) for pair in figures.items())

    return "\n".join(line(*day) for day in DAYS.items())


def version_2():
    names = [f"HR{hour:02}{part}" for hour in range(24) for part in ("Val", "MF", "QF", "S1", "S2")]
    lines = [
        f"USW00014922,{day}," + ",".join(f"{round(hours.get(at, 0) * 100)}, , ,4, " for at in range(24))
        for day, hours in DAYS.items()
    ]
    return "\n".join([",".join(["STATION", "DATE", *names]), *lines])


def local_data(skipped=()):
    """Return Local Climatological Data.

    Each hour has a routine report at 53 minutes past. A wet one has two special reports too.
    """
    wet, lines = dict(HOURS), ["STATION,DATE,REPORT_TYPE,DailyPrecipitation,HourlyPrecipitation,REM"]
    for hour in range((HOURS[-1][0] - HOURS[0][0]) // HOUR + 1):
        if inches := wet.get(at := HOURS[0][0] + hour * HOUR):
            lines.append(f"726580,{at - HOUR:%Y-%m-%dT%H}:57:00,FM-16,,0.01,")
            lines.append(f"726580,{at:%Y-%m-%dT%H}:20:00,FM-16,,{inches},")
        if hour not in skipped:
            lines.append(f'726580,{at:%Y-%m-%dT%H}:53:00,FM-15,,{inches or "T"},"RMK; A, B"')
        if at.hour == 23:
            lines.append(f"726580,{at:%Y-%m-%dT%H}:59:00,SOD  ,1.00,,")
    return "\n".join(lines)


@pytest.mark.parametrize(
    "make",
    [
        online_csv,
        lambda: online_csv(lambda inches: str(round(inches * 100))),
        online_text,
        lambda: archive("215435 06 HPCP HI {:%Y %m %d}", " {:02}00  {:05}    "),
        lambda: archive(
            "215435,MINNEAPOLIS INTL AP           ,06,HPCP,HI,{:%Y,%m,%d}", ",{:02}00, {:05}, , "
        ),
        lambda: archive("HPD21543506HPCPHI{0:%Y%m}00{0:%d}{1:03}", "{:02}00 {:05}  "),
        version_2,
        local_data,
    ],
)
def test_each_of_noaas_layouts_gives_the_same_hours(make):
    rain = read(make())
    assert (hours_in(rain), rain.doubts) == (HOURS, [])


def test_special_reports_are_not_added_when_their_type_was_cut_away():
    rows = [line.split(",") for line in local_data().splitlines()]
    assert hours_in(read("\n".join(f"{row[1]},{row[4]}" for row in rows))) == HOURS


def test_noaas_flags_are_applied_and_told():
    flagged = [
        ("19951001 01:00", "999.99", "[, "),
        ("19951002 00:00", "999.99", "], "),
        ("19951003 01:00", "999.99", "a, "),
        ("19951003 04:00", "0.80", "A, "),
        ("19951004 01:00", "0.50", " ,Q"),
    ]
    rain = read(text := online_csv(more=flagged))
    assert [inches for _, inches in hours_in(rain)[len(HOURS) :]] == [0.2, 0.2, 0.2, 0.2, 0.5]
    assert rain.doubts == [
        "Hours that are missing, and counted as dry: 24, from line 504.",
        "Hours that are known only by their total, which is spread evenly: 4, from line 506.",
        "Hours that are suspect, and counted as they stand: 1, from line 508.",
    ]
    assert read(text, last_day=date(1995, 9, 30)).doubts == []


def test_version_2_marks_each_missing_hour():
    dry, missing = "0, , ,4, ", "-9999, ,M,4, "
    last_day = ",".join([missing] * 2 + [dry] * 10 + [missing] * 3 + [dry] * 9)
    rain = read(f"{version_2()}\nUSW00014922,1995-10-01,{last_day}")
    assert hours_in(rain) == HOURS
    assert "missing, and counted as dry: 5," in rain.doubts[0]


def test_hours_with_no_report_are_told():
    assert "missing, and counted as dry: 3," in read(local_data(skipped=(30, 31, 32))).doubts[0]


def test_noaas_millimeters_are_refused_until_they_are_owned_to():
    text = online_csv(lambda inches: f"{inches * 25.4:.3f}")
    with pytest.raises(PlanRefused, match="If it is in millimeters"):
        read(text)
    assert hours_in(read(text, in_millimeters=True)) == HOURS


def test_two_stations_are_not_added_together():
    second = online_csv().replace("215435", "477464").partition("\n")[2]
    with pytest.raises(PlanRefused, match="more than one station: COOP:215435, and COOP:477464 on line 504"):
        read(f"{online_csv()}\n{second}")


def test_a_part_of_a_record_can_be_chosen_and_days_beyond_it_are_questioned():
    summer = read(as_csv(HOURS), first_day=date(1995, 4, 1), last_day=date(1995, 8, 31))
    assert (summer.record.days, summer.doubts) == (153, [])
    assert hours_in(summer) == [hour for hour in HOURS if 4 <= hour[0].month <= 8]
    assert "runs only from 10/02/1994" in read(as_csv(HOURS), first_day=date(1994, 9, 1)).doubts[0]
    with pytest.raises(PlanRefused, match="no rain between those days"):
        read(as_csv(HOURS), first_day=date(1958, 10, 1), last_day=date(1959, 9, 30))


def totals(readings, period):
    """Return running totals that start again in each period."""
    groups = (list(group) for _, group in groupby(readings, lambda reading: period(reading[0])))
    return [
        (at, round(total, 4))
        for group in groups
        for (at, _), total in zip(group, accumulate(inches for _, inches in group), strict=True)
    ]


def storm_of(at):
    wet = [hour for hour, _ in HOURS if hour <= at]
    return sum(after - before > 6 * HOUR for before, after in pairwise(wet))


INTENSITIES = [(at, inches * 4) for at, inches in QUARTERS]
ENDING_QUARTERS = [(at + timedelta(minutes=8), inches) for at, inches in QUARTERS]


@pytest.mark.parametrize(
    ("heading", "readings"),
    [
        ("time,rain", totals(HOURS, lambda at: 0)),
        ("time,Intensity (in/hr)", INTENSITIES),
        ("time,inches", QUARTERS),
    ],
    ids=["cumulative", "intensities", "depths"],
)
def test_figures_that_show_what_they_are_need_no_question(heading, readings):
    assert hours_in(read(as_csv(readings, heading))) == HOURS


@pytest.mark.parametrize(
    ("figures", "heading", "readings"),
    [
        (Figures.DEPTHS, "time,rain", QUARTERS),
        (Figures.INTENSITIES, "time,rain", INTENSITIES),
        (Figures.HOUR_TOTALS, "time,inches", totals(ENDING_QUARTERS, lambda at: (at.date(), at.hour))),
        (Figures.DAY_TOTALS, "time,inches", totals(HOURS, datetime.date)),
        (Figures.STORM_TOTALS, "time,inches", totals(HOURS, storm_of)),
        (Figures.CUMULATIVE, "time,inches", totals(HOURS, lambda at: at.year)),
    ],
    ids=list(Figures),
)
def test_other_figures_are_asked_about_and_the_answer_gives_the_hours(figures, heading, readings):
    with pytest.raises(UnclearFigures, match=f"{figures.label.lower()}, 26.52"):
        read(text := as_csv(readings, heading))
    assert hours_in(read(text, figures=figures)) == HOURS


def test_a_total_that_sags_is_not_counted_again_and_one_that_drops_is_questioned():
    readings = totals(HOURS, lambda at: 0)
    at, total = readings[9]
    for figure, is_drift in ((round(total - 0.01, 2), True), (0, False)):
        text = as_csv([*readings[:10], (at + HOUR / 2, figure), *readings[10:]])
        rain = read(text, figures=Figures.CUMULATIVE)
        assert (hours_in(rain) == HOURS) is is_drift
        assert any("to 0 inches on line 12" in doubt for doubt in rain.doubts) is not is_drift


def test_a_rate_of_sampling_is_not_taken_for_an_intensity():
    with pytest.raises(UnclearFigures):
        read(as_csv(QUARTERS, "# Sample rate: 15 minutes\ntime,inches"))
    for heading in ("Rain rate", "Rain (inches an hour)", "Inches of rain (iph)"):
        assert hours_in(read(as_csv(INTENSITIES, f"time,{heading}"))) == HOURS


def test_centimeters_are_not_taken_for_inches():
    with pytest.raises(PlanRefused, match="centimeters"):
        read(as_csv(HOURS, "time,Rain (cm)"))


@pytest.mark.parametrize("day", ["%m/%d/%Y", "%Y-%m-%d", "%Y,%-m,%-d", "%-d %b %Y"])
@pytest.mark.parametrize("times", [1, 100])
def test_an_hour_may_be_a_plain_number(day, times):
    lines = (f"{at - HOUR:{day}},{((at - HOUR).hour + 1) * times},{inches}" for at, inches in HOURS)
    assert hours_in(read("\n".join(lines))) == HOURS


@pytest.mark.parametrize("year", [1958, 1999, 2005])
def test_a_year_of_two_digits_is_in_its_own_century(year):
    hours = [(at.replace(year=at.year - 1994 + year), inches) for at, inches in HOURS]
    assert hours_in(read(as_pcp(hours))) == hours
    assert hours_in(read("\n".join(f"{at:%m/%d/%y %H:%M},{inches}" for at, inches in hours))) == hours


@pytest.mark.parametrize(
    ("heading", "line"),
    [
        ("Rain;Time", lambda at, inches: f"{inches};{at:%Y-%m-%d %H:%M}".replace(".", ",")),
        ("Station,Date,Hour,Precip,Temp", lambda at, inches: f"MSP,{at:%m/%d/%Y,%H:%M},{inches},41"),
        ("When (mm/dd/yyyy hh:mm),in", lambda at, inches: f"{at:%m/%d/%Y %H:%M},{inches}"),
        ("", lambda at, inches: f"{at - HOUR:%m/%d/%Y} {(at - HOUR).hour + 1}:00,{inches}"),
        ("Rain, in inches, for the year 1995", lambda at, inches: f"{at},{inches}"),
    ],
    ids=["decimal comma", "other columns", "mm is a month", "24:00", "a title"],
)
def test_a_csv_is_read_however_it_is_laid_out(heading, line):
    assert hours_in(read("\n".join([heading, *(line(*hour) for hour in HOURS)]))) == HOURS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n".join(f"{at:%d/%m/%Y %H:%M},{inches}" for at, inches in HOURS), "month/day/year"),
        (as_csv(hour for hour in HOURS if hour[0].hour % 3 == 0), "3 hours apart"),
        ("Date,Rain A,Rain B\n10/2/1994 13:00,0.1,0.2", "more than one column of rain"),
        (online_csv().replace("19941002 15:00", "19941302 15:00"), "Line 3 cannot be read"),
        ("G1 1994 10 1 4 0 x\n" + as_pcp(HOURS), "Line 1 cannot be read"),
        ("hour,inches\n34609.54,0.01", "Line 2 cannot be read.*no date and hour"),
        (as_csv(HOURS) + "\n1995,26.52", "Line 504 cannot be read"),
        ("STATION,AA1\n" + "".join(f"S,x{line}\n" for line in range(30)), "None of its first 21 lines"),
    ],
    ids=range(8),
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(PlanRefused, match=message):
        read(text)
