"""The regional treatment option, 15-8-7(e)."""

from collections.abc import Iterator

from ordinance.names import section
from standards.findings import Finding, Status, listed
from standards.plan import Plan
from standards.rules.base import rule
from standards.rules.unknowns import missing

CONDITIONS = {
    "system_plan_approved": "is covered by a system plan that the Village approved",
    "in_place": "is in place",
    "adequately_sized": "is large enough",
    "maintainer_obligated": "has someone legally bound to maintain it",
    "easements_recorded": "has its easements recorded",
}


@rule("Off-site facility", cites=section("7(e)(2)"))
def off_site(plan: Plan) -> Iterator[Finding]:
    if plan.off_site_facilities is None:
        yield missing("the off-site facilities that the plan relies on (or say that there are none)")
    elif not plan.off_site_facilities:
        yield Finding(Status.NOT_APPLICABLE, "The plan relies on no off-site facility.")
    for facility in plan.off_site_facilities or []:
        answers = {words: getattr(facility, field) for field, words in CONDITIONS.items()}
        if unmet := [words for words, answer in answers.items() if answer is False]:
            status, message = Status.FAIL, f"Treat the runoff on site, unless the facility {listed(unmet)}."
        elif unknown := [words for words, answer in answers.items() if answer is None]:
            status, message = Status.MISSING, f"State whether the facility {listed(unknown)}."
        else:
            status = Status.REVIEW
            message = "The Village must approve the use of this facility and set a fee."
        met = sum(answer is True for answer in answers.values())
        yield Finding(status, message, f"all {len(answers)} conditions", f"{met} met", facility.name)
