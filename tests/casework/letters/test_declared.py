"""Every call that writes to someone about a case says what fact it tells."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

from casework.letters.facts import fact_of_kind

ROOT = Path(__file__).parents[3]
APPS = ("casework", "permits", "enforcement", "appeals", "somerset")
# Each function that writes a letter, and which of its arguments is the kind.
KIND_AT = {"issue_letter": 1, "write_notice": 1, "issue": 1, "issue_receipt": 1, "write_to_both_sides": 2}
# A clock calls these, inside `reminding_of`.
REMINDERS = {
    "tell_whoever_owes",
    "tell_responsible_party",
    "_remind",
    "_remind_applicant",
    "_warn_of_lapse",
    "_ask_for_report",
}


def _kind(node, module):
    """Return the kind of letter that an argument names, or None if its caller supplies it."""
    if isinstance(node, ast.JoinedStr):
        node = node.values[0]
    if isinstance(node, ast.Name) and node.id.isupper():
        return getattr(import_module(module), node.id)
    return node.value if isinstance(node, ast.Constant) else None


def undeclared(source, module=""):
    for function in ast.parse(source).body:
        if not isinstance(function, ast.FunctionDef) or function.name in REMINDERS:
            continue
        for call in (node for node in ast.walk(function) if isinstance(node, ast.Call)):
            name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
            given = {keyword.arg for keyword in call.keywords}
            if given & {"tells", "letter"}:
                continue
            if name in ("notify_parties", "notify_site") or (name == "notify" and "case" in given):
                yield f"{module}.{function.name}: a notice with no `tells`"
            elif name in KIND_AT and len(call.args) > KIND_AT[name] and "ctx" in ast.unparse(call.args[0]):
                kind = _kind(call.args[KIND_AT[name]], module)
                if kind and not fact_of_kind(kind):
                    yield f'{module}.{function.name}: no fact is `told_by` "{kind}"'


def test_every_letter_and_notice_says_what_it_tells():
    paths = {path.relative_to(ROOT) for app in APPS for path in (ROOT / app).rglob("*.py")}
    paths.remove(Path("casework/letters/outbox.py"))  # which passes on what its callers say
    found = [
        fault
        for path in sorted(paths)
        for fault in undeclared((ROOT / path).read_text(), ".".join(path.with_suffix("").parts))
    ]
    assert found == []


@pytest.mark.parametrize(
    "call", ['write_notice(ctx, "new_kind", "A", "B")', 'notify_parties(case, "A", "B")']
)
def test_one_that_does_not_is_found(call):
    assert len(list(undeclared(f"def act(ctx): {call}"))) == 1
