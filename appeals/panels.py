"""What an appeal's page shows, and what the contested case's page shows of it."""

from appeals.filing_days import last_day_to_file
from appeals.models import Appeal, Procedure
from appeals.state_machine import PENDING
from appeals.variances import variances_left_behind, variances_of
from casework.accounts.models import Role
from casework.cases.kinds import (
    PanelContext,
)
from casework.cases.subjects import Subject
from permits.applications.models import Application, State
from permits.maintenance.renewal import conditions_set_on_appeal


def _is_staff(roles: set[Role]) -> bool:
    return bool(roles) and Role.APPLICANT not in roles


def has_proceedings(appeal: Appeal, roles: set[Role]) -> bool:
    """Say whether there are hearings to show or, for staff, to set. A request for review has none."""
    return appeal.kind != Appeal.Kind.REVIEW and (_is_staff(roles) or appeal.hearings.exists())


def proceedings_panel(appeal: Appeal, roles: set[Role]) -> PanelContext:
    """Show the hearings and motions."""
    hearings = appeal.hearings.select_related("meeting").prefetch_related("present", "recused")
    motions = appeal.motions.filter(struck=False).select_related("meeting")
    return {"hearings": hearings, "motions": motions, "staff": _is_staff(roles)}


def appeals_panel(subject: Subject, roles: set[Role]) -> PanelContext:
    """Show, on a contested case, each filing about it."""
    appeals = subject.case.appeals.prefetch_related("case")
    return {"appeals": appeals, "pending": PENDING} if appeals else None


def to_carry_out_panel(subject: Subject, roles: set[Role]) -> PanelContext:
    """Show, on a contested case, the decisions that the Building Inspector has yet to carry out."""
    appeals = list(subject.case.appeals.filter(to_carry_out=True).prefetch_related("case"))
    return {"appeals": appeals} if appeals else None


def variances_panel(application: Application, roles: set[Role]) -> PanelContext:
    """Show the variances and conditions that apply to an application, and those on its land that do not."""
    context = {
        "variances": list(variances_of(application)),
        "conditions": conditions_set_on_appeal(application),
        "elsewhere": list(variances_left_behind(application)),
    }
    return context if any(context.values()) else None


def time_to_appeal_panel(application: Application, roles: set[Role]) -> PanelContext:
    """Show the last day to appeal a disapproval, until an appeal or a request for review is filed."""
    if application.state != State.DISAPPROVED:
        return None
    days, decided_on = Procedure.current().days_to_appeal, application.decisions.latest("id").decided_on
    if application.case.appeals.filter(filed_on__gte=decided_on).exclude(kind=Appeal.Kind.VARIANCE).exists():
        return None
    return {"days": days, "decided_on": decided_on, "last_day": last_day_to_file(decided_on, days)}
