"""Which edition is in force, and what it costs to ask."""

from datetime import date

from casework.editions.history import coming, differences, edition_named, edition_on, key_on, todays_edition
from casework.query_cache import query_cache
from casework.village.models import Village
from ordinance.edition import FIRST_EDITION
from tests.amending import amend, draft


def test_an_amendment_holds_from_its_day_and_a_draft_never(db, at):
    at("2027-03-01")
    later, sooner = amend("2027-06-01", review=45), amend("2027-04-01", review=60, lake_ft=75)
    draft("2027-01-01", review=5)
    days = (date(2027, 3, 31), date(2027, 4, 1), date(2027, 6, 1))
    assert [(edition_on(day).review.length, edition_on(day).lake_ft) for day in days] == [
        (90, 50),
        (60, 75),
        (45, 75),
    ]
    assert (todays_edition(), coming(date(2027, 5, 31)), coming(days[2])) == (
        FIRST_EDITION,
        [sooner],
        [sooner, later],
    )


def test_a_key_keeps_its_figures_when_an_amendment_is_entered_late(db):
    amend("2027-04-01", review=60)
    key = key_on(date(2027, 5, 1))
    amend("2027-03-01", lake_ft=75, fee_per_acre=60)
    assert edition_named(key).lake_ft == 50
    assert differences(key, key_on(date(2027, 5, 1))) == ["lake_ft"]


def test_a_page_that_has_read_the_village_asks_nothing_more(db, django_assert_num_queries):
    amend("2020-01-01", review=60)
    todays_edition()
    with query_cache(), django_assert_num_queries(1):
        Village.current()
        assert todays_edition().review.length == 60
