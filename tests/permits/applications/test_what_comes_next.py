"""The status box, the buttons and the work lists must agree on what comes next."""

from datetime import date, time, timedelta

from casework.accounts.models import User
from casework.cases.conflicts_of_interest import note_conflict
from casework.cases.models import Case, Task, Weight
from casework.deadlines.models import Deadline
from casework.deadlines.sweep import sweep
from casework.localtime import today
from casework.templatetags.words import in_brief
from enforcement.acts.compliance import record_reinspection, report_compliance
from enforcement.acts.orders import issue_notice
from permits.applications.acts.meetings import schedule_meeting
from permits.decisions.acts.decisions import approve, disapprove
from permits.plans.acts.documents import add_document
from permits.review.acts.requests import answer_request, request_information
from somerset.demo.dispute_story import AppealStory, ViolationStory, complain
from somerset.demo.story import sample_file
from tests.support import (
    answers_on,
    box,
    fresh,
    letter_text,
    on_case,
    page_text,
    text_of,
)


def test_the_inspector_is_told_which_day_approves_it(story, as_):
    warning = "Deemed approved on July 8, 2027 unless the Building Inspector decides by July 7, 2027."
    assert warning in box(as_("inspector"), story)[0]
    legal = text_of(as_("inspector").get("/work/")).partition("Legal deadlines")[2].partition("Overdue")[0]
    assert warning in legal
    assert "Decide : Hardware store" in legal or "Decide: Hardware store" in legal


def test_an_unsent_letter_comes_before_what_staff_only_record(story, as_):
    approve(story.application, story.inspector, version=1)
    text, buttons = box(as_("inspector"), story)
    assert text.count("After July 7, 2027 it is late.") == 1
    assert (buttons[0], buttons[-1]) == (
        "Record that a letter was mailed or handed over",
        "Record their notice that work starts",
    )


def test_no_duty_hides_that_the_permit_has_expired(permitted, at, as_):
    at("2027-08-30")
    sweep()
    case = fresh(permitted).case
    assert "more work needs a renewal. By April 30, 2027: Record the easement" in case.next_step
    assert "more work needs a renewal. Your next step Record the" in box(as_("applicant"), permitted)[0]
    assert text_of(as_("inspector").get("/applications/?stage=stopped")).count(case.number) == 1
    assert case.number not in text_of(as_("inspector").get("/applications/?stage=building"))
    assert not case.tasks.filter(weight=Weight.LEGAL).exists()  # a missed target outranks no legal deadline


def test_there_is_no_placard_while_no_work_is_allowed(permitted, people, as_):
    case = permitted.application.case
    ViolationStory(people, "Mud.", permit_number=case.number).stop()
    assert "There is no placard" in text_of(
        as_("applicant").get(f"/cases/{case.pk}/placard.pdf", follow=True)
    )


def test_the_permit_lists_what_must_be_recorded_and_its_holder_can_report_it(permitted, as_):
    case, browser = permitted.application.case, as_("applicant")
    assert "and give the Village its number. The Village asks for this by April 30, 2027." in letter_text(
        case, "permit"
    )
    url = on_case(case, "report_recording", permitted.application.recordings.first().pk)
    assert url in browser.get(case.get_absolute_url()).content.decode()
    given = {"document_number": "1234567", "recorded_on": "2027-02-26"}
    browser.post(url, answers_on(browser.get(url)) | given)
    assert "Check the recording that was reported" in text_of(as_("clerk").get("/work/"))
    theirs = answers_on(as_("clerk").get(url.replace("report_", "record_")))
    assert {name: theirs[name] for name in given} == given


def test_a_suspended_permit_leads_to_the_corrective_action_that_was_ordered(permitted, people, as_):
    case = permitted.application.case
    found = ViolationStory(people, "No pond.", permit_number=case.number)
    order, violation = found.notice(), found.violation.case
    found.revoke()
    page = as_("applicant").get(case.get_absolute_url())
    assert (
        f"has ordered. In violation {violation.number}: Your next step {order.text.rstrip('.')} ("
        in text_of(page)
    )
    assert page.context["ways"][0].url == on_case(violation, "report_compliance", order.pk)
    for address in ("/mine/", f"/cases/{case.pk}/tab/deadlines/"):
        assert f"{violation.number}: {order.text.rstrip('.')} (" in text_of(as_("applicant").get(address))
    assert "Nothing is needed from you now." in box(as_("engineer"), permitted)[0]

    report_compliance(found.violation, people["applicant"], report="It is built.")
    text = box(as_("applicant"), permitted)[0]
    assert ("It was reported as corrected on March 1" in text, "Report that it is corrected" in text) == (
        True,
        False,
    )
    record_reinspection(found.violation, people["inspector"], on=today(), found="corrected", notes="Seen.")
    page = as_("inspector").get(case.get_absolute_url())
    assert page.context["ways"][0].url == on_case(
        violation, "retract_order", found.violation.orders.last().pk
    )
    assert "Retract the revocation of the permit" in text_of(as_("inspector").get("/work/"))


def test_a_violation_that_has_had_no_notice_stays_off_the_permittees_overview(permitted, people, as_):
    number = permitted.application.case.number
    violation = ViolationStory(
        people,
        "Mud.",
        permit_number=number,
        name="Digger LLC",
        address="PO Box 1",
        email="d@example.org",
        confirmed=True,
    )
    assert violation.violation.case.number in box(as_("inspector"), permitted)[0]
    for handle in ("applicant", "commission"):
        assert violation.violation.case.number not in box(as_(handle), permitted)[0]


def test_a_hearing_has_one_day_on_every_page(permitted, people, as_):
    case = AppealStory(people, permitted.application.case).set_hearing().appeal.case
    for handle in ("applicant", "commission"):
        tasks = as_(handle).get(f"/cases/{case.pk}/tab/deadlines/").context["tasks"]
        days = {work.due_on for work, _ in tasks if work.role in ("applicant", "commission")}
        assert days == {case.appeal.hearing.meeting.day}


def test_the_day_that_could_be_argued_is_the_inspectors_and_hidden_from_the_applicant(story, as_, at):
    at("2027-04-08")  # so that the day for the answer is day 90 too
    request_information(story.application, story.inspector, version=1, text="Send the borings.")
    story.post_letters()
    assert (
        "Also for you to do What By when Decide the application by this day, to avoid a dispute. Jul 7"
        in box(as_("inspector"), story)[0]
    )
    theirs = page_text(as_("applicant"), story.application.case) + text_of(as_("applicant").get("/mine/"))
    assert ("Jul 7, 2027" in theirs, "could argue" in theirs, "a dispute" in theirs) == (
        True,
        False,
        False,
    )


def test_an_upgrade_that_only_rewords_a_duty_claims_no_correction(permitted):
    Task.targets.filter(clock="recording").update(title="As an earlier release put it")
    Case.objects.update(awaits_upgrade=True)
    sweep()
    assert not permitted.application.case.events.filter(name="upgrade").exists()
    assert not Task.targets.filter(title="As an earlier release put it").exists()


def test_a_complaint_offers_both_ways_to_dispose_of_it(people, as_):
    complain("Pit Road", "Mud.")
    page = text_of(as_("inspector").get(Case.objects.get().get_absolute_url()))
    assert ("Open a violation from it" in page, "Close it with no new violation" in page) == (True, True)


def test_targets_push_no_legal_deadline_off_the_overview(permitted, as_):
    permitted.guarantee(expires_on=today() + timedelta(days=20))
    for number in range(5):
        permitted.application.case.tasks.create(
            role="inspector", text=f"Task {number}.", due_on=today(), target=True
        )
    assert "the Village cannot draw on it" in box(as_("inspector"), permitted)[0]


def test_a_clerk_whom_an_appeal_names_is_not_sent_to_it(permitted, people, as_):
    appeal = AppealStory(people, permitted.application.case).appeal.case
    assert "Set the hearing" in box(as_("clerk"), permitted)[0]
    note_conflict(appeal, "clerk@example.org", "the appellant")
    assert "Set the hearing" not in box(as_("clerk"), permitted)[0]


def test_the_clerk_is_not_put_at_ease_while_nobody_holds_the_office_that_must_act(story, as_):
    assert "Nothing is needed from you" in box(as_("clerk"), story)[0]
    User.objects.filter(is_engineer=True).update(is_active=False)
    assert "Nothing is needed from you" not in box(as_("clerk"), story)[0]


def test_a_case_that_awaits_its_upgrade_gets_it_when_it_is_opened(permitted, people, as_):
    ViolationStory(people, "Mud.", permit_number=permitted.application.case.number).stop()
    Case.objects.update(caution="", awaits_upgrade=True)
    Task.objects.filter(clock="").update(deadline_id=None, audience="office")
    assert "No work may go on" in box(as_("applicant"), permitted)[0]


def test_an_order_that_follows_a_report_of_compliance_is_not_set_aside(permitted, people):
    found = ViolationStory(people, "Mud.", permit_number=permitted.application.case.number)
    found.notice()
    report_compliance(found.violation, people["applicant"], report="It is swept.")
    theirs = found.violation.case.tasks.filter(role="applicant")
    assert not theirs.exists()
    found.serve(
        issue_notice(found.violation, people["inspector"], remedy="Seed it", comply_by=date(2027, 4, 1))
    )
    assert theirs.filter(
        deadline_id__in=Deadline.objects.filter(clock="comply"), text__startswith="Seed it"
    ).exists()


def test_a_disapproval_gives_the_last_day_to_appeal(story, as_):
    disapprove(story.application, story.inspector, version=1, reasons="The pond is too small.")
    assert "March 1, 2027, the last day is March 31, 2027" in box(as_("applicant"), story)[0]


def test_the_list_of_cases_gives_the_step_and_day_that_the_overview_gives(story, as_):
    request_information(story.application, story.inspector, version=1, text="Borings.")
    story.post_letters()
    step = "it may decide on what it has."
    assert f"{step} By when May 30, 2027 (target)" in box(as_("clerk"), story)[0]
    assert f"{step} May 30, 2027 (target)" in text_of(as_("clerk").get("/applications/"))


def test_no_part_of_a_revision_is_called_done(story, as_):
    def tags():
        text = text_of(as_("applicant").get(f"/cases/{story.application.case_id}/revise/"))
        return text.count("Done"), text.count("Changed, not sent")

    assert tags() == (0, 0)
    add_document(story.application, story.applicant, document=sample_file("text"), items=["agreement"])
    assert tags() == (0, 1)
    story.upload({"site.acres": 7})
    assert tags() == (0, 2)


def test_a_site_has_a_tab_of_disputes_only_once_it_has_one(permitted, people, as_):
    text = page_text(as_("inspector"), permitted.application.case)
    assert ("Violations and appeals" in text, "Open a violation" in text) == (False, True)
    ViolationStory(people, "No pond.", permit_number=permitted.application.case.number)
    assert "Violations and appeals" in page_text(as_("inspector"), permitted.application.case)
    assert "Violations and appeals" not in page_text(
        as_("applicant"), permitted.application.case
    )  # it has had no notice


def test_a_list_keeps_the_offices_own_step_from_the_commission(story, at, as_):
    at("2027-06-25")
    request_information(story.application, story.inspector, version=1, text="Borings.")
    at("2027-07-02")
    answer_request(story.post_letters().application, story.applicant, note="Here.")
    story.review()
    lists = [text_of(as_(handle).get("/applications/")) for handle in ("clerk", "commission")]
    shown = ["or request information. Jul 7, 2027" in text for text in lists]
    assert shown == [True, False]


def ways(browser, story):
    return [way.title for way in browser.get(story.application.case.get_absolute_url()).context["ways"]]


def test_an_incomplete_application_offers_only_what_it_lacks(ready, as_):
    assert ways(as_("applicant"), ready.file()) == ["See the fee, and how to pay"]
    assert ways(as_("clerk"), ready) == []
    assert ways(as_("applicant"), ready.pay()) == []


def test_an_applicant_who_never_answered_is_still_asked_to(story, at, as_):
    request_information(story.application, story.inspector, version=1, text="Send the borings.")
    assert ways(as_("applicant"), story.post_letters()) == ["Prepare your answer"]
    at("2027-06-15")
    text = box(as_("applicant"), story)[0]
    assert fresh(story).case.waiting_on == "inspector"
    assert "Your next step Answer the Village's request of March 1, 2027." in text
    assert ways(as_("applicant"), story) == ["Prepare your answer"]


def test_the_permittee_is_asked_to_renew_a_guarantee_until_it_lapses(story, at, as_):
    story.guarantee(expires_on=date(2027, 3, 20)).permit()
    renew = "Have the financial guarantee renewed before it lapses"
    assert renew in text_of(as_("applicant").get("/mine/"))
    assert renew not in box(as_("inspector"), story)[0]
    at("2027-03-21")
    text = box(as_("applicant"), story)[0]
    assert (renew in text, "Post the financial guarantee" in text) == (False, True)


def test_what_is_overdue_is_named_beside_a_legal_deadline_that_comes_first(permitted, at, as_):
    assert "cannot wait" not in box(as_("applicant"), permitted)[0]
    at("2027-08-20")
    text, buttons = box(as_("applicant"), permitted)
    assert "2 more things cannot wait What By when Record the" in text
    assert buttons == ["Give notice that work starts"]
    at("2027-08-27")
    assert box(as_("applicant"), permitted.begin_work())[1][0] == "Give notice of completion"


def test_an_order_that_waits_to_be_mailed_is_in_the_clerks_work(permitted, people, as_):
    violation = ViolationStory(people, "Mud.", permit_number=permitted.application.case.number).violation
    issue_notice(violation, people["inspector"], remedy="Sweep", comply_by=date(2027, 4, 1))
    page = as_("clerk").get(violation.case.get_absolute_url())
    assert (page.context["is_their_step"], page.context["next_step"].act) == (True, "record_service")
    assert text_of(as_("clerk").get("/work/")).count(page.context["next_step"].text) == 1


def test_the_engineers_target_leaves_the_inspector_time_to_decide(story, as_):
    assert "must decide by July 7, 2027. By when Jun 22, 2027 (target)" in box(as_("engineer"), story)[0]
    assert "No legal deadline is yours" in text_of(as_("engineer").get("/work/"))
    assert fresh(story).case.due_on == date(2027, 7, 7)


def test_approving_is_not_the_primary_button_until_the_engineer_has_recommended(story, at, as_):
    at("2027-06-01")
    url = story.application.case.get_absolute_url()
    page = as_("inspector").get(url)
    assert "Meanwhile, for the Village Engineer, by June 22, 2027: Review the plan" in text_of(page)
    assert page.context["has_no_lead"]
    story.review()
    page = as_("inspector").get(url)
    assert ("Meanwhile" in text_of(page), bool(page.context["has_no_lead"])) == (False, False)


def test_a_meeting_is_not_offered_as_held_before_its_day(new_draft, at, as_):
    draft = new_draft().ask_to_meet()
    assert "By when Mar 8, 2027 (target)" in box(as_("inspector"), draft)[0]
    schedule_meeting(draft.application, draft.clerk, day=date(2027, 3, 9), at=time(9), place="Village Hall")
    assert box(as_("inspector"), draft)[1] == ["Schedule or move the meeting"]
    form = as_("clerk").get(on_case(draft.application.case, "schedule_meeting"))
    assert answers_on(form)["place"] == "Village Hall"
    at("2027-03-09")
    assert box(as_("inspector"), draft)[1][0] == "Record the meeting as held"


def test_what_was_missed_last_leads_the_overdue_work(permitted, as_):
    Task.objects.bulk_create(
        Task(case=permitted.application.case, role="clerk", text=f"Chore {n}.", due_on=date(2027, 2, n))
        for n in range(1, 9)
    )
    sections = {key: page for key, _, page in as_("clerk").get("/work/").context["sections"]}
    assert (sections["overdue"][0].text, sections["overdue"].has_next) == ("Chore 8.", True)


def test_a_summary_ends_with_a_whole_sentence():
    first = f"Overdue: {'word ' * 18}and the last."
    assert in_brief(f"{first} This was due by December 29, 2026.") == first
    assert in_brief("It is paid. Review starts.") == "It is paid. Review starts."
    assert len(in_brief("word " * 500).split()) == 48


def test_a_guarantee_that_lapses_next_year_asks_nothing_of_the_permittee_yet(story, at, as_):
    story.guarantee(expires_on=date(2028, 3, 1)).permit()
    deadlines = f"/cases/{story.application.case_id}/tab/deadlines/"
    assert "before it lapses" not in text_of(as_("applicant").get(deadlines))
    at("2027-12-02")
    sweep()
    assert "and send the Village proof. You" in text_of(as_("applicant").get(deadlines)).replace(
        " Legal deadline After March 1, 2028 the Village cannot draw on it.", ""
    )
