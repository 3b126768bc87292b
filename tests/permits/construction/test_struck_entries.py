"""What a permit becomes when one of its entries is struck."""

import pytest

from casework.localtime import today
from permits.construction.acts.extensions import renew_permit
from permits.construction.acts.notices import require_notice
from permits.decisions.acts.decisions import approve
from permits.decisions.acts.paper import record_paper_decision
from somerset.demo.site_story import SiteStory
from somerset.demo.story import sample_file
from tests.support import live_letters, strike


def test_a_struck_requirement_of_notice_is_gone_with_its_letter(permitted):
    application = permitted.application
    require_notice(application, permitted.inspector, before="Lining the pond", days_ahead=3)
    assert application.required_notices.exists()
    strike(application, permitted.inspector, "require_notice")
    assert (application.required_notices.count(), live_letters(application.case, "required_notice")) == (
        0,
        [],
    )


@pytest.mark.parametrize("name", ["approve", "record_paper_decision"])
def test_a_struck_renewal_puts_away_its_copy_of_the_signed_agreement(permitted, people, at, name):
    permitted.draft_agreement()
    at("2027-08-29")
    story = SiteStory(people, renew_permit(permitted.application, permitted.applicant)).file().pay()
    permitted.record_agreement()  # since the renewal was drafted
    renewal, inspector = story.application, story.inspector
    if name == "approve":
        approve(renewal, inspector, version=1, confirmed=True)
    else:
        paper = {"given_on": today(), "evidence": sample_file("permit"), "text": "Renewed."}
        record_paper_decision(renewal, inspector, given="issue_permit", confirmed=True, **paper)
    copy = renewal.agreements.exclude(signed_on=None).get().document
    strike(renewal, inspector, name)
    copy.refresh_from_db()
    assert (copy.audience, copy.struck_on) == ("office", today())
    assert permitted.application.agreements.last().document.audience == "record"
