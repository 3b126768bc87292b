"""A SWMM model on the portal's pages."""

from django.core.files.base import ContentFile

from tests.permits.plans.test_average_year import reviewed
from tests.permits.plans.test_plan_entry import change, page_of
from tests.standards.importers.test_swmm import LAND, RISER
from tests.standards.importers.test_swmm import text_of as model_text
from tests.support import act_url, fresh, text_of

MODEL = model_text(
    **(RISER | {"WEIRS": "High Pond Box SIDEFLOW 2 3.3", "CONDUITS": "Barrel Box Out 80 0.013 0 3 0 2"}),
    **LAND,
    OUTFALLS="Out 95 FIXED 100.5|Road 104 FREE",
    PUMPS="Lift Pond Road *",
)


def test_an_imported_ponds_page_names_its_gap_and_keeps_all_that_was_read(ready, as_):
    client = as_("applicant")
    reviewed(
        client, act_url(ready, "import_swmm"), stage="post", model=ContentFile(MODEL.encode(), "SITE.INP")
    )
    imported = fresh(ready).working_data
    outlets = [outlet["name"] for outlet in imported["ponds"][0]["outlets"]]
    assert outlets == ["Low", "High", "Barrel", "Flow limit of Barrel", "Lift"]
    saved = text_of(change(client, act_url(ready, "save_plan_page", page_of(ready, "ponds", "Pond"))))
    assert "Saved." in saved
    assert fresh(ready).working_data == imported
    assert "the pump Lift" in text_of(client.get(f"/cases/{ready.application.case_id}/findings/"))
