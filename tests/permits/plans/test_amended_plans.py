"""Plan pages, screening and the checks without a case, once the Board has amended the Chapter."""

import json
from contextlib import suppress
from datetime import timedelta
from io import BytesIO, StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import OperationalError
from django.test import Client
from django.urls import reverse
from openpyxl import load_workbook

from casework.localtime import today
from permits.management.commands import check_plan
from permits.plans.guided.editing import items_of
from permits.screening.answers import in_words, query_of, saved_answers, to_save
from somerset.demo.story import SAMPLE_PLAN, sample_plan
from standards.questions.subjects import SUBJECTS
from tests.amending import amend
from tests.editions import ALL_CHANGED, ALL_DIFFERENT, FOUR_STORMS
from tests.support import act_url, body_of, fresh, text_of
from tests.typed_figures import in_text

SCREENING = "/do-i-need-a-permit/"
SHED = "in_village=yes&work=home_change&zoned_home=yes&disturbed_sf=2400&acres=1"


def test_a_drafts_forms_and_workbook_ask_for_the_editions_figures(ready, as_):
    amend(today(), **ALL_CHANGED)
    ready.upload({"method.rainfall_in": None, "method.duration_h": 18, "method.amc": 3})
    client, case = as_("applicant"), ready.application.case
    ready.application.plan_documents.filter(item="pre_maps").delete()  # so that the task says what it needs
    pages = [f"{key}-new" if subject.listed else key for key, subject in SUBJECTS.items()]
    pages += [f"ponds-{key}" for key in items_of(fresh(ready).working_data, SUBJECTS["ponds"])]
    urls = [act_url(ready, "save_plan_page", page) for page in pages]
    urls += [reverse("plan_subject", args=[case.pk, key]) for key in ("method", "infiltration")]
    words = " | ".join(text_of(client.get(url)) for url in [*urls, f"{case.get_absolute_url()}?every_task"])
    assert ("{" in words, set(in_text(words))) == (False, set())
    for expected in ("1,125 feet", "18-hour Type II", "1-year runoff infiltrated", "1 inch to 85 feet"):
        assert expected in words
    form = client.get(act_url(ready, "save_plan_page", "method")).context["form"]
    assert [form.initial[f"storms-{row}-storm"] for row in range(3)] == ["1", "25", "50"]

    content = body_of(client.get(reverse("workbook", args=[case.pk])))
    assert [cell.value for cell in load_workbook(BytesIO(content))["Rainfall"]["A"][1:]] == ["1", "25", "50"]
    upload = {"plan": SimpleUploadedFile("plan.xlsx", content)}
    # With nothing skipped or changed, there is nothing to review.
    assert client.post(act_url(ready, "upload_plan_data"), upload).status_code == 302
    assert fresh(ready).working_data["infiltration"]["two_year"]


def test_an_added_storm_is_charted_on_the_plans_page(ready, as_):
    amend(today(), design_storms=FOUR_STORMS)
    ready.upload({"method.rainfall_in.25": 5.1})
    ready.file()
    page = as_("engineer").get(reverse("plan_version", args=[ready.application.case_id, 1]))
    storms = page.context["hydrology"]["points"][0]["storms"]
    assert [row["storm"] for row in storms if row["results"][0].hydrograph] == ["2", "10", "25", "100"]
    assert "2-year 10-year 25-year 100-year" in text_of(page)


def test_a_saved_screening_keeps_its_edition_and_a_new_one_has_todays(people):
    older = to_save(SHED)
    amend(today(), **ALL_CHANGED)
    newer = to_save("in_village=yes&work=new_home&zoned_home=yes&plat=older&acres=1.2")
    assert saved_answers(older)["acres"] == 1  # which today's rules would not have asked for yet
    page = Client().get(f"{SCREENING}?{query_of(older)}")
    assert "less than 2,000 square feet" in text_of(page)
    assert "has since changed who needs a permit" in text_of(page)
    assert Client().get(f"{SCREENING}?{page.context['query']}").context["key"] == "impervious_sf"
    assert "Before March 17, 2009" in in_words(newer, ALL_DIFFERENT)[3]

    amend(today(), "Ordinance 2027-2", platted_before="2011-01-01")
    page = Client().get(f"{SCREENING}?{query_of(newer)}")
    assert "under 1.35 acres that was platted before March 17, 2009" in text_of(page)
    assert Client().get(f"{SCREENING}?{page.context['query']}").context["key"] == "plat"
    assert Client().get(f"{SCREENING}?{SHED}&edition=unheard-of").context["key"] == "impervious_sf"


def solids_in(result):
    (status,) = (row["status"] for row in result["findings"] if row["rule"] == "tss_reduction")
    return status, result["amendments"]


def command(*arguments):
    output = StringIO()
    with suppress(SystemExit):
        call_command("check_plan", *arguments, str(SAMPLE_PLAN), stdout=output)
    return output.getvalue()


@pytest.mark.parametrize("days_away", [0, 5])
def test_checking_without_a_case_takes_a_date_and_defaults_to_today(people, days_away):
    day = today() + timedelta(days=days_away)
    amend(day, new_solids_pct=99)
    first, amended = ("pass", []), ("fail", ["Ordinance 2027-1"])
    eve = day - timedelta(days=1)
    for when, expected in ((eve, first), (day, amended), (None, first if days_away else amended)):
        url = f"/api/v1/check-plan/?date={when or ''}"
        assert solids_in(Client().post(url, sample_plan().as_data(), "application/json").json()) == expected
        assert solids_in(json.loads(command("--json", *[f"--date={when}"] * bool(when)))) == expected
    assert command(f"--date={day}").endswith("as amended by Ordinance 2027-1.\n")
    assert Client().post("/api/v1/check-plan/?date=soon", {}, "application/json").status_code == 400


def test_check_plan_says_so_when_it_cannot_read_the_amendments(monkeypatch):
    def unreachable(model):
        raise OperationalError

    monkeypatch.setattr(check_plan, "has_table", unreachable)
    assert "as first adopted" in command().splitlines()[-1]
    assert solids_in(json.loads(command("--json"))) == ("pass", None)
