"""Whether a project needs a permit (15-8-4). The answer is advice: the Building Inspector decides."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from ordinance.edition import FIGURES, Edition
from ordinance.names import NAMES, section
from ordinance.phrases import fill
from standards.choices import Choice
from standards.findings import figure
from standards.hydrology.timeline import SQ_FT_AN_ACRE

SCREENED_BY = {name for name in FIGURES if FIGURES[name].cites.startswith("4(")}
MOST_LIKELY_ACRES, LEAST_LIKELY_SF = 300, 16


class Work(Choice):
    HOME_CHANGE = (
        "home_change",
        "Add to or change a house or duplex lot, such as a shed, garage, patio or driveway",
    )
    NEW_HOME = "new_home", "Build the first house or duplex on a lot"
    NEW_OTHER = (
        "new_other",
        "Build anything else on a lot that has not been built on, including a farm building",
    )
    OTHER = "other", "Other building, paving, grading or clearing, including a subdivision"
    MAINTENANCE = "maintenance", "Routine maintenance, such as repaving or cleaning a ditch"
    UTILITY = "utility", "Lay underground utility lines"
    MINOR = "minor", "Garden at home, repair a private road, or farm the land"


class Answer(Choice):
    YES = "yes"
    NO = "no"
    UNSURE = "unsure", "I am not sure"


class Plat(Choice):
    OLDER = "older", "Before {platted_before}"
    NEWER = "newer", "On or after {platted_before}"
    NONE = "none", "The lot is not part of a plat or certified survey map"
    UNSURE = "unsure", "I am not sure"


class Question(NamedTuple):
    words: str
    choices: type[Choice] | None = Answer
    unit: str = ""
    hint: str = ""

    def options(self, edition: Edition) -> dict[str, str]:
        """Return the words of each answer that can be chosen."""
        return {choice.value: fill(choice.label, edition) for choice in self.choices or ()}


QUESTIONS = {
    "in_village": Question(
        f"Is the land in the {NAMES.village}?",
        hint=f"The Town of {NAMES.post_office} is not the Village. Your tax bill says which.",
    ),
    "work": Question("What do you plan to do?", Work),
    "same_grade": Question("Will the work only keep the original line and grade, capacity or purpose?"),
    "disturbed_acres": Question("How much land will you disturb?", None, "acres"),
    "aboveground": Question("Will you build anything above ground, such as a pump house?"),
    "zoned_home": Question("Is the lot zoned single-family (R-1) or duplex (R-2)?"),
    "disturbed_sf": Question(
        "How much ground will you dig, fill or strip?",
        None,
        "sq ft",
        "Length times width. A 20 by 30 foot patch is 600.",
    ),
    "impervious_sf": Question(
        "How much new roof and pavement will you add?",
        None,
        "sq ft",
        "Count every surface that sheds rain. A 10 by 12 foot shed is 120.",
    ),
    "plat": Question(
        "When was the lot's preliminary plat or certified survey map approved?",
        Plat,
        hint=f"The date is on the plat or map. The {NAMES.clerk} can look it up.",
    ),
    "subdivider_permit": Question(
        f"Did the subdivider get a storm water permit under Chapter {NAMES.chapter}?"
    ),
    "follows_permit": Question("Will you develop the lot as the subdivider's permit says?"),
    "facilities": Question(
        "Did the subdivider build storm water facilities under a plan that the Village approved?"
    ),
    "follows_plan": Question("Will you develop the lot as that approved plan says?"),
    "acres": Question(
        "How large is the whole lot or site?",
        None,
        "acres",
        "All the land in the legal description. One acre is 43,560 square feet.",
    ),
}


def doubt_about(value: Decimal, unit: str) -> str:
    """Return a warning if an area seems to be in the other unit, or nothing if it is believable."""
    if unit == "acres" and value >= MOST_LIKELY_ACRES:
        return (
            f"{figure(value)} acres is a very large site. If you meant {figure(value)} square feet, that is "
            f"{figure(round(value / SQ_FT_AN_ACRE, 4))} in acres."
        )
    if unit == "sq ft" and 0 < value < LEAST_LIKELY_SF:
        return (
            f"{figure(value)} square feet is smaller than a door. If you meant {figure(value, 'acres')}, "
            f"that is {figure(round(value * SQ_FT_AN_ACRE))} in square feet."
        )
    return ""


class Verdict(Choice):
    NOT_COVERED = "not_covered", "You do not need a storm water permit"
    EXCLUDED = "excluded", "You do not need a storm water permit, but you must control erosion"
    ASK = "ask", f"Ask the {NAMES.inspector}"
    PERMIT = "permit", "You most likely need a storm water permit"


class Outcome(NamedTuple):
    verdict: Verdict
    citation: str
    reason: str


class Unanswered(Exception):
    """Screening needs another answer. The argument is the key of the next question to ask."""


class _Unsure(Exception):
    pass


def screen(answers: dict[str, Any], used: list[str], edition: Edition) -> Outcome:
    """Return whether the project needs a permit, or raise Unanswered for the next question.

    `used` gets the questions that mattered, in order.
    """

    def ask(key: str) -> Any:
        if key not in answers:
            raise Unanswered(key)
        if key not in used:
            used.append(key)
        if answers[key] == Answer.UNSURE:
            raise _Unsure
        return answers[key] == Answer.YES if QUESTIONS[key].choices is Answer else answers[key]

    try:
        outcome = _outcome(ask, edition)
    except _Unsure:
        return Outcome(
            Verdict.ASK,
            section("4(a)"),
            "The answer depends on something that you are not sure of. The Village can find it out.",
        )
    if outcome.verdict is Verdict.PERMIT:
        ask("acres")  # for the fee
    return outcome._replace(reason=fill(outcome.reason, edition))


Ask = Callable[[str], Any]


def _permit(reason: str, citation: str = section("4(a)(1)")) -> Outcome:
    return Outcome(
        Verdict.PERMIT,
        citation,
        f"{reason} Any work that is not exempt needs a permit if it changes the runoff from the site.",
    )


def _outcome(ask: Ask, edition: Edition) -> Outcome:
    if not ask("in_village"):
        return Outcome(
            Verdict.NOT_COVERED,
            section("4(b)"),
            f"The Chapter applies only within the Village. Ask your own town, or {NAMES.county}, about "
            "their rules.",
        )
    match ask("work"):
        case Work.MINOR:
            return Outcome(
                Verdict.NOT_COVERED,
                section("5(a)(28)"),
                "Home gardens, normal repair of private roads and farm practices do not count as "
                "disturbing land.",
            )
        case Work.MAINTENANCE:
            if ask("same_grade") and ask("disturbed_acres") < edition.maintenance_under_acres:
                return Outcome(
                    Verdict.NOT_COVERED,
                    section("4(a)(2)a"),
                    "Routine maintenance that disturbs less than {maintenance_under_acres} is exempt.",
                )
            return _permit(
                "Maintenance is exempt only if it keeps things as they were and disturbs less than "
                "{maintenance_under_acres}.",
                section("4(a)(2)a"),
            )
        case Work.UTILITY:
            if ask("aboveground"):
                return _permit(
                    "The underground lines are exempt, but the structures above ground are not.",
                    section("4(a)(2)b"),
                )
            return Outcome(
                Verdict.NOT_COVERED, section("4(a)(2)b"), "Underground utility construction is exempt."
            )
        case Work.HOME_CHANGE:
            return (
                _home_change(ask, edition)
                if ask("zoned_home")
                else _permit("The exclusion for small changes covers only R-1 and R-2 homes.")
            )
        case Work.NEW_HOME:
            return _new_home(ask, edition) if ask("zoned_home") else _new_other(ask)
        case Work.NEW_OTHER:
            return _new_other(ask)
    return _permit("No exemption covers this work.")


def _home_change(ask: Ask, edition: Edition) -> Outcome:
    limits = "less than {disturbed_under_sf} and adds less than {impervious_under_sf} of roof and pavement"
    if (
        ask("disturbed_sf") < edition.disturbed_under_sf
        and ask("impervious_sf") < edition.impervious_under_sf
    ):
        return Outcome(
            Verdict.EXCLUDED,
            section("4(c)(1)c"),
            f"A change to a home's lot is excluded when it disturbs {limits}.",
        )
    return _permit(f"A change to a home's lot is excluded only if it disturbs {limits}.", section("4(c)(1)c"))


def _new_home(ask: Ask, edition: Edition) -> Outcome:
    plat = ask("plat")
    if plat == Plat.OLDER and ask("acres") < edition.home_lot_under_acres:
        return Outcome(
            Verdict.EXCLUDED,
            section("4(c)(1)a"),
            "A first home is excluded on a lot under {home_lot_under_acres} that was platted before "
            "{platted_before}.",
        )
    if plat == Plat.NONE or not (ask("subdivider_permit") and ask("follows_permit")):
        return _permit(
            "A first home is excluded only on an older platted lot under {home_lot_under_acres}, or under "
            "the subdivider's own permit.",
            section("4(c)(1)"),
        )
    if plat == Plat.OLDER:
        return Outcome(
            Verdict.EXCLUDED,
            section("4(c)(1)b"),
            "A first home is excluded when it is built as the subdivider's permit says.",
        )
    return Outcome(
        Verdict.ASK,
        section("4(c)(1)b"),
        "The subdivider's permit may cover your home, but the Chapter says so only for plats approved "
        "before {platted_before}.",
    )


def _new_other(ask: Ask) -> Outcome:
    terms = "a lot platted before {platted_before}, that follows the subdivider's approved storm water plan"
    if ask("plat") == Plat.OLDER and ask("facilities") and ask("follows_plan"):
        return Outcome(Verdict.EXCLUDED, section("4(c)(2)a"), f"First construction is excluded on {terms}.")
    return _permit(f"First construction is excluded only on {terms}.", section("4(c)(2)a"))
