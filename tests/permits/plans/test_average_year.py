"""The average year and the storm sewers, on the portal's pages."""

import pytest
from django.core.files.base import ContentFile

from permits.plans.models import year_settings
from permits.plans.versions import check_version
from tests.standards.hydrology.test_sewers import MODEL
from tests.standards.importers.test_rain_files import INTENSITIES
from tests.standards.test_average_year import HOURS, as_csv
from tests.standards.test_off_site_land import DITCH, with_neighbor
from tests.support import act_url, answers_on, fresh, text_of


def confirm(client, **answers):
    return text_of(
        client.post(
            "/office/average-year/", answers_on(client.get("/office/average-year/")) | answers, follow=True
        )
    )


def test_a_version_keeps_the_record_that_it_was_checked_with(story, as_):
    season = ContentFile(as_csv(hour for hour in HOURS if 3 < hour[0].month < 10).encode(), "summer.csv")
    assert "summer.csv" in confirm(as_("engineer"), rain=season)
    check_version(story.application.plan)
    case = story.application.case_id
    filed, working = (
        text_of(as_("applicant").get(f"/cases/{case}/{page}/")) for page in ("plans/1", "findings")
    )
    assert "26.52 inches" in filed
    assert "has not yet confirmed" in filed
    assert "one season" in working
    assert "Confirmed by Sample Engineer" in working
    assert "snowmelt" in working


def test_wrong_settings_change_nothing(as_):
    assert "add up to 90%" in confirm(as_("engineer"), particles="50% at 0.03\n40% at 3")
    gapped = as_csv(hour for hour in HOURS if hour[0].month not in (4, 5, 6)).encode()
    assert "may be missing" in confirm(as_("engineer"), rain=ContentFile(gapped, "rain.csv"))
    assert not year_settings().confirmed
    assert "Confirmed" in confirm(as_("engineer"), rain=ContentFile(gapped, "rain.csv"), despite_doubts="on")


def test_the_engineer_is_asked_what_unclear_figures_are_and_the_file_is_kept(as_):
    engineer, url = as_("engineer"), "/office/average-year/"
    file = ContentFile(as_csv(INTENSITIES, "time,rain").encode(), "gauge.csv")
    asked = engineer.post(url, answers_on(engineer.get(url)) | {"rain": file})
    assert "What its figures are: The file does not show this" in text_of(asked)
    assert not year_settings().confirmed
    engineer.post(url, answers_on(asked) | {"rain_figures": "intensities", "first_day": "1995-01-01"})
    assert year_settings().record.inches == pytest.approx(
        sum(inches for at, inches in HOURS if at.year == 1995)
    )


def test_trying_a_change_shows_what_it_breaks_and_leaves_the_draft(ready, as_):
    before = ready.application.working_data
    tried = {"pond": 1, "floor": "300", "pool": "0", "orifice_1": "36"}
    page = as_("applicant").get(f"/cases/{ready.application.case_id}/try/", tried)
    results = {key: (old.status, new.status) for key, old, new in page.context["outcome"]["rows"]}
    assert ("pass", "fail") in results.values()
    assert fresh(ready).working_data == before


def reviewed(client, url, **answers):
    shown = client.post(url, answers)
    assert "Nothing has been saved yet" in text_of(shown)
    return client.post(url, answers_on(shown))


def test_pasted_pipes_are_recomputed(ready, as_):
    ready.upload({"storm_sewers": {"intensities": [{"duration_min": 10, "in_per_h": 5}]}})
    reviewed(
        as_("applicant"), act_url(ready, "paste_pipes"), table="A\tB\t2\t0.9\t10\t200\t0.5%\t12\t0.013\t9"
    )
    page = text_of(as_("applicant").get(f"/cases/{ready.application.case_id}/findings/"))
    assert "more than it carries" in page
    assert "9.00 9 2.52" in page
    assert "Line 1, Runoff coefficient" in text_of(
        as_("applicant").post(act_url(ready, "paste_pipes"), {"table": "A\tB\t2\t90"})
    )


def test_a_swmm_model_replaces_only_its_own_stage(ready, as_):
    reviewed(
        as_("applicant"),
        act_url(ready, "import_swmm"),
        stage="post",
        model=ContentFile(MODEL.format(units="CFS").encode(), "site.inp"),
    )
    assert [row["name"] for row in fresh(ready).working_data["subcatchments"]] == ["E1", "E2", "Lot"]


def test_trying_a_change_warns_of_a_reach_that_overflows_and_of_a_range(ready, as_):
    ready.upload(with_neighbor("Ditch") | {"junctions": [DITCH], "infiltration_devices.0.name": "Trench"})
    tried = {"pond": 1, "floor": "7000", "pool": "0", "orifice_1": "12"}
    page = text_of(as_("applicant").get(f"/cases/{ready.application.case_id}/try/", tried))
    assert "Ditch would run over its capacity" in page
    assert "The results below use the low end" in page


def test_the_engineer_sets_what_an_underdrained_filter_earns(as_):
    assert "Confirmed" in confirm(as_("engineer"), pavement_filter_pct="55")
    assert (year_settings().soil_filter_pct, year_settings().pavement_filter_pct) == (80, 55)
    confirm(as_("engineer"), soil_filter_pct="120")
    assert year_settings().soil_filter_pct == 80
