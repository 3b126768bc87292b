"""What staff may not see or do: drafts, and cases that name them."""

from casework.acts.wrapper import ACTS
from permits.applications.acts.drafts import save_contact
from permits.plans.acts.documents import add_document
from tests.support import act_url, mail_to, text_of


def test_naming_the_inspector_alerts_the_office_and_keeps_the_case_in_a_queue(story, as_):
    for part, handle in [("installer", "inspector"), ("maintainer", "clerk")]:
        save_contact(
            story.application,
            story.applicant,
            part=part,
            name="A",
            address="B",
            phone="1",
            email=f"{handle}@example.org",
        )
    assert len(mail_to("clerk", "cannot act on this case")) == 2
    assert "Hardware store" in text_of(as_("clerk").get("/work/"))


def test_staff_learn_nothing_of_a_draft_by_posting_or_searching(ready, as_):
    client = as_("inspector")
    answers = {name: client.post(act_url(ready, name, "landowner")) for name in ACTS}
    onward = {response.url for response in answers.values() if response.status_code == 302}
    for name, response in (answers | {url: client.get(url, follow=True) for url in onward}).items():
        assert "Sample landowner company" not in response.content.decode(), name
    assert "Hardware store" in text_of(client.get("/applications/?search=hardware"))
    assert "Hardware store" not in text_of(client.get("/applications/?search=main+street"))


def test_a_filed_document_stays_on_the_record_when_it_is_used_again(story, as_):
    filed = story.application.plan.documents.first().document
    add_document(story.application, story.applicant, document=filed, items=["agreement"])
    assert as_("inspector").get(filed.get_absolute_url()).status_code == 200
