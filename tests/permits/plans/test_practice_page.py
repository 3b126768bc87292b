"""A practice is entered once, on a page that asks what its kind needs. No script runs here."""

import re

import pytest
from django.urls import reverse

from casework.acts.merging import as_text
from permits.applications.models import Application
from permits.plans.guided.editing import _by_key
from somerset.demo.story import sample_plan
from standards.check import check_plan
from standards.validation import validate_plan
from tests.permits.applications.test_shared_drafts import Tab
from tests.permits.plans.test_plan_entry import page_of
from tests.support import act_url, answers_on, fresh, submit, text_of

BASIN = "Infiltration basin"
NO_KINDS = {"ponds.0.kind": None, "ponds.1.kind": None}
STAGES = {
    **{"stages-0-elevation_ft": "870", "stages-0-area_sf": "900"},
    **{"stages-1-elevation_ft": "872", "stages-1-area_sf": "1500"},
}
CHANNEL = {"length_ft": 200, "slope": 0.02, "n": 0.03, "bottom_width_ft": 4, "side_slope": 3, "depth_ft": 1.5}


@pytest.fixture
def plan(ready):
    """Make the working copy the sample as the release had it, with these changes."""

    def store(changes=None):
        Application.objects.update(working_data=sample_plan(NO_KINDS | (changes or {})).as_data())
        return fresh(ready).working_data

    store()
    return store


@pytest.fixture
def opened(ready, plan, as_):
    client = as_("applicant")

    def open_page(name="", subject="ponds"):
        fresh(ready)
        item = page_of(ready, subject, name) if name else f"{subject}-new"
        return Tab(client, act_url(ready, "save_plan_page", item))

    return open_page


def saved(story):
    return fresh(story).working_data


def listed(story, client, subject="ponds"):
    return text_of(client.get(reverse("plan_subject", args=[story.application.case_id, subject])))


def test_each_kind_is_asked_only_what_it_needs(opened, inspect):
    words = ("Karst", "Permanent pool", "as its maker states", "Bottom width", "Type of outlet")
    needs = {
        "": [],
        "wet_pond": ["Permanent pool", "Type of outlet"],
        "separator": ["as its maker states"],
        "swale": ["Bottom width"],
        "bioretention": ["Karst", "Type of outlet"],
    }
    for kind, needed in needs.items():
        text = (page := opened()).send(kind=kind, ask_again="")
        assert [asked for asked in words if asked in text] == needed, kind
    assert inspect(page.page.content.decode()) == []
    assert "Karst" not in page.send(ask_again="", **{"outlets-0-filtered": "True"})


def test_a_cell_is_typed_once_and_judged_as_a_device(ready, opened):
    page = opened()
    assert "call for more questions" in page.send(name="Cell", kind="bioretention")
    assert len(saved(ready)["ponds"]) == 2
    weir = {"outlets-1-invert_ft": "871", "outlets-1-length_ft": "6"}
    page.send(location="Lot 3", soil="B", usual="on", **STAGES, **weir, **{"outlets-0-rate_in_per_h": "0.5"})
    assert saved(ready)["infiltration_devices"][1] == {
        **{"name": "Cell", "location": "Lot 3", "soil": "B"},
        **{"contaminated_soil": False, "karst": [], "wells": []},
    }
    findings = {
        finding.rule: finding
        for finding in check_plan(validate_plan(saved(ready)))
        if finding.subject == "Cell"
    }
    assert findings["infiltration_data"].provided == "900 sq ft, 1 ft deep, soil B, 0.5 in/h"
    assert findings["groundwater_separation"].status == "missing"
    assert (
        len(
            re.findall(
                r"<(?:input(?![^>]*hidden)|select|textarea|button)", opened("Cell").page.content.decode()
            )
        )
        < 100
    )


def test_what_is_only_proposed_is_not_saved_and_meets_no_standard(ready, opened, as_):
    page = opened()
    page.send(name="Basin", kind="infiltration_basin", ask_again="")
    page.send()
    assert saved(ready)["ponds"][2] == {"name": "Basin", "stage": "post", "kind": "infiltration_basin"}
    Application.objects.update(working_data=None)
    for subject in ("method", "measures", "water_quality"):
        Tab(as_("applicant"), act_url(ready, "save_plan_page", subject)).send()
    assert saved(ready) == {"format": "somerset-plan/1"}


def test_the_proposed_outlets_follow_the_kind_until_one_is_filled_in(opened):
    page = opened()
    for kind, invert in (("wet_pond", ""), ("rain_garden", ""), ("dry_pond", "871")):
        page.send(kind=kind, ask_again="kind", **({"outlets-1-invert_ft": invert} if invert else {}))
    assert answers_on(page.page)["outlets-0-type"] == "exfiltration"


def test_one_tick_gives_the_villages_storms_and_overrides_no_answer(ready, as_):
    Application.objects.update(working_data=None)
    page = Tab(as_("applicant"), act_url(ready, "save_plan_page", "method"))
    page.send(usual="on", method_distribution="mse3", **{"storms-2-method_rainfall_in": "7.3"})
    assert saved(ready)["method"] == {
        **{"distribution": "mse3", "duration_h": 24, "amc": 2},
        "rainfall_in": {"2": 2.82, "10": 4.12, "100": 7.3},
    }


def test_renaming_and_removing_reach_every_part(ready, opened):
    Application.objects.update(shown_on={BASIN: [1, 4]})
    opened(BASIN).send(name="North basin")
    assert fresh(ready).shown_on["North basin"] == [1, 4]
    data = saved(ready)
    assert {data["infiltration_devices"][0]["name"], data["ponds"][0]["drains_to"]} == {"North basin"}
    page = opened("North basin")
    submit(page.client, page.url.replace("save_plan_page", "remove_plan_item"))
    data = saved(ready)
    assert (data["infiltration_devices"], len(data["ponds"]), "drains_to" in data["ponds"][0]) == (
        [],
        1,
        False,
    )


def test_once_it_has_a_kind_its_repeated_figures_follow_its_outlets(ready, plan, opened):
    plan({"infiltration_devices.0.area_sf": 5000})
    opened(BASIN).send(kind="infiltration_basin", **{"outlets-0-rate_in_per_h": "0.4"})
    device = saved(ready)["infiltration_devices"][0]
    assert [device.get(field) for field in ("area_sf", "depth_ft", "rate_in_per_h")] == [5000, None, None]


@pytest.mark.parametrize(("choice", "devices"), [("keep", 1), ("remove", 0)])
def test_answers_that_a_new_kind_does_not_need_are_asked_about(ready, plan, opened, choice, devices):
    before, page = plan(), opened(BASIN)
    page.send(kind="dry_pond", remove="outlets-0-")
    assert "has answers about the ground that it soaks into" in page.send()
    assert (page.errors, saved(ready)) == ({"unneeded"}, before)
    page.send(unneeded=choice)
    assert len(saved(ready)["infiltration_devices"]) == devices
    assert ("go on using them" in text_of(opened(BASIN).page)) == (choice == "keep")


def test_a_pond_becomes_a_swale_only_by_giving_up_its_storage(ready, opened):
    page = opened("Wet pond")
    assert "cannot have" in page.send(kind="swale", ask_again="")
    page.send(unneeded="keep")
    assert page.errors == {"unneeded"}
    page.send(unneeded="remove", **{f"reach_{size}": str(value) for size, value in CHANNEL.items()})
    swale = {"name": "Wet pond", "stage": "post", "drains_to": BASIN, "kind": "swale", "reach": CHANNEL}
    assert (saved(ready)["junctions"], len(saved(ready)["ponds"])) == ([swale], 1)
    assert "Wet pond Swale." in listed(ready, page.client)
    assert "Wet pond" not in listed(ready, page.client, "junctions")


def test_a_pipe_reach_and_a_box_culvert_can_be_entered(ready, opened):
    pipe = opened(subject="junctions")
    pipe.send(name="Pipe", reach_slope="1.5%", reach_diameter_in="18", reach_depth_ft="2")
    assert pipe.errors == {"reach_depth_ft"}
    pipe.send(reach_depth_ft="")
    assert saved(ready)["junctions"] == [{"name": "Pipe", "reach": {"slope": 0.015, "diameter_in": 18}}]
    box = {"type": "culvert", "shape": "box", "diameter_in": "", "width_in": "48", "height_in": "36"}
    opened("Wet pond").send(**{f"outlets-0-{field}": value for field, value in box.items()})
    assert saved(ready)["ponds"][0]["outlets"][0] == {
        **{"type": "culvert", "invert_ft": 872, "shape": "box", "width_in": 48, "height_in": 36}
    }


def test_every_shape_of_an_earlier_plan_is_saved_as_it_was(ready, plan, opened):
    [device] = sample_plan().as_data()["infiltration_devices"]
    names = ("infiltration BASIN", "Trench")
    before = plan({"infiltration_devices": [*(device | {"name": name} for name in names), {"name": "Bare"}]})
    for name in (BASIN, "Trench", "Bare"):
        assert "Saved." in opened(name).send()
    assert saved(ready) == before


def test_a_device_with_no_pond_gains_one_with_its_kind_and_its_rate(ready, plan, opened):
    plan({"infiltration_devices.0.name": "Garden"})
    page = opened("Garden")
    page.send(kind="rain_garden", ask_again="")
    page.send(**STAGES)
    assert saved(ready)["ponds"][2]["outlets"] == [{"type": "exfiltration", "rate_in_per_h": 0.5}]
    assert saved(ready)["infiltration_devices"][0]["separation_ft"] == 7


def test_an_error_in_either_part_is_at_its_box(opened):
    page = opened(BASIN)
    page.send(name="Wet pond", pretreatment_tss_pct="120", **{"soil_layers-0-fines_pct": "101"})
    assert page.errors >= {"name", "pretreatment_tss_pct", "soil_layers-0-fines_pct"}


def test_two_people_on_a_basins_storage_and_its_ground_both_keep_their_work(ready, opened):
    theirs, ours = opened(BASIN), opened(BASIN)
    theirs.send(separation_ft="9")
    ours.send(**{"stages-2-area_sf": "12000"})
    data = saved(ready)
    assert (data["infiltration_devices"][0]["separation_ft"], data["ponds"][1]["stages"][2]["area_sf"]) == (
        9,
        12000,
    )


def test_a_new_page_keeps_what_it_proposed_though_someone_else_saved_first(ready, plan, opened):
    plan({"subcatchments": None})
    ours, theirs = opened(subject="subcatchments"), opened(subject="subcatchments")
    theirs.send(name="Theirs")
    ours.send(name="Ours")
    assert [land["stage"] for land in saved(ready)["subcatchments"]] == ["pre", "pre"]


def test_land_beyond_the_sites_acres_is_proposed_as_off_site_until_it_is_answered(ready, plan, opened):
    field = {"name": "Neighbor", "stage": "post", "covers": [{"cover": "cropland", "acres": 14, "cn": 70}]}
    plan({"subcatchments": [*sample_plan().as_data()["subcatchments"], field]})
    page = opened("Neighbor", "subcatchments")
    assert "likely a neighbor's land: Neighbor" in listed(ready, page.client, "subcatchments")
    assert "likely a neighbor's land" in text_of(page.page)
    assert "likely a neighbor's land" not in page.send(off_site="True")
    assert saved(ready)["subcatchments"][-1]["off_site"] is True


def test_going_on_tells_of_a_shortfall_and_opens_the_next_page(ready, as_):
    page = Tab(as_("applicant"), act_url(ready, "save_plan_page", "measures"))
    text = page.send(go_on="next", measures_emergency_overland_flow="False")
    assert "1 finding needs attention. See the findings on “General measures”" in text
    assert page.page.context["page"].key == "discharge_points"


def test_with_no_practices_one_answer_settles_the_ponds_and_the_devices(ready, as_):
    Application.objects.update(working_data={"format": "somerset-plan/1", "ponds": []})
    assert "You said that there are none" not in listed(ready, as_("applicant"))
    submit(as_("applicant"), act_url(ready, "say_none", "ponds"))
    assert (saved(ready)["ponds"], saved(ready)["infiltration_devices"]) == ([], [])


def test_a_draft_of_a_devices_own_page_is_saved_into_its_practice(ready, plan, opened):
    page = opened(BASIN)
    shown = page.page.context["form"].stored()
    of_the_device = {
        name: values
        for name, values in shown.items()
        if not name.startswith(("stage", "outlets", "volumes", "drains_to"))
    }
    [key] = _by_key(saved(ready)["infiltration_devices"])
    typed = of_the_device | {"separation_ft": "8", "seen": as_text(of_the_device), "soil_layers-rows": "0,1"}
    typed |= {"wells-rows": "0", "karst-rows": "", "once": answers_on(page.page)["once"]}
    page.client.post(act_url(ready, "save_plan_page", f"infiltration_devices-{key}"), typed)
    assert saved(ready) == sample_plan(NO_KINDS | {"infiltration_devices.0.separation_ft": 8}).as_data()
