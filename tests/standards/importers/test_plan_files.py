"""Plan data as JSON, and the `check_plan` command."""

import io
import json

import pytest
from django.core.management import call_command

from somerset.demo.story import SAMPLE_PLAN, sample_plan
from standards.comparison import changes
from standards.importers.plan_file import MOST_BYTES, read_plan_file
from standards.problems import PlanRefused

TEXT = SAMPLE_PLAN.read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    assert read_plan_file(io.BytesIO(TEXT.replace("\n", "\r\n").encode(encoding))).as_data() == json.loads(
        TEXT
    )


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "empty"),
        (b"{", "line 1"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * MOST_BYTES + b"{}", "5 MB"),
        (b'{"format": "somerset-plan/1", "site": {"acres": NaN}}', "site.acres: Must be a finite number"),
        (b'{"format": "somerset-plan/1", "site": {"acres": 1, "acres": 2}}', "given twice"),
        ('{"site": {"name": "Müller"}}'.encode("cp1252"), "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, says):
    with pytest.raises(PlanRefused, match=says):
        read_plan_file(io.BytesIO(content))


def test_every_problem_is_named_by_its_path():
    with pytest.raises(PlanRefused) as refusal:
        sample_plan(
            {
                "site.acers": 1,
                "site.acres": -1,
                "ponds.1.drains_to": "Wet pond",
                "subcatchments.0.drains_to": "Nowhere",
            }
        )
    assert {problem.path for problem in refusal.value.problems} == {
        "site.acers",
        "site.acres",
        "ponds.0.drains_to",
        "subcatchments.0.drains_to",
    }


def test_reordering_rows_is_no_change():
    before = sample_plan().as_data()
    after = sample_plan({"site.acres": 7, "ponds": before["ponds"][::-1]}).as_data()
    assert changes(before, after) == [("Site › Acres", "6", "7")]


def run(*arguments):
    output, status = io.StringIO(), 0
    try:
        call_command("check_plan", *arguments, stdout=output, stderr=output)
    except SystemExit as stop:
        status = stop.code
    return status, output.getvalue()


def test_check_plan_exits_0_1_or_2_and_goes_on_after_a_refusal(db, tmp_path):
    failing = tmp_path / "failing.json"
    failing.write_text(json.dumps(sample_plan({"measures.emergency_overland_flow": False}).as_data()))
    assert run(str(SAMPLE_PLAN))[0] == 0
    status, table = run(str(failing))
    assert (status, table.splitlines()[2].split()[:2]) == (1, ["fail", "emergency_overflow"])
    status, lines = run("--json", str(tmp_path / "absent.json"), str(failing))
    assert (status, ["errors" in json.loads(line) for line in lines.splitlines()]) == (2, [True, False])
