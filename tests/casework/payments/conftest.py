import pytest

from tests.casework.payments.payer import Payer


@pytest.fixture
def unpaid(_replayed):
    """Filed on Monday, March 1, 2027, and lacking only its fee of $300."""
    return _replayed("unpaid online", lambda draft: draft.file())


@pytest.fixture
def payer(unpaid, stripe, as_):
    return Payer(as_("applicant"), unpaid.application.case, "fee", stripe)
