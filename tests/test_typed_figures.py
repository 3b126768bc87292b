"""Each of the Chapter's numbers stands once, in ordinance/chapter.toml."""

from fnmatch import fnmatch
from pathlib import Path

import pytest

from tests.typed_figures import in_markup, in_python

ROOT = Path(__file__).parent.parent
FOLDERS = "appeals casework drawings enforcement maps ordinance permits somerset standards static templates"
# A migration never changes, the demo's projects are inputs like an applicant's, and vendor code is not ours.
NOT_READ = ("*/migrations/*", "somerset/demo/*", "static/vendor/*")
# Numbers that only happen to equal one of the Chapter's, by why they do.
COINCIDENCES = {
    "State law's own figures: open meetings, NR 151, NR 216 and the DNR's standards": {
        "appeals/models.py": {"24 hours"},
        "permits/plans/advice.py": {"1 acres"},
        "permits/maintenance/schedules.py": {"3 feet"},
        "standards/average_year/settings.py": {"80 percent"},
        "standards/design/measures.py": {"2 storm"},
        "standards/design/state/runoff.py": {"2 storm"},
    },
    "NRCS's methods: its storm tables, curve numbers and sheet flow hold for these alone": {
        "standards/hydrology/engine.py": {"24 hours", "2 moisture condition"},
        "standards/hydrology/storms.py": {"24 hours"},
        "standards/hydrology/timeline.py": {"24 hours"},
        "standards/hydrology/travel_time.py": {"2 storm"},
    },
    "The storms whose depths the Village Engineer sets, and an example of a particle class": {
        "permits/plans/forms/office.py": {"2 storm", "10 storm", "100 storm", "20 percent"},
    },
    "The length of a day or a week, and the size of an acre or a patio": {
        "casework/deadlines/calendar.py": {"5 business days"},
        "casework/forms.py": {"24 hours"},
        "ordinance/phrases.py": {"7 days"},
        "standards/average_year/weather.py": {"24 hours"},
        "standards/screening.py": {"1 acres", "30 feet"},
    },
    "The portal's own tolerances, limits and habits": {
        "casework/deadlines/escalation.py": {"7 days"},
        "casework/inbox/receiving.py": {"90 percent"},
        "drawings/sheets.py": {"0.5 inches"},
        "maps/frames.py": {"100 feet", "1000 feet"},
        "permits/land/comparing.py": {"30 feet"},
        "permits/land/shapes.py": {"10 feet"},
        "somerset/backups/alarms.py": {"7 days"},
        "standards/average_year/estimate.py": {"20 percent"},
        "standards/hydrology/ponds.py": {"30 feet", "50 feet"},
        "standards/hydrology/reaches.py": {"1000 feet"},
        "standards/rules/sewers.py": {"10 percent"},
    },
}


def typed_figures():
    for path in (path for folder in FOLDERS.split() for path in (ROOT / folder).rglob("*")):
        name = path.relative_to(ROOT).as_posix()
        if path.suffix in (".py", ".html", ".txt", ".js") and not any(fnmatch(name, no) for no in NOT_READ):
            find = in_python if path.suffix == ".py" else in_markup
            yield from ((name, figure) for figure in find(path.read_text("utf-8")))


def test_no_number_of_the_chapter_is_typed_anywhere_else():
    excused = {(name, figure) for files in COINCIDENCES.values() for name in files for figure in files[name]}
    typed = set(typed_figures())
    assert sorted(typed - excused) == [], "Take these from an edition, or list them as coincidences."
    assert sorted(excused - typed) == [], "These coincidences are gone. Take them off the list."


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("KARST_SETBACK_FT = {UP: 1000, DOWN: 100}", ["100 feet", "1000 feet"]),
        ("REVIEW = Period(90, business=True)", ["90 business days"]),
        ("PERMIT_TERM = timedelta(days=180)", ["180 days"]),
        ("expires_on = issued_on + 180 * DAY", ["180 days"]),
        ('LOG_RAIN_IN: Decimal = Decimal("0.5")', ["0.5 inches"]),
        ('REDUCTION = {NEW: Decimal("0.8")}', ["80 percent"]),
        ('STORMS = ("2", "10")', ["10 storm", "2 storm"]),
        ('storm = "100"', ["100 storm"]),
        ("ok = well.distance_ft > 1_200", ["1200 feet"]),
        ("ok = 80 <= removed_pct", ["80 percent"]),
        ("charge(least_fee=Decimal(200))", ["200 dollars"]),
        ("FIRST = date(2005, 7, 20)", ["2005-07-20"]),
        ('say(f"{name} must remove 80% of it")', ["80 percent"]),
        ('def decide():\n    """You have 90 business\n    days."""', ["90 business days"]),
        ('say("under five acres, or 2,000 sq ft")', ["2000 square feet", "5 acres"]),
        ('say("the 180th day, $10 a day, once a week")', ["10 dollars", "180 days", "7 days"]),
        ('say("180%, 0.80%, 190 business days, $200.50 and 90 days")', []),
        ("MOST_ROWS = 100\nok = distance_ft > 99", []),
    ],
)
def test_a_typed_number_is_found_in_python(source, found):
    assert sorted(set(in_python(source))) == found


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("<p>The Village has 90\n   business days.</p>", ["90 business days"]),
        ("{% if device.separation_ft < 3 %}", ["3 feet"]),
        ("if (inches >= 0.5) warn();", ["0.5 inches"]),
        ('{% if rows|length > 20 %}{% limit "review" %}', []),
    ],
)
def test_a_typed_number_is_found_in_a_template_or_a_script(source, found):
    assert sorted(set(in_markup(source))) == found
