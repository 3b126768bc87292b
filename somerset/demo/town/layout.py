"""Where the town's waters and streets run, and which land its cases are on."""

from typing import NamedTuple

WEST, SOUTH, EAST, NORTH = -4600, -3400, 4600, 3400
HOUSES, SHOPS, YARDS, FARMS = (105, 177), (170, 230), (330, 380), (520, 520)  # a lot's width and depth


class Street(NamedTuple):
    """A street. Its numbers rise along its course, with the odd ones on the left."""

    name: str
    lots: tuple[int, int]
    first_house: int
    course: str  # the points that it curves through
    feet_a_number: float = 10


class Plot(NamedTuple):
    """The land of one of the demo's cases."""

    house: int
    street: str
    acres: str
    known_as: str = ""  # in place of its address

    @property
    def address(self) -> str:
        return self.known_as or f"{self.house} Sample {self.street}"


RIVER = (
    "-800,3900 -1350,2800 -2250,2250 -2550,1400 -2000,700 -1800,0 -2300,-750 -3200,-1050 -3650,-1850 "
    "-3250,-2700 -3450,-3900"
)
CREEK = (
    "4900,-950 4350,-1000 3800,-1300 3300,-1230 2900,-1080 2450,-1250 2000,-1450 1500,-1260 1000,-1230 "
    "600,-1430 200,-1450 -250,-1230 -700,-1200 -1100,-1000 -1600,-1080 -2000,-900 -2300,-750"
)
MARSHES = (
    (-2330, -1080, 330),
    (-2130, 1500, 260),
    (-760, 1800, 200),
    (1650, -1400, 230),
    (4150, -1200, 280),
    (-3950, -1500, 330),
)

# The lots of those that come first take the corners.
STREETS = (
    Street("Elm Street", HOUSES, 2, "-1330,560 0,560 1510,680"),
    Street("Oak Street", HOUSES, 100, "-1480,980 0,980 1450,1110"),
    Street("Birch Street", HOUSES, 100, "-1750,1400 0,1400 1385,1538"),
    Street("Court", HOUSES, 1, "1450,2600 1100,2620 850,2780 800,3000"),
    Street(
        "Main Street",
        SHOPS,
        1,
        "-4900,520 -3300,250 -1800,150 -600,100 800,150 2200,350 3400,700 4900,820",
        19,
    ),
    Street("Prairie Way", HOUSES, 1, "-1450,-2300 -900,-2180 -400,-2400 290,-2350"),
    Street("Ridge Road", HOUSES, 200, "180,-1750 -600,-1700 -1400,-1600 -2150,-1620 -2650,-2150 -2550,-3050"),
    Street("Sunrise Drive", HOUSES, 21, "1700,260 1750,-400 1500,-830 900,-870 250,-800"),
    Street("Maple Lane", HOUSES, 50, "175,2135 800,2080 1400,2150"),
    Street("River Bend", HOUSES, 1, "-4150,380 -4100,-300 -3600,-560 -2950,-400 -2650,-100 -2650,195"),
    Street("Church Hill Road", HOUSES, 685, "100,1405 60,1900 330,2400 250,2900 420,3700"),
    Street("River Road", SHOPS, 650, "-1300,125 -1350,700 -1750,1400 -1500,1950 -800,2400 -350,3700"),
    Street("Avenue", SHOPS, 60, "1550,240 1480,900 1380,1700 1450,2500 1400,3700"),
    Street("Spring Street", HOUSES, 55, "200,115 250,-700 150,-1500 290,-2300 250,-3050"),
    Street("Way", HOUSES, 2, "-1400,-1600 -1450,-2300 -1300,-3050"),
    Street("Second Street", HOUSES, 1, "-600,100 -600,1390"),
    Street("Third Street", HOUSES, 1, "100,112 100,1405"),
    Street("Fourth Street", HOUSES, 1, "800,150 760,1460"),
    Street("Park Drive", YARDS, 360, "215,-1900 1000,-1950 1800,-2100 2750,-1950"),
    Street("Industrial Drive", YARDS, 400, "3950,770 3950,1500 4020,2200 3950,2795", 6),
    Street("Frontage Road", YARDS, 1, "3150,630 3130,1300 3150,1800 2900,2080 2455,2150"),
    Street("Business Park", YARDS, 1, "2480,2750 3200,2680 3900,2800 4900,2650"),
    Street("Highway", YARDS, 720, "2510,3700 2450,2000 2300,350 2500,-1200 2900,-2400 3000,-3700"),
    Street("County Road", YARDS, 1440, "2345,-350 3300,-380 4900,-150"),
    Street("Pit Road", FARMS, 1, "2750,-1950 3500,-1900 4250,-2150"),
    Street("Farm Lane", FARMS, 1, "-3850,330 -3900,1200 -3500,2000 -3650,2900 -3550,3700"),
    Street("Town Line Road", YARDS, 1000, "-4900,-3050 4900,-3050"),
)

# By lot, from which a case's parcel number comes.
PLOTS = {
    1: Plot(410, "Industrial Drive", "6"),
    2: Plot(88, "Avenue", "6.2"),
    3: Plot(1520, "County Road", "6.75"),
    4: Plot(300, "Main Street", "7.4"),
    5: Plot(2, "Frontage Road", "6"),
    6: Plot(715, "Church Hill Road", "8.1"),
    7: Plot(120, "Spring Street", "6"),
    8: Plot(960, "River Road", "6.5"),
    9: Plot(45, "Sunrise Drive", "6"),
    10: Plot(1877, "Town Line Road", "6"),
    11: Plot(530, "Industrial Drive", "9.25"),
    12: Plot(64, "Maple Lane", "6"),
    13: Plot(2, "Way", "11", "Sample Ridge Road at Sample Way"),
    14: Plot(200, "Main Street", "6"),
    15: Plot(12, "Elm Street", "0.6"),
    16: Plot(14, "Court", "0.5"),
    17: Plot(171, "Spring Street", "0.7"),
    20: Plot(900, "Highway", "6"),
    21: Plot(96, "Prairie Way", "6", "Sample Prairie Way"),
    22: Plot(75, "Main Street", "6"),
    23: Plot(33, "River Bend", "6"),
    24: Plot(2, "Business Park", "6"),
    26: Plot(131, "Farm Lane", "10"),
    40: Plot(77, "Pit Road", "6"),
    41: Plot(3, "Farm Lane", "7"),
    42: Plot(420, "Park Drive", "6"),
    43: Plot(431, "Park Drive", "6"),
    44: Plot(540, "Park Drive", "6"),
}
