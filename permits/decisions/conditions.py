"""The conditions of every permit (15-8-8(d)), in plain words. The Chapter's own text governs."""

from ordinance.edition import Edition
from ordinance.names import NAMES, section
from ordinance.phrases import fill

STANDARD_CONDITIONS = {
    1: (
        "By holding this permit you accept these conditions. If you break one, the Village may suspend or "
        "revoke the permit after telling you in writing. You may appeal that."
    ),
    2: "You must still obey every other federal, state and local law that applies.",
    3: (
        "Design and install every storm water measure as the approved plan, this permit and the Chapter's "
        "standards require. The Chapter calls for them before land is disturbed; follow the approved "
        "installation schedule."
    ),
    4: (
        f"Tell the {NAMES.inspector} at least {{work_notice}} before you start work, and within "
        "{completion_notice} after the storm water practices are finished. Give any other notice that a "
        "special condition asks for."
    ),
    5: (
        f"Have a licensed professional engineer, who is not the {NAMES.engineer} or the "
        f"{NAMES.inspector}, certify the work as built. It must pass the Village's final inspection. The "
        "Village will tell you in writing what must change, and when it has passed."
    ),
    6: (
        "Tell the Village before you make any significant change to the approved plan. It may require its "
        "approval first."
    ),
    7: (
        f"Maintain every practice as the plan says, until the {NAMES.board} or a later owner takes it over "
        "under the maintenance agreement."
    ),
    8: (
        "You authorize the Village to do any work needed to bring the measures into line with the plan. "
        "You consent to the cost being taken from your financial guarantee, or charged or assessed "
        "against the property under Wis. Stat. 66.0627 or 66.0703, and you waive notice and hearing under "
        "Wis. Stat. 66.0703(7)."
    ),
    9: (
        "If the Village directs, repair at your own cost any runoff damage to adjoining roads, "
        "rights-of-way, drainage ways and other municipal facilities that comes from not following the "
        "plan."
    ),
    10: "Let the Village or its designee onto the property to inspect it.",
    11: (
        "If the plan changes the direction, hydrology, peak rate, volume, sediment or temperature of "
        "runoff, the Village may require you to make legal arrangements with the owners affected, to "
        "protect property and public safety."
    ),
    12: (
        "Pay for and install all required drainage, runoff and erosion control improvements, and pay your "
        "share of off-site drainage improvements as the Village determines it."
    ),
    13: "Keep a copy of the storm water plan at the job site while work is going on.",
    14: (
        "During active construction, inspect the practices at least {log_interval:often}, and within "
        "{log_rain_hours} after each rain of {log_rain_in} or more that "
        "causes runoff. Make the repairs needed. Keep an erosion control log with the findings, the date, "
        "the inspector's name and the phase of construction."
    ),
    15: "In a flood hazard area on the Official Map, follow the Village's floodplain zoning standards.",
    16: (
        "If the Village directs, repair at your own cost any runoff damage to adjoining properties, "
        "municipal facilities and drainage systems that comes from not following the plan."
    ),
    17: f"If you do not comply with this permit, you face the enforcement and penalties of {section('13')}.",
}


def standard_conditions(edition: Edition) -> dict[int, str]:
    """Return the conditions by their numbers, with an edition's figures."""
    return {number: fill(text, edition) for number, text in STANDARD_CONDITIONS.items()}
