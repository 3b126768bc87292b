"""A sample set of drawings for the sample plan, in two versions, at 1 inch to 30 feet."""

from collections.abc import Callable
from math import cos, pi, sin

from django.core.files.base import ContentFile

from casework.cases.models import Document
from casework.documents.uploads import store
from drawings.frames import Point
from ordinance.names import NAMES
from somerset.demo.drafting import HEIGHT, WIDTH, Pen, as_one_file

FOOT = 72 / 30
LOT_FT = (600, 435.6)  # six acres
BASINS_FT = {1: (150, 85), 2: (185, 130)}
WET_POND_FT, BORINGS_FT = (420, 120), ((90, 330), (420, 120), (135, 80), (520, 360))


def at(x_ft: float, y_ft: float) -> Point:
    """Return the point on a sheet that lies so many feet east and south of the lot's northwest corner."""
    return 330 + x_ft * FOOT, 330 + y_ft * FOOT


def _oval(center: Point, area_sf: float, stretch: float = 1.5) -> list[Point]:
    radius = (area_sf / pi / stretch) ** 0.5
    angles = [step * pi / 36 for step in range(73)]
    return [
        at(center[0] + stretch * radius * cos(angle), center[1] + radius * sin(angle)) for angle in angles
    ]


def _lot(pen: Pen, *, contours: bool) -> None:
    for step in range(12 * contours):
        wave = [
            (x, 25 + 36 * step + 14 * sin(x / 95 + step / 2.5) + 5 * sin(x / 33 + step))
            for x in range(-30, 631, 5)
        ]
        pen.line([at(*point) for point in wave], 0.7, 0.55, dashed=True)
        pen.text(*at(634, wave[-1][1]), str(870 + step), 10)
    pen.box(*at(0, 0), *at(*LOT_FT), 3)
    pen.text(*at(255, -6), "N 89°58' E  600.00'")
    for offset in (0, 5):
        pen.line([at(x, offset - 45 + 7 * sin(x / 45)) for x in range(-40, 641, 5)], 1.5)
    pen.text(*at(20, -60), "CREEK ON THE NORTH LINE", 14, bold=True)
    pen.box(*at(-40, 460), *at(640, 492), 1, fill=0.9)
    pen.text(*at(250, 479), "SAMPLE ROAD", 16, bold=True)
    for step in range(4):
        pen.box(330 + 72 * step, 1585, 402 + 72 * step, 1597, 1, fill=step % 2)
        pen.text(398 + 72 * step, 1615, str(30 * step + 30), 11)
    pen.text(330, 1575, "SCALE: 1\" = 30'", 14, bold=True)
    pen.line([(190, 1610), (210, 1530), (230, 1610), (210, 1590)], 1, fill=0)
    pen.text(202, 1520, "N", 22, bold=True)


def _buildings(pen: Pen) -> None:
    pen.box(*at(110, 300), *at(500, 400), 1.5, fill=0.93)
    pen.box(*at(290, 400), *at(320, 460), 1.5, fill=0.93)
    for x in range(119, 500, 9):
        for y in (300, 382) if not 285 < x < 325 else (300,):
            pen.line([at(x, y), at(x, y + 18)], 0.6)
    pen.box(*at(160, 205), *at(450, 285), 4, fill=0.8)
    pen.text(*at(255, 243), "PROPOSED BUILDING\nFLOOR ELEVATION 880.0", 16, bold=True)


def _ponds(pen: Pen, version: int) -> None:
    basin = BASINS_FT[version]
    for center, areas in ((WET_POND_FT, (16000, 14400, 11400, 8700)), (basin, (11200, 8400, 6000))):
        for area in areas:
            pen.line(_oval(center, area), 1.6, fill=1)
    pen.text(*at(WET_POND_FT[0] - 32, WET_POND_FT[1]), "WET POND\nNORMAL WATER 872.0", 14, bold=True)
    pen.text(*at(basin[0] - 36, basin[1]), "INFILTRATION BASIN\nFLOOR 868.0, 6,000 SF", 14, bold=True)
    for start, end, words in (
        ((440, 300), (450, 172), '18" RCP'),
        ((345, 120), (basin[0] + 62, basin[1]), '15" RCP'),
        ((basin[0] - 20, basin[1] - 38), (basin[0] - 45, -35), '12" OUTLET'),
    ):
        pen.line([at(*start), at(*end)], 5, 0.3)
        pen.text(*at((start[0] + end[0]) / 2 + 4, (start[1] + end[1]) / 2 - 6), words)


def _borings(pen: Pen, places: tuple[Point, ...]) -> None:
    for number, (x, y) in enumerate(places, 1):
        pen.line(_oval((x, y - 16), 20, 1), 1, fill=0)
        pen.text(*at(x + 5, y - 14), f"BORING {number}", 11)


def _cover(pen: Pen, version: int) -> None:
    pen.text(260, 380, "STORM WATER MANAGEMENT PLAN", 80, bold=True)
    pen.text(260, 470, f"{NAMES.village}, {NAMES.county}, Wisconsin", 40)
    pen.text(260, 700, "SHEET INDEX", 28, bold=True)
    pen.text(260, 750, "\n".join(f"{name}    {SHEETS[name][0].upper()}" for name in SETS[version]), 24)
    pen.text(1250, 700, "GENERAL NOTES", 28, bold=True)
    notes = (
        "1. These drawings are a sample. Nothing is to be built from them.",
        "2. Keep construction traffic off the infiltration basin.",
        "3. No impervious surface lies within 75 feet of the creek.",
        "4. Install erosion control before any land is disturbed.",
    )
    pen.text(1250, 750, "\n".join(notes), 24)


def _existing(pen: Pen, version: int) -> None:
    _lot(pen, contours=True)
    _borings(pen, BORINGS_FT)
    pen.line([at(0, 330), at(250, 310), at(600, 345)], 3, dashed=True)
    pen.text(*at(270, 170), "E1: 4.5 ACRES\nCROPLAND AND WOODS, SOIL GROUP B", 18, bold=True)
    pen.text(*at(270, 385), "E2: 1.5 ACRES\nCROPLAND AND MEADOW, SOIL GROUP C", 18, bold=True)


def _grading(pen: Pen, version: int) -> None:
    _lot(pen, contours=True)
    _buildings(pen)
    _ponds(pen, version)
    _borings(pen, BORINGS_FT[:3] if version == 1 else (*BORINGS_FT, (200, 120)))
    pen.line([at(0, 35), at(600, 35)], 1.5, dashed=True)
    pen.text(*at(440, 30), "75 FT PROTECTIVE AREA")


def _details(pen: Pen, version: int) -> None:
    sections = {
        "WET POND": ('6" ORIFICE AT 872.0', "4 FT WEIR AT 874.5", "TOP OF BERM 877.0"),
        "INFILTRATION BASIN": ("FLOOR 868.0", '12" ORIFICE AT 869.0', "10 FT SPILLWAY AT 871.0"),
    }
    for top, (title, notes) in zip((300, 950), sections.items(), strict=True):
        ground = [(250, 0), (450, 0), (750, 260), (1350, 260), (1650, 0), (1850, 0)]
        pen.line([(x, top + y) for x, y in ground], 4)
        pen.line([(600, top + 130), (1500, top + 130)], 1, dashed=True)
        pen.box(1420, top + 20, 1480, top + 260, 2, fill=0.85)
        pen.line([(1480, top + 240), (1850, top + 280)], 8, 0.3)
        pen.text(800, top - 10, "\n".join(notes), 20)
        pen.text(250, top + 380, f"SECTION THROUGH THE {title}, NOT TO SCALE", 24, bold=True)


def _landscape(pen: Pen, version: int) -> None:
    _lot(pen, contours=False)
    _buildings(pen)
    for x in range(30, 600, 36):
        pen.line(_oval((x, 420), 180, 1), 1)


def _logs(pen: Pen, version: int) -> None:
    for number, depth in enumerate((9, 8, 3.5, 10, 7)):
        left = 250 + 380 * number
        pen.text(left, 290, f"BORING {number + 1}", 24, bold=True)
        for top, bottom, soil, fill in (
            (0, 1, "TOPSOIL", 0.5),
            (1, 4, "SANDY LOAM", 0.75),
            (4, 12, "SAND", 0.92),
        ):
            pen.box(left, 320 + 80 * top, left + 90, 320 + 80 * bottom, 1.5, fill=fill)
            pen.text(left + 105, 355 + 80 * top, soil, 16)
        pen.line([(left - 20, 320 + 80 * depth), (left + 110, 320 + 80 * depth)], 3, dashed=True)
        pen.text(left + 115, 325 + 80 * depth, f"MOTTLING AT {depth} FT", 16, bold=True)


SHEETS: dict[str, tuple[str, Callable[[Pen, int], None]]] = {
    "C-001": ("Cover and notes", _cover),
    "C-101": ("Existing conditions", _existing),
    "C-102": ("Soil borings", _logs),
    "C-301": ("Grading and drainage", _grading),
    "C-501": ("Pond details", _details),
    "L-101": ("Landscape plan", _landscape),
}
# The second version moves the infiltration basin to higher ground, adds borings and drops the landscape plan.
SETS = {1: ("C-001", "C-101", "C-301", "C-501", "L-101"), 2: ("C-001", "C-101", "C-102", "C-301", "C-501")}


def titled(pen: Pen, name: str, title: str) -> Pen:
    """Draw a sheet's border and title block."""
    left, right, bottom = WIDTH - 380, WIDTH - 50, HEIGHT - 50
    pen.box(90, 50, right, bottom, 4)
    for top in (50, 330, 640, 1250, bottom - 190):
        pen.box(left, top, right, bottom, 2)
    pen.text(left + 20, 120, "SAMPLE\nENGINEERING", 36, bold=True)
    pen.text(left + 20, 390, "A sample from the demo.\nNot for construction.", 22)
    pen.text(left + 20, 1310, title.upper().replace(" AND ", " AND\n"), 24, bold=True)
    pen.text(left + 20, bottom - 155, "SHEET", 16)
    pen.text(left + 45, bottom - 50, name, 84, bold=True)
    return pen


def sheet(name: str, version: int, called: str = "") -> Pen:
    """Draw one sheet of the set. `called` gives it another number in its title block."""
    title, draw = SHEETS[name]
    draw(pen := Pen(), version)
    return titled(pen, called or name, title)


def drawings_file(version: int) -> ContentFile:
    content = as_one_file(sheet(name, version) for name in SETS[version])
    return ContentFile(content, f"Sample drawings, issue {version}.pdf")


def sample_drawings(version: int) -> Document:
    return store(drawings_file(version))
