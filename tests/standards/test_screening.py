"""Every branch of 15-8-4, from both sides of each threshold."""

from decimal import Decimal

import pytest

from ordinance.edition import FIRST_EDITION
from standards.screening import QUESTIONS, Unanswered, screen

HOME, NEW = "work=home_change zoned_home=yes", "work=new_home zoned_home=yes"
FOLLOWS = "subdivider_permit=yes follows_permit=yes"
CASES = [
    ("in_village=no", "not_covered", "4(b)"),
    ("in_village=unsure", "ask", "4(a)"),
    ("work=minor", "not_covered", "5(a)(28)"),
    ("work=maintenance same_grade=yes disturbed_acres=4.99", "not_covered", "4(a)(2)a"),
    ("work=maintenance same_grade=yes disturbed_acres=5 acres=9", "permit", "4(a)(2)a"),
    ("work=maintenance same_grade=no acres=9", "permit", "4(a)(2)a"),
    ("work=utility aboveground=no", "not_covered", "4(a)(2)b"),
    ("work=utility aboveground=yes acres=1", "permit", "4(a)(2)b"),
    (f"{HOME} disturbed_sf=1999 impervious_sf=999", "excluded", "4(c)(1)c"),
    (f"{HOME} disturbed_sf=2000 acres=1", "permit", "4(c)(1)c"),
    (f"{HOME} disturbed_sf=1999 impervious_sf=1000 acres=1", "permit", "4(c)(1)c"),
    ("work=home_change zoned_home=no acres=1", "permit", "4(a)(1)"),
    (f"{NEW} plat=older acres=0.99", "excluded", "4(c)(1)a"),
    (f"{NEW} plat=older acres=1 subdivider_permit=no", "permit", "4(c)(1)"),
    (f"{NEW} plat=older acres=1 {FOLLOWS}", "excluded", "4(c)(1)b"),
    (f"{NEW} plat=older acres=1 subdivider_permit=yes follows_permit=no", "permit", "4(c)(1)"),
    (f"{NEW} plat=newer {FOLLOWS}", "ask", "4(c)(1)b"),
    (f"{NEW} plat=newer subdivider_permit=no acres=0.5", "permit", "4(c)(1)"),
    (f"{NEW} plat=none acres=0.5", "permit", "4(c)(1)"),
    (f"{NEW} plat=unsure", "ask", "4(a)"),
    ("work=new_home zoned_home=no plat=older facilities=yes follows_plan=yes", "excluded", "4(c)(2)a"),
    ("work=new_other plat=older facilities=yes follows_plan=yes", "excluded", "4(c)(2)a"),
    ("work=new_other plat=older facilities=yes follows_plan=no acres=0.5", "permit", "4(c)(2)a"),
    ("work=new_other plat=older facilities=no acres=0.5", "permit", "4(c)(2)a"),
    ("work=new_other plat=newer acres=0.5", "permit", "4(c)(2)a"),
    ("work=other acres=0.1", "permit", "4(a)(1)"),
]


@pytest.mark.parametrize(("said", "verdict", "clause"), CASES)
def test_each_branch_asks_just_these_questions_and_gives_this_answer(said, verdict, clause):
    stated = {"in_village": "yes"} | dict(pair.split("=") for pair in said.split())
    answers = {key: value if QUESTIONS[key].choices else Decimal(value) for key, value in stated.items()}
    outcome = screen(answers, used := [], FIRST_EDITION)
    assert (outcome.verdict, outcome.citation, used) == (verdict, f"15-8-{clause}", list(answers))
    answers.popitem()
    with pytest.raises(Unanswered, match=used[-1]):
        screen(answers, [], FIRST_EDITION)
