"""Guided forms and imports, through their pages."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from permits.plans.guided.editing import items_of
from somerset.demo.story import sample_plan
from standards.importers.workbook_writer import write_workbook
from standards.questions.subjects import SUBJECTS
from tests.support import ROOT, act_url, answers_on, fresh, text_of


def page_of(story, subject, name):
    key = next(
        key
        for key, row in items_of(story.application.working_data, SUBJECTS[subject]).items()
        if row["name"] == name
    )
    return f"{subject}-{key}"


def change(client, url, **answers):
    return client.post(url, answers_on(client.get(url)) | answers, follow=True)


def test_saving_every_page_unchanged_changes_nothing(ready, as_):
    before, client = ready.application.working_data, as_("applicant")
    for subject in SUBJECTS.values():
        for item in (
            [f"{subject.key}-{key}" for key in items_of(before, subject)] if subject.listed else [subject.key]
        ):
            assert "Saved." in text_of(change(client, act_url(ready, "save_plan_page", item))), item
    assert fresh(ready).working_data == before


def test_a_page_shows_its_own_findings_when_it_is_saved(ready, as_):
    page = text_of(
        change(
            as_("applicant"),
            act_url(ready, "save_plan_page", "measures"),
            measures_emergency_overland_flow="False",
        )
    )
    assert "Emergency overland flow Does not meet" in page
    assert "Peak flow" not in page


def test_an_error_is_at_its_field_and_loses_no_answer(ready, as_):
    url = act_url(ready, "save_plan_page", page_of(ready, "subcatchments", "P1"))
    form = change(as_("applicant"), url, **{"covers-1-cn": "120", "tc_min": "9 min"}).context["form"]
    assert (form.errors, form["tc_min"].value()) == ({"covers-1-cn": ["Must be at most 100."]}, "9 min")


def test_what_drains_to_a_pond_follows_a_new_name_and_is_cleared_by_a_removal(ready, as_):
    change(
        as_("applicant"),
        act_url(ready, "save_plan_page", page_of(ready, "ponds", "Wet pond")),
        name="Mill pond",
    )
    assert fresh(ready).working_data["subcatchments"][2]["drains_to"] == "Mill pond"
    change(as_("applicant"), act_url(ready, "remove_plan_item", page_of(ready, "ponds", "Mill pond")))
    assert "drains_to" not in fresh(ready).working_data["subcatchments"][2]


def test_the_second_editor_of_a_page_is_told_and_other_pages_do_not_clash(ready, as_, inspect):
    client, url = as_("applicant"), act_url(ready, "save_plan_page", "site")
    mine = answers_on(client.get(url)) | {"site_acres": "7"}
    change(client, act_url(ready, "save_plan_page", "measures"), measures_sediment_controls="False")
    change(client, url, site_acres="6.5", site_disturbed_acres="4.5")
    told = client.post(url, mine)
    assert "Whole site (acres): They entered “6.5”." in text_of(told)
    assert (fresh(ready).working_data["site"]["acres"], inspect(told.content.decode())) == (6.5, [])
    client.post(url, answers_on(told))
    assert (
        fresh(ready).working_data["site"]["acres"],
        ready.application.working_data["measures"]["sediment_controls"],
    ) == (7, False)


def test_a_workbook_replaces_nothing_until_its_changes_are_confirmed(ready, as_, inspect):
    client, url = as_("applicant"), act_url(ready, "upload_plan_data")
    assert client.get(reverse("workbook", args=[ready.application.case_id])).getvalue().startswith(b"PK")
    shown = client.post(
        url,
        {"plan": SimpleUploadedFile("Plan.XLSX", write_workbook(sample_plan({"site.acres": 9}).as_data()))},
    )
    assert "Site › Acres 6 9" in text_of(shown)
    assert (fresh(ready).working_data["site"]["acres"], inspect(shown.content.decode())) == (6, [])
    client.post(url, answers_on(shown))
    assert fresh(ready).working_data["site"]["acres"] == 9


def test_a_report_is_mapped_reviewed_and_confirmed_and_leaves_the_other_stage_alone(ready, as_, inspect):
    ready.upload({"subcatchments.2.tc_min": 30})
    client, url, before = as_("applicant"), act_url(ready, "import_report"), ready.application.working_data
    mapping = client.post(
        url,
        {
            "report": SimpleUploadedFile(
                "Report.txt", (ROOT / "somerset/demo/hydrocad-proposed.txt").read_bytes()
            )
        },
    )
    assert (answers_on(mapping)["model-0"], answers_on(mapping)["point-5"]) == ("post", "North ditch")
    review = client.post(url, answers_on(mapping) | {"stage-2": "out"})
    for words in (
        "Time of concentration (min) 30 8",
        "Subcatchment 3S (P3), which you left out",
        "coefficient is taken as 3.27",
    ):
        assert words in text_of(review)
    assert (fresh(ready).working_data, inspect(review.content.decode())) == (before, [])
    client.post(url, answers_on(review))
    after = fresh(ready).working_data
    assert [subcatchment["name"] for subcatchment in after["subcatchments"]] == ["E1", "E2", "P1", "P2"]
    assert after["discharge_points"] == before["discharge_points"]


def test_the_second_editor_of_something_removed_is_told_that_saving_adds_another(ready, as_):
    client, url = as_("applicant"), act_url(ready, "save_plan_page", page_of(ready, "subcatchments", "P1"))
    mine = answers_on(client.get(url))
    change(client, url.replace("save_plan_page", "remove_plan_item"))
    assert "removed or replaced this subcatchment" in text_of(client.post(url, mine))


def test_digits_that_cannot_be_stored_do_not_make_a_stage_rise(ready, as_):
    url = act_url(ready, "save_plan_page", page_of(ready, "ponds", "Wet pond"))
    assert "must be higher" in text_of(
        change(as_("applicant"), url, **{"stages-1-elevation_ft": "872.00000000000001"})
    )


def test_each_tab_resumes_its_own_typing_and_none_returns_once_saved(ready, as_):
    client, url = as_("applicant"), act_url(ready, "save_site")
    tabs = [answers_on(client.get(url)) | {"address": address} for address in ("First", "Second")]
    for typed in tabs:
        assert client.post(url, typed, headers={"X-Autosave": "1"}).status_code == 204
    assert answers_on(client.get(url))["address"] == "200 Main Street"
    first = f"{url}?typing={tabs[0]['once']}"
    change(client, first)
    assert fresh(ready).case.site.address == "First"
    assert [str(draft.token) for draft in client.get(url).context["left_off"]] == [tabs[1]["once"]]
