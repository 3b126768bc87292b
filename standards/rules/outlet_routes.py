"""Whether a pond's outlets go where the pond is said to drain."""

from collections.abc import Iterator

from ordinance.names import section
from standards.findings import Finding, Status, listed
from standards.hydrology.network import destinations, title_of
from standards.plan import Plan
from standards.rules.base import rule


@rule("Where outlets drain", cites=section("9(a)(4)d"), cross_check=True)
def outlet_routes(plan: Plan) -> Iterator[Finding]:
    routed = [
        pond
        for pond in plan.ponds or []
        if pond.drains_to and destinations(pond) and any(outlet.drains_to for outlet in pond.outlets or [])
    ]
    if not routed:
        yield Finding(Status.NOT_APPLICABLE, "No outlet has a route apart from its pond's.")
    for pond in routed:
        reached = [to for to in destinations(pond) if to]
        figures = (f"an outlet that drains to {pond.drains_to}", listed(reached), title_of(pond))
        if pond.drains_to in reached:
            yield Finding(Status.PASS, "An outlet drains where the pond does.", *figures)
        else:
            message = (
                f"The pond is said to drain to {pond.drains_to}, but its outlets all drain to "
                f'{listed(reached)}, so the portal sent its water there. Clear "Outlet drains to" on the '
                "outlets that should follow the pond, or change where the pond drains."
            )
            yield Finding(Status.REVIEW, message, *figures)
