"""A slip in declaring an act or a clock is an error at start-up, and order is declared."""

from dataclasses import replace

from casework.acts.checks import check_act_names, check_acts_fit_their_kinds, check_clocks_are_derived
from casework.acts.wrapper import ACTS, acts_of
from casework.cases import kinds
from casework.cases.kinds import KINDS, kinds_in_lock_order
from enforcement.models import Violation


def test_every_clock_is_derived_from_facts(monkeypatch):
    assert check_clocks_are_derived() == []
    monkeypatch.setattr(KINDS["complaint"].hooks, "deadlines", [])
    (error,) = check_clocks_are_derived()
    assert error.msg.startswith("Nothing starts the clock")


def test_an_act_on_a_tab_that_no_kind_has_or_on_the_wrong_subject_is_an_error(monkeypatch):
    assert check_acts_fit_their_kinds() == []
    monkeypatch.setitem(ACTS, "approve", replace(ACTS["approve"], tabs=("permits",), on=Violation))
    assert [error.msg.split('"')[1] for error in check_acts_fit_their_kinds()] == ["permits", "approve"]


def test_the_order_of_registering_decides_nothing(monkeypatch):
    offered = acts_of("application")
    monkeypatch.setattr("casework.acts.wrapper.ACTS", dict(reversed(ACTS.items())))
    monkeypatch.setattr(kinds, "KINDS", dict(reversed(KINDS.items())))
    assert acts_of("application") == offered
    in_order = [kind.name for kind in kinds_in_lock_order()]
    assert in_order == ["application", "listing", "applicability", "complaint", "violation", "appeal"]


def test_a_misspelt_act_in_a_template_is_an_error(settings, tmp_path):
    assert check_act_names() == []
    (tmp_path / "panel.html").write_text('{% act_link "aprove" %}{% if "withdrw" in acts %}{% endif %}')
    settings.TEMPLATES = [settings.TEMPLATES[0] | {"DIRS": [tmp_path]}]
    assert [error.msg.split('"')[1] for error in check_act_names()] == ["aprove", "withdrw"]
