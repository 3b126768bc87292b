"""Adopting an amendment while an application becomes complete, in real transactions."""

from datetime import date
from threading import Event
from time import sleep

import pytest

from casework.editions import adopting
from casework.editions.models import Amendment
from permits.amending.deciding import adopt_amendment
from permits.applications import completeness
from tests.amending import draft
from tests.permits.applications.test_races import on_postgresql, together
from tests.support import deadlines, fresh

pytestmark = [pytest.mark.django_db(transaction=True), on_postgresql]


def adoption(clerk, amendment):
    form = adopt_amendment.form_for(amendment, data={"confirmed": "on"})
    assert form.is_valid()
    return lambda: adopt_amendment.save(clerk, form)


def race(monkeypatch, module, name, first, second):
    """Start the second job once the first has called this function, and before it commits."""
    called, function = Event(), getattr(module, name)

    def slowly(*arguments):
        function(*arguments)
        if not called.is_set():
            called.set()
            sleep(0.3)

    monkeypatch.setattr(module, name, slowly)
    together(first, lambda: called.wait(10) and second())


def test_an_application_that_was_just_ahead_is_named(new_draft, monkeypatch):
    story = new_draft().meet().fill_in().file()
    adopt = adoption(story.clerk, draft("2027-03-01", review=60))
    race(monkeypatch, completeness, "keep_edition", story.pay, adopt)
    assert deadlines(story) == {"deemed_approval": "2027-07-07", "sooner_period": "2027-05-24"}


def test_one_that_was_just_behind_has_the_new_edition(new_draft, monkeypatch):
    story = new_draft().meet().fill_in().file()
    race(monkeypatch, adopting, "restamp", adoption(story.clerk, draft("2027-03-01", review=60)), story.pay)
    assert (fresh(story).case.edition_day, deadlines(story)) == (
        date(2027, 3, 1),
        {"deemed_approval": "2027-05-24"},
    )


def test_two_amendments_of_one_figure_on_one_day_are_not_both_adopted(people, at, monkeypatch):
    at("2027-03-01")
    rivals = (adoption(people["clerk"], draft("2027-04-01", review=days)) for days in (60, 70))
    race(monkeypatch, adopting, "restamp", *rivals)
    assert Amendment.objects.get(state="adopted").figures == {"review": "60 business days"}
