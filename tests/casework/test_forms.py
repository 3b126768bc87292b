import pytest
from django.core.exceptions import ValidationError

from casework.forms import PhoneField


@pytest.mark.parametrize(
    "typed",
    [
        *("715-555-0100", "(715) 555-0100", "715.555.0100", "7155550100", "715/555/0100", "715–555–0100"),
        *("555-555-5555", "1-715-555-0100", "17155550100", "+1 715 555 0100", "+715 555 0100"),
        *("715-555-0100 ext. 12", "7155550100x12", "715-555-0100 #12", "715-555-0100-12"),
        *("715-555-0100 (cell)", "Pat, 9-5: 715-555-0100", "715-555-0100/0101", "715-555-0100 or 555-0101"),
        *("+44 20 7946 0958", "+44 (0)20 7946 0958", "011 44 20 7946 0958", "0044 20 7946 0958"),
        *("44 20 7946 0958", "020 7946 0958", "+52 1 55 1234 5678", "+299 32 10 00"),
    ],
)
def test_a_telephone_number_is_kept_as_it_was_typed(typed):
    assert PhoneField().clean(typed) == typed


@pytest.mark.parametrize(
    "typed", ["555-0100", "715-555-010", "555-0100 ext. 123", "715-555-01000", "none", "+"]
)
def test_a_telephone_number_that_cannot_be_dialed_is_refused(typed):
    with pytest.raises(ValidationError, match="area code"):
        PhoneField().clean(typed)
