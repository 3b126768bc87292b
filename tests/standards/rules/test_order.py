"""The list of rules, which sets the order of findings."""

from importlib import import_module
from pkgutil import walk_packages

from somerset.demo.story import sample_plan
from standards import rules
from standards.check import check_plan
from standards.rules import RULES
from standards.rules.base import Rule


def test_every_rule_that_is_declared_is_listed():
    modules = [import_module(module.name) for module in walk_packages(rules.__path__, "standards.rules.")]
    declared = {value for module in modules for value in vars(module).values() if isinstance(value, Rule)}
    assert declared == set(RULES.values())


def test_findings_come_in_the_order_of_the_list():
    assert list(dict.fromkeys(finding.rule for finding in check_plan(sample_plan({})))) == list(RULES)


def test_the_standards_come_before_the_cross_checks():
    are_cross_checks = [rule.cross_check for rule in RULES.values()]
    assert are_cross_checks == sorted(are_cross_checks)
