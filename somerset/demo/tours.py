"""The three things that the demo offers each role to try."""

from typing import NamedTuple

from django.urls import reverse

from casework.cases.models import Case
from ordinance.names import NAMES


class Thing(NamedTuple):
    """Something to try, and the page that shows it."""

    words: str
    route: str
    case: dict[str, str] | None = None  # what finds the case that its page is of
    rest: tuple[object, ...] = ()  # of its address
    query: dict[str, int] | None = None

    def url(self) -> str | None:
        """Return the page's address, or None if a visitor has changed its case beyond finding."""
        if not self.case:
            return reverse(self.route)
        pk = Case.objects.filter(**self.case).order_by("pk").values_list("pk", flat=True).first()
        return reverse(self.route, args=[pk, *self.rest], query=self.query) if pk else None


class Tour(NamedTuple):
    role: str
    things: tuple[Thing, Thing, Thing]


def _project(name: str) -> dict[str, str]:
    return {"kind": "application", "title": f"Sample {name}"}


# By the handle of the sample person who takes it.
TOURS = {
    "inspector": Tour(
        NAMES.inspector,
        (
            Thing("Decide a case before it approves itself", "case", _project("grocery")),
            Thing(
                "See what a stop work order still lacks",
                "case",
                {"title": "Violation at 3 Sample Farm Lane"},
            ),
            Thing("Pick a round of ponds on the map", "map"),
        ),
    ),
    "engineer": Tour(
        NAMES.engineer,
        (
            Thing("Catch a claimed flow that is wrong", "review", _project("machine shop")),
            Thing("Review each practice's design", "design_review", _project("twelve-lot subdivision")),
            Thing(
                "See what changed in the drawings",
                "compare",
                _project("senior apartments"),
                query={"old_plan": 1, "new_plan": 2},
            ),
        ),
    ),
    "clerk": Tour(
        NAMES.clerk,
        (
            Thing("Print the day's letters as one stack", "todays_mail"),
            Thing("File a forwarded e-mail on its case", "inbox"),
            Thing("Find the pond that has a new owner", "parcel_layers"),
        ),
    ),
    "applicant": Tour(
        "Applicant",
        (
            Thing(
                "Check your plan before you file it",
                "working_findings",
                _project("hardware store"),
            ),
            Thing(
                "Read comments right on your drawing",
                "comment_place",
                _project("garden center"),
                (1,),
            ),
            Thing("Keep a log that knows when it rained", "erosion_log", _project("hotel")),
        ),
    ),
    "commission": Tour(
        f"{NAMES.commission} member",
        (
            Thing(
                "Read the next hearing on one page",
                "appeal_summary",
                {"kind": "appeal", "state": "hearing_set"},
            ),
            Thing(
                "See the findings that a variance needs",
                "appeal_summary",
                {"title": "Variance request: Sample bus garage"},
            ),
            Thing("Look up any paragraph in plain words", "chapter"),
        ),
    ),
}
