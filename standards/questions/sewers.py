"""The questions about storm sewers."""

from standards.questions.base import PlanSubject, Table, number, text

INTENSITIES = Table(
    "storm_sewers.intensities",
    "Sewer intensities",
    "intensity",
    (number("duration_min", "Duration", "minutes"), number("in_per_h", "Intensity", "in/h")),
    hint="From the shortest duration up. A shorter time takes the first row.",
)
PIPES = Table(
    "storm_sewers.pipes",
    "Sewer pipes",
    "pipe",
    (
        text("upper_end", "From"),
        text("lower_end", "To"),
        number("acres", "Area", "acres", "What enters at its upper end. If none: 0."),
        number("runoff_coefficient", "Runoff coefficient"),
        number("inlet_time_min", "Inlet time", "minutes"),
        number("length_ft", "Length", "ft"),
        number("slope", "Slope", "ft/ft"),
        number("diameter_in", "Diameter", "in"),
        number("n", "Roughness", hint="Manning's n."),
        number("flow_cfs", "Claimed flow", "cfs"),
    ),
    known_by=("upper_end", "lower_end"),
)
SEWERS = PlanSubject(
    "storm_sewers",
    "Storm sewers",
    "If you list the pipes, the portal recomputes them by the Rational Method.",
    ("sewer_capacity",),
    (number("storm_sewers.storm_years", "Design storm for the sewers", "years"),),
    (INTENSITIES, PIPES),
    optional=True,
)
