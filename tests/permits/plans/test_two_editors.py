"""Two people on one page of plan data, and form drafts that are not sent."""

import re

import pytest

from casework.cases.models import FormDraft
from permits.applications.models import Application
from tests.permits.applications.test_shared_drafts import Tab
from tests.permits.plans.test_plan_entry import page_of
from tests.support import act_url, answers_on, fresh, submit, text_of


@pytest.fixture
def opened(ready, as_):
    client = as_("applicant")

    def open_page(subject, name):
        fresh(ready)
        return Tab(client, act_url(ready, "save_plan_page", page_of(ready, subject, name)))

    return open_page


@pytest.fixture
def theirs(opened):
    """P1 has 2 acres of pavement, 1.6 of lawn and 0.2 of water."""
    return opened("subcatchments", "P1")


@pytest.fixture
def ours(opened):
    return opened("subcatchments", "P1")


def cover(number, **answers):
    return {f"covers-{number}-{name}": value for name, value in answers.items()}


def covers(story):
    return [(row["cover"], row["acres"]) for row in fresh(story).working_data["subcatchments"][2]["covers"]]


def autosave(tab, **typed):
    answers = answers_on(tab.page) | typed
    assert tab.client.post(tab.url, answers, headers={"X-Autosave": "1"}).status_code == 204
    return FormDraft.objects.get(token=answers["once"])


def test_a_row_that_they_retyped_keeps_its_place(ready, theirs, ours):
    theirs.send(**cover(0, cover="woods", soil="C", acres="3", cn="70"))
    ours.send(**cover(2, acres="0.3"))
    assert covers(ready) == [("woods", 3), ("lawn", 1.6), ("water", 0.3)]


def test_a_stage_that_they_retyped_still_rises(ready, opened):
    theirs, ours = opened("ponds", "Wet pond"), opened("ponds", "Wet pond")
    theirs.send(**{"stages-1-elevation_ft": "873", "stages-1-area_sf": "10000"})
    ours.send(**{"stages-2-area_sf": "14000"})
    stages = fresh(ready).working_data["ponds"][0]["stages"]
    assert [(stage["elevation_ft"], stage["area_sf"]) for stage in stages[1:3]] == [
        (873, 10_000),
        (876, 14_000),
    ]


def test_an_order_that_they_changed_is_kept(ready, ours):
    data = ready.application.working_data
    data["subcatchments"][2]["covers"].reverse()
    Application.objects.update(working_data=data)
    ours.send(**cover(0, acres="2.5"))
    assert covers(ready) == [("water", 0.2), ("lawn", 1.6), ("impervious", 2.5)]


def test_different_figures_of_one_cover_are_both_kept(ready, theirs, ours):
    theirs.send(**cover(1, cn="65"))
    ours.send(**cover(1, acres="1.5"))
    lawn = fresh(ready).working_data["subcatchments"][2]["covers"][1]
    assert (lawn["acres"], lawn["cn"]) == (1.5, 65)


def test_our_acres_never_land_on_a_cover_that_they_retyped(ready, theirs, ours):
    theirs.send(**cover(1, cover="woods"))
    assert "Cover 2, Cover: They entered “Woods”" in ours.send(**cover(1, acres="1.5"))
    assert covers(ready)[1] == ("woods", 1.6)
    ours.send()
    assert covers(ready)[1] == ("lawn", 1.5)


def test_their_acres_never_land_on_a_cover_that_we_retyped(ready, theirs, ours):
    theirs.send(**cover(1, acres="1.5"))
    assert "They entered “1.5”" in ours.send(**cover(1, cover="woods"))
    assert covers(ready)[1] == ("lawn", 1.5)


@pytest.mark.parametrize(("row", "says"), [(1, "They removed this row"), (2, "They entered “Woods”")])
def test_our_acres_never_land_on_a_cover_that_they_added_in_place_of_ours(ready, theirs, ours, row, says):
    theirs.send(add="covers")
    theirs.send(remove=f"covers-{row}-")
    theirs.send(**cover(3, cover="woods", soil="B", acres="1.6", cn="61"))
    assert says in ours.send(**cover(row, acres="9"))
    ours.send()
    assert covers(ready)[row] == (["impervious", "lawn", "water"][row], 9)
    assert ("woods", 9) not in covers(ready)


def wet_pond(story):
    ponds = fresh(story).working_data["ponds"]
    return len(ponds), ponds[0]["name"], ponds[0].get("start_elevation_ft")


def test_an_open_page_follows_its_pond_through_two_new_names(ready, opened):
    ours = opened("ponds", "Wet pond")
    opened("ponds", "Wet pond").send(name="Mill pond")
    opened("ponds", "Mill pond").send(name="Pond 1")
    assert "Those are kept: Name." in ours.send(start_elevation_ft="872.5")
    assert wet_pond(ready) == (2, "Pond 1", 872.5)


def test_unsent_typing_is_offered_on_its_renamed_pond_and_saved_there(ready, opened):
    kept = autosave(opened("ponds", "Wet pond"), start_elevation_ft="872.5")
    renaming = opened("ponds", "Wet pond")
    renaming.send(name="Mill pond")
    assert opened("ponds", "Mill pond").page.context["left_off"] == [kept]
    assert "left_off" not in opened("ponds", "Infiltration basin").page.context
    Tab(renaming.client, kept.get_absolute_url()).send()
    assert (wet_pond(ready), FormDraft.objects.count()) == ((2, "Mill pond", 872.5), 0)


def test_a_pond_that_was_renamed_and_changed_is_checked_first(ready, opened):
    ours = opened("ponds", "Wet pond")
    opened("ponds", "Wet pond").send(name="Mill pond", permanent_pool_cf="100")
    assert "They changed “Wet pond” to “Mill pond”" in ours.send(start_elevation_ft="872.5")
    assert wet_pond(ready) == (2, "Mill pond", None)
    ours.send()
    assert wet_pond(ready) == (2, "Mill pond", 872.5)


def test_a_page_never_follows_to_a_twin_that_was_already_listed(ready, opened):
    data = ready.application.working_data
    data["ponds"].append(data["ponds"][0] | {"name": "Twin"})
    Application.objects.update(working_data=data)
    ours = opened("ponds", "Twin")
    submit(ours.client, ours.url.replace("save_plan_page", "remove_plan_item"))
    assert "removed or replaced this practice" in ours.send(start_elevation_ft="872.5")
    assert wet_pond(ready) == (2, "Wet pond", None)


def cancel(tab):
    """Press Cancel as a browser with no script does."""
    source = " ".join(tab.page.content.decode().split())
    onward = re.search(r'form="discard" name="discard_typing" value="([^"]+)">Cancel', source)[1]
    action = re.search(r'<form id="discard" method="post" action="([^"]+)"', source)[1]
    return tab.client.post(action, {"discard_typing": onward, "once": answers_on(tab.page)["once"]})


def test_cancel_discards_this_tabs_typing_and_no_other(ready, theirs, ours):
    other, _ = autosave(theirs, tc_min="7"), autosave(ours, tc_min="9")
    assert cancel(ours).url == f"/cases/{ready.application.case_id}/plan-data/subcatchments/"
    assert list(FormDraft.objects.all()) == [other]
    cancel(Tab(ours.client, other.get_absolute_url()))
    assert (FormDraft.objects.count(), fresh(ready).working_data["subcatchments"][2]["tc_min"]) == (0, 8)


def test_a_page_that_was_canceled_can_still_be_sent_after_going_back(ready, ours):
    autosave(ours, tc_min="9")
    cancel(ours)
    ours.send(tc_min="9")
    assert fresh(ready).working_data["subcatchments"][2]["tc_min"] == 9


def test_cancel_leads_only_within_the_portal(ours):
    assert ours.client.post(ours.url, {"discard_typing": "//other.example/"}).url == ours.url


def test_a_visit_that_is_reopened_has_no_cancel_to_erase_it(permitted, as_):
    tab = Tab(as_("inspector"), act_url(permitted, "record_inspection"))
    page = text_of(tab.client.get(autosave(tab, notes="Silt").get_absolute_url()))
    assert ("Finish later" in page, "Discard it" in page, "Cancel" in page) == (True, True, False)
