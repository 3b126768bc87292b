"""Rows that are read together, and filtered in memory, must be what the database would have answered."""

from datetime import date
from decimal import Decimal

import pytest
from django.db.models import F, Q
from hypothesis import given
from hypothesis import strategies as st

from permits.applications.models import Application
from somerset.core.cases.models import Case
from somerset.core.clocks.models import Closure, office_calendar
from somerset.core.reading import only_reading
from somerset.core.reading.related import fetch_related
from somerset.core.village.models import Village

DAYS = st.sampled_from([date(2027, 3, 1), date(2027, 3, 2), date(2027, 7, 7), "2027-08-28"])
STATES = st.sampled_from(["running", "met", "stopped"])
CONDITIONS = st.fixed_dictionaries(
    {},
    optional={
        "state": STATES,
        "state__in": st.lists(STATES),
        "business": st.booleans(),
        "next_on": st.none() | DAYS,
        "next_on__isnull": st.booleans(),
        "next_on__in": st.lists(st.none() | DAYS),
        "case__due_on__lte": DAYS,
        **dict.fromkeys(("next_on__lt", "next_on__gte", "due_on__gt"), DAYS),
    },
)


def fetched(*lookups):
    fetch_related(case := Case.objects.get(kind="application"), lookups)
    return case


def test_a_list_in_memory_filters_as_the_database_does(permitted, django_assert_num_queries):
    permitted.guarantee().inspect("construction", "Reset the fence.")
    plain, read = Case.objects.get(), fetched("deadlines")
    assert {each.next_on is None for each in plain.deadlines.all()} == {True, False}

    @given(st.lists(st.tuples(st.sampled_from(["filter", "exclude"]), CONDITIONS.map(first_two)), max_size=2))
    def agree(steps):
        def answers(rows):
            for how, conditions in steps:
                rows = getattr(rows, how)(**conditions)
            return list(rows), rows.first(), rows.last(), rows.count(), rows.exists(), list(rows.reverse())

        expected = answers(plain.deadlines.all())
        with django_assert_num_queries(0):
            assert answers(read.deadlines.all()) == expected

    agree()


def first_two(conditions):
    return dict(list(conditions.items())[:2]) or {"business": True}


@pytest.mark.parametrize(
    "ask",
    [
        lambda rows: rows.filter(Q(business=True) | Q(state="met")),
        lambda rows: rows.filter(title__icontains="PERMIT"),
        lambda rows: rows.filter(due_on__year=2027),
        lambda rows: rows.exclude(due_on__gt=F("started_on")),
        lambda rows: rows.filter(case__letters__kind="permit"),
        lambda rows: rows.filter(case__in=Case.objects.all()),
        lambda rows: rows.exclude(state="met").reverse().values_list("title"),
        lambda rows: Case.objects.filter(deadlines__in=rows.filter(state="running")),
    ],
)
def test_what_memory_cannot_answer_goes_to_the_database(permitted, ask):
    assert list(ask(fetched("deadlines").deadlines.all())) == list(ask(Case.objects.get().deadlines.all()))


def test_each_level_of_lookups_takes_one_query(permitted, django_assert_num_queries):
    with django_assert_num_queries(1 + 2):
        case = fetched(
            "events__actor",
            "site__parcels",
            "application__permits__decision",
            "application__decisions__by",
        )
        names = {each.actor.name for each in case.events.all() if each.actor}
        assert case.application.permit.decision.by.name in names
        assert case.site.parcel_numbers == "181-9001-00-000"


def test_text_and_amounts_come_back_exactly(story):
    odd = 'Pond "2"\\ 50% %s (Müller) \U0001f327\n\t{"a": [1]}'
    Application.objects.update(description=odd, screening={"acres": 0.1, "said": odd})
    story.application.ledger.create(kind="adjustment", amount=Decimal("999999999.90"), on=date(2027, 3, 1))
    application = fetched("application__ledger").application
    assert (application.description, application.screening) == (odd, {"acres": 0.1, "said": odd})
    assert str(application.ledger.last().amount) == "999999999.90"


def test_the_offices_lists_share_one_query_and_are_never_kept(people, django_assert_num_queries):
    with only_reading(), django_assert_num_queries(1):
        assert Village.current().address == "1 Sample Street"
        assert not office_calendar().closed_for(date(2027, 3, 2))
    Closure.objects.create(name="Election", month=3, day=2)
    with only_reading():
        assert office_calendar().closed_for(date(2027, 3, 2))
