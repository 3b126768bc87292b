"""What is compared: the same states and dates, as the model has them and as the product does."""

from permits.applications.models import Application

STATES = {
    "under_review": "review",
    "awaiting_information": "asked",
    "deemed_approved": "deemed",
    "permitted": "issued",
}
STATUSES = {
    "Permit issued": "active",
    "Deemed approved": "active",
    "Permit expired": "expired",
    "Permit suspended": "suspended",
    "Permit revoked": "revoked",
    "Ordered to stop work": "stopped",
    "Passed final inspection": "finished",
}


def expected(model, today):
    state = model.review(today)
    facts = {"state": state, "complete": model.complete()}
    if state in ("review", "asked"):
        facts |= {
            "last day to decide": model.last_day_to_decide(),
            "first day 90": model.first_day_90(),
            "day 30": model.day_30(),
            "overdue": model.day_30() and today > model.day_30(),
        }
    elif state not in ("incomplete", "withdrawn"):
        facts["decided"] = model.deemed(today) or model.decided
    if last := model.valid_through(today):
        facts |= {
            "permit": model.permit(today),
            "issued": model.issue_date(today),
            "valid through": last,
            "ended": model.finished,
            "expires after": last if today <= last and not model.finished else None,
        }
    for index, order in enumerate(model.orders):
        facts |= {f"order {index} lifted": order.lifted, f"order {index} due": model.comply_by(order)}
    for index, appeal in enumerate(model.appeals):
        facts |= {f"appeal {index} {name}": vars(appeal)[name] for name in ("last_day", "late", "due")}
        facts[f"appeal {index} further"] = (
            appeal.further if appeal.further and today <= appeal.further else None
        )
    return facts


def _open(case):
    return {deadline.clock: deadline for deadline in case.deadlines.filter(state__in=["running", "overdue"])}


def _due(deadlines, *clocks):
    return next((deadlines[clock].due_on for clock in clocks if clock in deadlines), None)


def observed(portal):
    application = Application.objects.get(pk=portal.application.pk)
    clocks, decision = _open(application.case), application.decision
    facts = {
        "state": STATES.get(application.state, application.state),
        "complete": application.complete_on,
        "last day to decide": _due(clocks, "deemed_approval"),
        "first day 90": _due(clocks, "first_period", "deemed_approval"),
        "day 30": _due(clocks, "decision_after_answer"),
        "overdue": (day_30 := clocks.get("decision_after_answer")) and day_30.state == "overdue",
        "decided": decision.decided_on if decision and application.state != "withdrawn" else None,
        "expires after": _due(clocks, "permit_expiry"),
    }
    if permit := application.permit:
        facts |= {
            "permit": STATUSES[permit.status],
            "issued": permit.issued_on,
            "valid through": permit.valid_through,
            "ended": permit.ended_on,
        }
    for index, order in enumerate(portal.orders):
        order.refresh_from_db(fields=["retracted_on"])
        facts[f"order {index} lifted"] = order.retracted_on
        facts[f"order {index} due"] = _due(_open(order.violation.case), "ten_days")
    for index, story in enumerate(portal.appeals):
        appeal, clocks = story.appeal, _open(story.appeal.case)
        facts |= {
            f"appeal {index} last_day": appeal.last_day,
            f"appeal {index} late": appeal.late,
            f"appeal {index} due": _due(clocks, "ch68_review", "hear", "written_decision"),
            f"appeal {index} further": _due(clocks, "time_to_appeal", "time_to_court"),
        }
    return facts
