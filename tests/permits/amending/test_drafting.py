"""Drafting, adopting, withdrawing and correcting an amendment, as the clerk does."""

from datetime import date
from decimal import Decimal

import pytest

from casework.cases.editions import tell_of_changes
from casework.editions.history import adopted, edition_on, restamp, todays_edition
from casework.editions.models import Amendment
from casework.village.models import OfficeChange
from ordinance.edition import FIGURES, FIRST_EDITION
from permits.amending.views import GROUPS
from permits.fees.rates import rate_on
from tests.amending import amend, draft
from tests.support import hidden_fields, mail_to, submit, text_of

APRIL = date(2027, 4, 1)
ORDINANCE = {"number": "Ordinance 2027-4", "effective_on": "4/1/2027", "text": "Lakes <need> more room."}


@pytest.fixture
def clerk(as_, at):
    at("2027-03-01")
    return as_("clerk")


def url(amendment, page=""):
    return f"{amendment.get_absolute_url()}{page}"


def adopt(clerk, amendment):
    return submit(clerk, url(amendment, "adopt/"), confirmed="on")


def test_a_draft_has_no_effect_until_it_is_adopted_and_confirmed(clerk):
    submit(clerk, "/office/amendments/new/", **ORDINANCE)
    amendment = Amendment.objects.get()
    page = text_of(submit(clerk, url(amendment, "figures/protective-areas/"), lake_ft="75"))
    assert "Width beside a lake (15-8-7(c)(4)a.3) 50 feet 75 feet" in page
    submit(clerk, url(amendment, "figures/review-and-permits/"), review="60")
    submit(clerk, url(amendment, "storms/"), storms=["2", "10", "100"], years="25", depth_in="5.1")
    assert "tick the box" in text_of(submit(clerk, url(amendment, "adopt/")))
    assert edition_on(APRIL) == FIRST_EDITION

    assert "It takes effect on April 1, 2027" in text_of(adopt(clerk, amendment))
    edition = edition_on(APRIL)
    assert (edition.lake_ft, str(edition.review)) == (75, "60 business days")
    assert (edition.storms, todays_edition()) == (("2", "10", "25", "100"), FIRST_EDITION)
    assert "Width beside a lake: 75 feet, in place of 50 feet." in OfficeChange.objects.first().text
    assert "from April 1, 2027 To come" in text_of(clerk.get("/office/editions/"))
    assert "75 feet , by Ordinance 2027-4" in text_of(clerk.get(f"/office/editions/{amendment.pk}/"))
    assert "Ordinance" not in text_of(clerk.get("/office/editions/first/"))


def test_every_figure_has_a_box_on_a_short_page(clerk):
    amendment = draft(APRIL)
    pages = [clerk.get(url(amendment, f"figures/{group}/")).context["form"].names for group in GROUPS]
    assert {name for names in pages for name in names} == FIGURES.keys() - {"design_storms"}
    assert max(map(len, pages)) <= 12


@pytest.mark.parametrize(
    ("page", "answers", "says"),
    [
        ("figures/suspended-solids/", {"new_solids_pct": "101"}, "A percentage cannot be over 100"),
        ("figures/review-and-permits/", {"review": "0"}, "A period of 0 days"),
        ("figures/review-and-permits/", {"review": "soon"}, "Enter a number"),
        ("figures/enforcement/", {"least_forfeiture": "250"}, "would be above the greatest"),
        ("figures/protective-areas/", {"stream_ft": "60"}, "cannot be amended twice on one day"),
        ("storms/", {"storms": ["2", "10", "100"], "years": "25"}, "The 25-year storm has no rainfall depth"),
        ("storms/", {"storms": ["2", "10"], "years": "25", "depth_in": "3"}, "A rarer storm must be deeper"),
        ("storms/", {"storms": ["2"], "depth_in": "3"}, "Return period, in years: Enter a number"),
        ("storms/", {"storms": ["10", "100"]}, "Infiltration is measured in the 2-year storm"),
        ("storms/", {}, "Keep at least one design storm"),
    ],
)
def test_a_bad_figure_is_refused_in_plain_words(clerk, page, answers, says):
    amend(APRIL, "Ordinance 1", stream_ft=75)
    amendment = draft(APRIL)
    assert says in text_of(submit(clerk, url(amendment, page), **answers))
    assert Amendment.objects.get(pk=amendment.pk).figures == {}


def test_of_two_drafts_for_one_figure_and_day_only_one_is_adopted(clerk):
    first, second = draft(APRIL, "Ordinance 1", lake_ft=60), draft(APRIL, "Ordinance 2", lake_ft=70)
    adopt(clerk, first)
    assert 'Ordinance 1 already changes "Width beside a lake"' in text_of(adopt(clerk, second))
    assert adopted() == (first,)
    assert "cannot be adopted as it stands" in text_of(clerk.get(url(second)))


def test_a_tenfold_change_is_questioned_and_a_tick_confirms_only_what_was_shown(clerk):
    amendment = draft(APRIL)
    page = url(amendment, "figures/protective-areas/")
    asked = submit(clerk, page, lake_ft="500")
    assert "From 50 feet to 500 feet is ten times as much" in text_of(asked)
    again = clerk.post(page, hidden_fields(asked) | {"lake_ft": "5000", "confirmed": "on"})
    assert Amendment.objects.get().figures == {}
    clerk.post(page, hidden_fields(again) | {"lake_ft": "5000", "confirmed": "on"})
    assert Amendment.objects.get().figures == {"lake_ft": "5000"}


def test_a_draft_that_changed_since_it_was_read_is_not_adopted(clerk):
    amendment = draft(APRIL, lake_ft=60)
    shown = hidden_fields(clerk.get(url(amendment, "adopt/")))
    submit(clerk, url(amendment, "figures/protective-areas/"), lake_ft="70")
    assert "as it now stands" in text_of(clerk.post(url(amendment, "adopt/"), shown | {"confirmed": "on"}))
    assert adopted() == ()


def test_one_that_is_not_used_can_be_edited_and_withdrawn(clerk):
    amendment = amend("2027-02-01", lake_ft=60, stream_ft=60)
    submit(clerk, url(amendment, "correct/"))
    submit(clerk, url(amendment, "correct/"))
    copy = Amendment.objects.get(state="draft")
    submit(clerk, url(copy, "figures/protective-areas/"), lake_ft="65")
    assert todays_edition().lake_ft == 60
    adopt(clerk, copy)
    assert (adopted(), todays_edition().lake_ft, todays_edition().stream_ft) == ((copy,), 65, 50)
    assert "amends nothing" in text_of(submit(clerk, url(copy, "take-back/"), reason="Never voted on."))
    assert todays_edition() == FIRST_EDITION


def test_one_cannot_be_withdrawn_from_under_another(clerk):
    higher = amend(APRIL, most_forfeiture=500)
    amend(APRIL, least_forfeiture=300)
    assert "$200 $500" in text_of(clerk.get(url(higher)))
    refused = submit(clerk, url(higher, "take-back/"), reason="Slip.")
    assert "would contradict itself from April 1, 2027" in text_of(refused)


def test_a_draft_that_was_warned_hears_of_the_withdrawal(ready, clerk):
    amendment = amend(APRIL, lake_ft=60)
    tell_of_changes(ready.application.case)
    submit(clerk, url(amendment, "take-back/"), reason="Never voted on.")
    assert "was withdrawn" in mail_to("applicant", "no longer holds")[0].body


def test_a_fee_rate_neither_repeats_a_warning_nor_takes_it_back(ready, clerk):
    amend(APRIL, lake_ft=60)
    tell_of_changes(ready.application.case)
    rate = amend("2027-03-15", fee_per_acre=60)
    tell_of_changes(ready.application.case)
    submit(clerk, url(rate, "take-back/"), reason="Never voted on.")
    assert (len(mail_to("applicant", "will change")), mail_to("applicant", "no longer holds")) == (1, [])


def test_an_ordinance_that_is_entered_twice_is_pointed_out(clerk):
    amend(APRIL, lake_ft=60)
    asked = text_of(clerk.get(url(draft("2027-05-01", lake_ft=60, storm_hours=12), "adopt/")))
    assert "Ordinance 2027-1 is already entered, from April 1, 2027" in asked
    assert "can recompute only" in asked


def test_a_draft_that_a_restore_brought_back_is_not_taken_for_what_it_once_was(clerk):
    amendment = draft("2027-02-01", lake_ft=60)
    adopt(clerk, amendment)
    assert todays_edition().lake_ft == 60
    Amendment.objects.update(state="draft", code=amendment.code, figures={"lake_ft": "65"})
    restamp()
    adopt(clerk, amendment)
    assert todays_edition().lake_ft == 65


@pytest.mark.parametrize("figures", [{"lake_ft": 60}, {"fee_per_acre": 60}])
def test_one_that_was_used_can_only_be_corrected(ready, clerk, figures):
    amendment = amend("2027-02-01", **figures)
    ready.file().pay()
    page = text_of(clerk.get(url(amendment)))
    assert ("Correct it" in page, "Withdraw it" in page) == (True, False)
    assert "was used on 1 case" in text_of(submit(clerk, url(amendment, "take-back/"), reason="Slip."))
    for page, answers in {"figures/protective-areas/": {"lake_ft": "70"}, "ordinance/": ORDINANCE}.items():
        assert "is no longer a draft" in text_of(clerk.post(url(amendment, page), answers))
    assert Amendment.objects.get().effective_on == date(2027, 2, 1)


def test_the_fee_has_one_history_by_either_page(clerk):
    rate = {"effective_on": "4/1/2027", "per_acre": "60", "minimum": "250", "authority": "Resolution 3"}
    submit(clerk, "/office/fees/", **rate)
    assert "ten times as much" in text_of(submit(clerk, "/office/fees/", **rate | {"per_acre": "650"}))
    submit(clerk, "/office/fees/", **rate | {"per_acre": "65"})
    amend("2027-06-01", "Ordinance 9", least_fee=300)
    assert (rate_on(APRIL), rate_on(date(2027, 6, 1))) == ((65, 250), (65, 300))
    assert "$65.00 an acre, and at least $300.00 Ordinance 9" in text_of(clerk.get("/office/fees/"))
    assert "from April 1, 2027 Corrected" in text_of(clerk.get("/office/editions/"))


def test_the_api_drafts_and_adopts(api, at):
    at("2027-03-01")
    clerk = api("clerk")

    def post(name, body, item=""):
        return clerk.post(f"/api/v1/office/{name}/?item={item}", body, "application/json")

    def items(name):
        return next(row["items"] for row in clerk.get("/api/v1/office/").json() if row["name"] == name)

    post("amendments", ORDINANCE)
    item = items("amendments")[0]["item"]
    assert post("amendment-figures", {"new_solids_pct": 101}, item).status_code == 400
    post("amendment-figures", {"review": 60}, item)
    assert post("amendment-figures", {"fee_per_acre": 500}, item).json()["code"] == "needs_confirmation"
    post("amendment-figures", {"fee_per_acre": 500, "confirmed": True}, item)
    post("amendment-storms", {"years": 1, "depth_in": 2.4}, item)
    assert post("adopt-amendment", {}, item).json()["code"] == "needs_confirmation"
    assert post("adopt-amendment", {"confirmed": True}, item).status_code == 200
    edition = edition_on(APRIL)
    assert (edition.review.length, edition.design_storms[0]) == (60, ("1", Decimal("2.4")))
    assert [
        (row["values"]["effective_on"], float(row["values"]["per_acre"])) for row in items("fee-rates")
    ] == [
        ("2027-04-01", 500),
        ("2005-07-20", 50),
    ]
