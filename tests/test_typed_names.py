"""The names of the Village, its county and its officers, and the Chapter's number, stand in one file."""

import ast
import re
from dataclasses import asdict
from pathlib import Path

from casework.acts.wrapper import ACTS
from ordinance.names import NAMES, with_names

ROOT = Path(__file__).parent.parent
PACKAGES = [
    "somerset",
    "appeals",
    "enforcement",
    "permits",
    "casework",
    "standards",
    "maps",
    "drawings",
    "ordinance",
]
# State law is cited by the state's name, whichever village runs the portal.
OWN_NAMES = [name for key, name in asdict(NAMES).items() if key not in ("state", "state_code")]
TYPED = re.compile("|".join(r"\s+".join(map(re.escape, name.split())) + r"\b" for name in OWN_NAMES))


def names_typed_in(source):
    """Return the names in a module's strings. Comments and docstrings are for developers."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    strings = (node for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return [name for node in strings if node not in docstrings for name in TYPED.findall(node.value)]


def test_a_name_is_found_even_where_its_string_is_split():
    source = '"""The Village Clerk."""\nsay("Ask the Building " f"Inspector {now}", cites="15-8-7")'
    assert sorted(names_typed_in(source)) == ["15-8", "Building Inspector"]


def test_no_module_types_a_name():
    modules = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    typed = {
        str(path.relative_to(ROOT)): names
        for path in modules
        if "migrations" not in path.parts and (names := names_typed_in(path.read_text()))
    }
    assert typed == {}


def test_no_template_or_script_types_a_name():
    scripts = (path for path in (ROOT / "static").rglob("*.js") if "vendor" not in path.parts)
    files = (path for path in (*(ROOT / "templates").rglob("*.*"), *scripts))
    assert {path.name: names for path in files if (names := TYPED.findall(path.read_text()))} == {}


def test_an_acts_page_takes_its_names_from_the_file():
    assert [act.name for act in ACTS.values() if TYPED.search(act.run.__doc__ or "")] == []
    assert with_names("The {engineer} has {review}.") == "The Village Engineer has {review}."
    assert any(NAMES.inspector in act.explains for act in ACTS.values())
