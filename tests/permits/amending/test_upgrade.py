"""The released portal's fee rates become amendments, and no fee, finding or deadline changes."""

import io
from datetime import date
from decimal import Decimal

import pytest
from django.core.management import call_command

from casework import datadir
from casework.cases.models import Task
from casework.deadlines.sweep import sweep
from casework.editions.history import adopted
from ordinance.edition import FIRST_EDITION
from permits.amending.acts import SETTLE_EDITION
from permits.applications.models import Application
from permits.fees import ledger
from permits.fees.rates import rate_on
from permits.plans.versions import findings_under
from tests.support import DATA

# As the release had them: each application's rate, its fee, and its last day for a decision.
RELEASED = {
    "First rate": ("$50.00 an acre, and at least $200.00", 300, [date(2027, 1, 13)]),
    "Mistyped rate": ("$70.00 an acre, and at least $250.00", 420, [date(2027, 1, 27)]),
    "Corrected rate": ("$60.50 an acre, and at least $250.00", 363, []),
}
RATES_ON = {(7, 31): "50", (8, 1): "55", (9, 10): "60.50", (11, 30): "60.50", (12, 1): "80"}


def results(findings):
    return {(finding.rule, finding.subject): finding.status for finding in findings}


@pytest.mark.walk
@pytest.mark.django_db(transaction=True)
def test_released_rates_are_carried_over(at, monkeypatch):
    at("2026-09-17")
    monkeypatch.setattr(datadir, "keep_secret_key", lambda key: None)
    call_command("restore", DATA / "fee-rates-backup.zip", stdout=io.StringIO())
    assert sweep().failed == 0

    assert [str(amendment) for amendment in adopted()] == ["Entered late", "Resolution 1", "Resolution 2"]
    assert [rate_on(date(2026, *day)).per_acre for day in RATES_ON] == list(map(Decimal, RATES_ON.values()))
    for title, released in RELEASED.items():
        application = Application.objects.get(case__title=title)
        case, plan = application.case, application.plan
        days = list(case.deadlines.filter(state="running").values_list("due_on", flat=True))
        assert (str(application.fee_rate), ledger.fee(application), days) == released
        assert case.edition.changes_from(FIRST_EDITION).keys() <= {"fee_per_acre", "least_fee"}
        (findings,) = findings_under(plan, case.edition)
        assert results(plan.checks.first().results).items() <= results(findings).items()
    assert not Task.objects.filter(clock=SETTLE_EDITION.name)
