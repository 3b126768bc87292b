"""Each practice of the plan reaches the agreement and the inventory once, with the upkeep of its kind."""

from decimal import Decimal
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from casework.acts.forms import NeedsConfirmation
from casework.deadlines.sweep import sweep
from casework.exceptions import Refused
from casework.localtime import today
from permits.construction.acts.extensions import renew_permit
from permits.construction.acts.modifications import rule_on_modification, send_modification
from permits.inspections.checklists import checklist_of, line_renamer
from permits.maintenance.acts import recording
from permits.maintenance.acts.drafting import draft_agreement
from permits.maintenance.acts.listing import describe_practice, open_listing
from permits.maintenance.acts.practices import save_practice, start_inventory
from permits.maintenance.agreements import PROVISIONS
from permits.maintenance.models import practice_kinds
from permits.maintenance.schedules import SCHEDULES, usual_schedule
from permits.owners.purposes import PURPOSES
from permits.plans.acts.imports import enter_plan_data, upload_plan_data
from permits.review.acts.requests import send_revision
from somerset.demo.site_story import TERMS, SiteStory
from somerset.demo.story import sample_plan
from somerset.demo.subdivision_plan import subdivision_plan
from tests.permits.applications.test_shared_drafts import Tab
from tests.support import act_url, answers_on, duties, fresh, squeeze, strike, submit, text_in_pdf, text_of

PAVERS = {"ponds.1.kind": "permeable_pavement"}
RENAMED = {
    "ponds.0.name": "North wet pond",
    "subcatchments.2.drains_to": "North wet pond",
}
DROPPED = {"ponds.0.kind": "structure"}


def listed(story):
    return {practice.name: practice for practice in fresh(story).current_practices}


def relist(story, changes=None):
    start_inventory(story.upload(changes).application, story.applicant)
    return listed(story)


def page(client, story):
    return text_of(client.get(reverse("agreement", args=[story.application.case_id])))


def test_every_kind_has_its_own_schedule_checklist_and_words_for_an_owner(db):
    kinds = {kind for kind, _ in practice_kinds()}
    assert set(SCHEDULES) == set(PURPOSES) == kinds
    assert all(checklist_of(kind).serious for kind in kinds)
    assert len({usual_schedule(kind) for kind in {*kinds, ""}}) == len(kinds) + 1
    assert {kind for kind in {*kinds, ""} if "banks" in usual_schedule(kind)} == {"wet_pond", "dry_pond"}


def test_a_subdivisions_agreement_has_each_practice_once_and_no_bare_structure(ready, as_):
    upload_plan_data(ready.application, ready.applicant, plan=subdivision_plan())
    text = squeeze(text_in_pdf(ready.draft_agreement().application.agreements.get().document.file.read()))
    practices = listed(ready)
    assert {name: (practice.kind, practice.drainage_acres) for name, practice in practices.items()} == {
        "Bioretention cell": ("bioretention", 2),
        "Permeable pavers": ("permeable_pavement", Decimal("0.4")),
        "Separator": ("separator", Decimal("2.5")),
        "Wet pond": ("wet_pond", 24),
        "Grass swale": ("swale", Decimal("3.8")),
    }
    assert [text.count(words) for words in ("mow the banks", "vacuum the surface", "pumped out")] == [1, 1, 1]
    assert "culvert" not in text
    form = as_("applicant").get(act_url(ready, "save_practice", practices["Separator"].pk))
    assert "kind" not in answers_on(form)


def test_a_plan_with_no_kinds_gets_no_schedule_that_could_be_wrong(ready):
    names = {"ponds.1.name": "B2", "ponds.0.drains_to": "B2", "subcatchments.3.drains_to": "B2"}
    unknown = relist(ready, names | {"infiltration_devices.0.name": "B2"})["B2"]
    assert (unknown.kind, unknown.schedule) == ("", usual_schedule(""))
    save_practice(ready.application, ready.applicant, practice=unknown, kind="permeable_pavement")
    start_inventory(ready.application, ready.applicant)
    assert "vacuum" in listed(ready)["B2"].schedule


def test_a_revision_changes_what_the_plan_gave_and_keeps_what_was_typed(ready):
    pond = relist(ready)["Wet pond"]
    typed = {"location": "By the road", "schedule": "Skim it weekly."}
    save_practice(ready.application, ready.applicant, practice=pond, **typed)
    renamed = relist(ready, RENAMED | {"subcatchments.2.covers.0.acres": 2.5})["North wet pond"]
    assert (renamed.pk, renamed.drainage_acres) == (pond.pk, Decimal("4.3"))
    assert (renamed.location, renamed.schedule) == tuple(typed.values())
    assert line_renamer(ready.application)("Wet pond: it works") == "North wet pond: it works"
    dry = relist(ready, RENAMED | {"ponds.0.kind": "dry_pond"})["North wet pond"]
    assert (dry.kind, dry.schedule) == ("dry_pond", usual_schedule("dry_pond"))
    assert "Skim it weekly." in ready.application.case.events.last().text


def test_a_practice_leaves_the_list_with_the_plan_and_comes_back_with_it(ready):
    pond = relist(ready)["Wet pond"]
    with pytest.raises(Refused, match="part of the plan"):
        save_practice(ready.application, ready.applicant, practice=pond, retired=True)
    assert list(relist(ready, DROPPED)) == ["Infiltration basin"]
    assert relist(ready)["Wet pond"].pk == pond.pk


def test_one_that_was_added_by_hand_is_not_listed_twice(ready):
    save_practice(ready.application, ready.applicant, name="wet Pond", location="By the road")
    practices = relist(ready)
    assert list(practices) == ["wet Pond", "Infiltration basin"]
    assert practices["wet Pond"].drainage_acres == Decimal("3.8")


def test_a_draft_is_called_old_while_the_plan_is_ahead_and_the_next_one_catches_up(ready, as_):
    ready.draft_agreement().upload(PAVERS)
    shown = page(as_("applicant"), ready)
    assert "This list is behind the plan" in shown
    assert "changed since this text was written" in shown
    draft_agreement(ready.application, ready.applicant, **TERMS)
    shown = page(as_("applicant"), ready)
    assert "vacuum the surface" in shown
    assert "changed since" not in shown


def test_a_draft_covers_a_practice_that_was_never_listed(ready, as_):
    ready.upload(DROPPED)
    start_inventory(ready.application, ready.applicant)
    submit(as_("applicant"), act_url(ready.upload(), "draft_agreement"), **TERMS)
    text = squeeze(text_in_pdf(ready.application.agreements.get().document.file.read()))
    assert "Wet pond Kind: Wet pond Location: As shown on the storm water management plan" in text


def test_a_kind_that_was_only_guessed_from_a_name_can_be_corrected(ready, as_):
    pond = relist(ready, {"ponds.0.kind": None})["Wet pond"]
    Tab(as_("applicant"), act_url(ready, "save_practice", pond.pk)).send(kind="dry_pond", location="Lot 2")
    assert relist(ready, {"ponds.0.kind": None})["Wet pond"].kind == "dry_pond"


def gardens(story, kind="rain_garden", **locations):
    ponds = [{"name": name, "stage": "post", "kind": kind} for name in locations]
    devices = [{"name": name, "location": location} for name, location in locations.items()]
    return relist(story, {"subcatchments": None, "ponds": ponds, "infiltration_devices": devices})


def test_its_location_tells_a_renamed_practice_from_a_new_one_of_its_kind(ready):
    first = gardens(ready, A="Lot 1", B="Lot 2")
    renamed = gardens(ready, "bioretention", North="Lot 1")["North"]
    assert (renamed.pk, renamed.kind) == (first["A"].pk, "bioretention")
    assert gardens(ready, "bioretention", South="Lot 9")["South"].pk not in (renamed.pk, first["B"].pk)


@pytest.mark.parametrize("is_filed", [False, True])
def test_a_text_from_the_last_release_is_called_old_after_a_revision(ready, as_, is_filed):
    ready.draft_agreement()
    if is_filed:
        ready.file().pay()
    ready.application.agreements.update(plan_practices=None)
    import_module("permits.migrations.0040_practices_follow_the_plan").have_plans_noted(apps, None)
    assert sweep().failed == 0
    assert "changed since this text was written" in page(as_("applicant"), ready.upload(PAVERS))


def test_a_text_checked_before_its_plan_was_entered_is_called_old_when_the_figures_change(story, as_):
    check = {"has": list(PROVISIONS), "report_months": 12, "inspection_months": 36}
    recording.check_agreement(story.application, story.inspector, **check)
    story.application.agreements.update(plan_practices=None)
    enter_plan_data(story.application, story.engineer, plan=sample_plan(PAVERS), confirmed=True)
    assert "changed since this text was written" in page(as_("clerk"), story)
    strike(story.application, story.engineer, "enter_plan_data")
    assert "changed since" not in page(as_("clerk"), story)


def test_an_unsent_draft_does_not_make_the_old_text_one_to_sign(ready, as_):
    story = ready.draft_agreement().file().pay().upload(PAVERS)
    send_revision(story.application, story.applicant)
    shown = page(as_("applicant"), story.draft_agreement())
    assert ("Out of date" in shown, "Next, print it" in shown) == (True, False)


def test_a_practice_on_a_site_with_no_permit_takes_the_schedule_of_its_kind(people):
    listing = open_listing(people["clerk"], name="Lot 4", address="9 Elm St")
    assert "banks" not in listing.practices.get().schedule
    describe_practice(listing, people["clerk"], practice=listing.practices.get(), kind="separator")
    assert "pumped out" in listing.practices.get().schedule


def test_a_draft_has_the_drainage_area_that_the_plan_has_now(ready):
    ready.draft_agreement().upload({"subcatchments.2.covers.0.acres": 2.5})
    draft_agreement(ready.application, ready.applicant, **TERMS)
    assert "4.3 acres" in text_in_pdf(ready.application.agreements.last().document.file.read())


def modify(story, changes):
    send_modification(story.upload(changes).application, story.applicant)
    ruling = {"version": story.version, "outcome": "approved", "reasons": "It is as good."}
    rule_on_modification(story.application, story.inspector, confirmed=True, **ruling)


@pytest.mark.parametrize("is_from_the_last_release", [False, True])
def test_a_modification_after_the_recording_calls_for_an_amendment(ready, is_from_the_last_release):
    story = ready.draft_agreement().file().pay().permit().record_agreement()
    if is_from_the_last_release:
        story.application.agreements.update(plan_practices=None)
    modify(story, PAVERS)
    assert listed(story)["Infiltration basin"].kind == "permeable_pavement"
    assert "amend_agreement" in duties(story)
    draft_agreement(story.application, story.clerk, **TERMS)
    assert "amend_agreement" not in duties(story)
    assert fresh(story).recordings.filter(easement="", recorded_on=None).count() == 1


def test_an_old_text_is_signed_only_knowingly_and_the_village_can_find_that_it_still_serves(ready):
    story = ready.draft_agreement().file().pay().permit()
    modify(story, RENAMED)
    with pytest.raises(NeedsConfirmation, match='"Wet pond" is now called "North wet pond"'):
        recording.record_signing(story.application, story.clerk, signed_on=today())
    check = {"has": list(PROVISIONS), "report_months": 12, "inspection_months": 36}
    recording.check_agreement(story.application, story.inspector, confirmed=True, **check)
    assert "amend_agreement" not in duties(story)
    strike(story.application, story.inspector, "check_agreement")
    assert "amend_agreement" in duties(story)
    strike(story.application, story.inspector, "rule_on_modification")
    assert ("amend_agreement" in duties(story), "Wet pond" in listed(story)) == (False, True)


def test_a_renewal_that_drops_a_practice_calls_for_an_amendment(ready, people, at):
    story = ready.draft_agreement().file().pay().permit().record_agreement()
    at("2027-09-15")
    renewal = SiteStory(people, renew_permit(story.application, story.applicant))
    renewal.upload(DROPPED).file().pay().permit(confirmed=True, ground="It is as good.")
    assert (list(listed(renewal)), len(listed(story))) == (["Infiltration basin"], 2)
    assert "amend_agreement" in duties(renewal)


def test_the_last_releases_pond_schedule_gives_way_to_that_of_the_kind(ready):
    migration = import_module("permits.migrations.0040_practices_follow_the_plan")
    relist(ready)
    ready.application.practices.update(as_planned={}, kind="", schedule=migration.POND_CARE)
    ready.application.practices.filter(name="Wet pond").update(schedule="Skim it weekly.")
    migration.note_usual_schedules(apps, None)
    schedules = [practice.schedule for practice in relist(ready, PAVERS).values()]
    assert schedules == ["Skim it weekly.", usual_schedule("permeable_pavement")]
