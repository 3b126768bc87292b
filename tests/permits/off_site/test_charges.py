"""A site's share of off-site costs."""

from decimal import Decimal

from permits.off_site.acts.charges import charge_share
from tests.support import letter_text


def test_a_site_bears_its_share_of_off_site_improvements(permitted):
    charge_share(
        permitted.application,
        permitted.inspector,
        kind="off_site",
        work="Culvert",
        cost=Decimal(1000),
        acres=Decimal(6),
        of_acres=Decimal(24),
    )
    assert "share is $250.00 (15-8-8(d)(12))" in letter_text(permitted.application.case, "share")
