"""The duty to pay a share of off-site costs."""

from collections.abc import Iterator

from casework.accounts.models import Role
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from ordinance.names import section
from permits.applications.models import Application, State
from permits.off_site.models import owed

PAY = duty(
    "charges",
    "Pay the site's share of off-site costs",
    section("7(e)(2)c"),
    owed_by=Role.APPLICANT,
    act="record_charge_payment",
    days=60,
    reminders=(14,),
    target=True,
)


@derives(PAY)
def duty_to_pay(application: Application) -> Iterator[Due]:
    if application.state != State.WITHDRAWN and owed(application) > 0:
        yield Due(PAY, "it was charged")
