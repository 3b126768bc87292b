"""Whatever is owed or due is the task of someone who is there, and every list ranks tasks alike."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.test import Client
from icalendar import Calendar

from casework.accounts.models import STAFF, Token, User
from casework.cases.conflicts_of_interest import note_conflict
from casework.cases.models import NO_DAY, Task, Weight
from casework.cases.ranking import RankedTasks, ranked
from casework.deadlines.sweep import sweep
from casework.ledger.posting import enter
from casework.letters.models import OutboxMessage
from casework.letters.outbox import notify_staff
from casework.localtime import today
from permits.decisions.acts.decisions import approve
from permits.review.acts.requests import answer_request, request_information
from somerset.demo.dispute_story import complain
from somerset.models import RecordsRequest
from somerset.work_lists.digest import send_digests
from somerset.work_lists.queries import work_of
from tests.invariants.work import unattended
from tests.support import answers_on, box, first_task, fresh, mail_to, submit, text_of

DEEMED = "Deemed approved on July 8, 2027"
LOG = "/office/records-requests/"


def send_away(user, stand_in):
    User.objects.filter(pk=user.pk).update(stand_in=stand_in, away_from=today(), away_through=today())


def home(browser):
    return {key: list(page) for key, _, page in browser.get("/work/").context["sections"]}


def chores(case, days, **details):
    details = {"role": "inspector", "target": True} | details
    return Task.objects.bulk_create(
        Task(case=case, text=f"Chore {number}.", due_on=today() + timedelta(days=ahead), **details)
        for number, ahead in enumerate(days)
    )


def test_a_stand_in_has_the_legal_deadline_of_a_case_that_is_assigned_to_nobody(story, people, as_, at):
    at("2027-07-03")
    send_away(people["inspector"], people["engineer"])
    text = text_of(as_("engineer").get("/work/"))
    assert ("No legal deadline is yours" in text, DEEMED in text) == (False, True)
    assert "In place of the Building Inspector: Decide the application." in text
    assert (story.application.case.assigned_to, unattended()) == (None, [])


@pytest.mark.parametrize("stand_in_is", ["away too", "gone", "barred"])
def test_work_goes_past_a_stand_in_who_cannot_take_it(story, people, as_, stand_in_is):
    engineer = people["engineer"]
    send_away(people["inspector"], engineer)
    assert DEEMED not in str([task.consequence for task in home(as_("clerk"))["legal"]])
    if stand_in_is == "away too":
        send_away(engineer, people["inspector"])
    elif stand_in_is == "gone":
        User.objects.filter(pk=engineer.pk).update(is_active=False)
    else:
        note_conflict(story.application.case, engineer.email, "its engineer")
    assert DEEMED in home(as_("clerk"))["legal"][0].consequence
    assert unattended() == []


def test_a_barred_inspectors_task_is_the_clerks_on_that_case_alone(story, people, as_):
    complain("Pit Road", "Mud.")
    note_conflict(story.application.case, people["inspector"].email, "a contact")
    assert {task.kind for task in work_of(people["clerk"]).filter(role="inspector", shared_with="")} == {
        "application"
    }
    assert {task.kind for task in work_of(people["inspector"])} == {"complaint"}
    assert unattended() == []


def test_the_rest_of_the_office_has_the_work_while_there_is_no_clerk(story, people):
    User.objects.filter(pk__in=[people["clerk"].pk, people["inspector"].pk]).update(is_active=False)
    assert (DEEMED in first_task(people["engineer"]).consequence, unattended()) == (False, [])
    assert work_of(people["engineer"]).filter(role="inspector", weight=Weight.LEGAL).count() == 1


def test_the_check_names_what_nobody_has(story, people):
    User.objects.update(is_active=False)
    assert "nobody is there for this task. Decide the application." in " ".join(unattended())
    Task.objects.all().delete()
    enter(story.application, "fee", "fee", Decimal(50), today())
    RecordsRequest.objects.create(received_on=today(), asked_for="Plans")
    found = " ".join(unattended())
    for words in ("meet the deadline", "collect $50.00 for the application fee", "nobody is to answer it"):
        assert words in found


def test_an_unpaid_fee_on_an_issued_permit_is_the_clerks_to_collect(permitted, as_):
    enter(permitted.application, "fee", "fee", Decimal(250), today())
    permitted.begin_work()
    (task,) = home(as_("clerk"))["undated"]
    assert (task.text, task.action.title) == (
        "Collect the fee. Of the fee, $250.00 is still owed.",
        "Record a payment",
    )
    assert "Pay $250.00, which is still owed of the fee." in box(as_("applicant"), permitted)[0]
    assert unattended() == []
    assert not fresh(permitted.pay()).case.tasks.filter(text__contains="$250.00").exists()


def test_a_records_request_is_a_task_until_it_is_answered(people, as_, api, at):
    at("2027-03-01")
    clerk = as_("clerk")
    submit(clerk, LOG, received_on="2027-02-26", requester="The Star", asked_for="Plans")
    (task,) = home(clerk)["awaited"]
    assert (task.text, task.due_on) == (
        "Answer the request of February 26, 2027, from The Star.",
        date(2027, 3, 12),
    )
    assert "Records request Village Clerk: Answer" in text_of(as_("inspector").get("/work/"))
    assert "The Star" not in text_of(as_("commission").get("/work/"))
    assert [row["case"] for row in api("clerk").get("/api/v1/tasks/").json()["results"]] == [None]
    send_digests()
    assert task.action.url in OutboxMessage.objects.get(to=people["clerk"].email).body
    assert (
        b"The Star" in Client().get(f"/calendar/{Token.issue(people['clerk'], 'calendar', 'A')}.ics").content
    )

    asked = answers_on(clerk.get(task.action.url))
    clerk.post(task.action.url, asked | {"answered_on": "2027-03-01", "released": "All of them"})
    assert not Task.objects.exists()
    clerk.post(task.action.url, asked | {"received_on": "2027-02-25"})
    assert (Task.objects.get().due_on, unattended()) == (date(2027, 3, 11), [])


def test_chores_push_neither_a_new_complaint_nor_the_days_ahead_off_the_page(story, as_):
    chores(story.application.case, [0] * 9 + [-1] * 9 + [1, 14, 15])
    complain("Pit Road", "Mud.")
    sections = home(as_("inspector"))
    assert [task.kind for task in sections["awaited"]] == ["complaint"]
    assert b"There are more. See all" in as_("inspector").get("/work/").content
    assert [task.due_on for task in sections["week"]] == [date(2027, 3, 2), date(2027, 3, 15)]


def test_an_unsent_decision_outranks_older_notices_to_pass_on(story, people, as_, at):
    OutboxMessage.objects.filter(letter=None, case=story.application.case).update(stranded=True)
    at("2027-03-10")
    approve(story.application, story.inspector, version=1)
    assert story.application.case.tasks.get(act="pass_on_notices").due_on == date(2027, 3, 1)
    for handle in ("inspector", "clerk"):
        step = as_(handle).get(story.application.case.get_absolute_url()).context["next_step"]
        assert step.act == first_task(people[handle]).act == "record_delivery"
    assert story.application.case.tasks.filter(act="record_delivery").count() == 1  # shared, and not copied


def test_every_list_has_one_order(story, people, as_, api):
    case, inspector = story.application.case, people["inspector"]
    chores(case, [15, 14, 1, 0, -1, -2])
    chores(case, [13], weight=Weight.AWAITED)
    chores(case, [12, -3], weight=Weight.LEGAL, target=False)
    Task.objects.create(case=case, role="inspector", text="Some day.")
    order = ranked(work_of(inspector))
    days = [(task.due_on - today()).days if task.last_day else None for task in order]
    assert days == [-3, 12, 13, 0, -1, -2, 1, 14, None, 15, 128]
    assert RankedTasks(work_of(inspector))[3:10] == order[3:10]

    browser = as_("inspector")
    assert browser.get(case.get_absolute_url()).context["next_step"] == order[0]
    own = [task for key, tasks in home(browser).items() if key != "others" for task in tasks]
    assert own == order[:8]  # what has no deadline, or is due later, is behind a link
    assert [*browser.get("/work/?only=undated").context["sections"][0].page] == [order[8]]
    rows = api("inspector").get("/api/v1/tasks/").json()["results"]
    assert [row["due_on"] for row in rows] == [task.last_day and str(task.last_day) for task in order]
    feed = Client().get(f"/calendar/{Token.issue(inspector, 'calendar', 'A')}.ics").content
    assert [event["dtstart"].dt for event in Calendar.from_ical(feed).walk("VEVENT")] == [
        max(task.due_on, today()) for task in order if task.due_on != NO_DAY
    ]
    send_digests()
    digest = OutboxMessage.objects.get(to=inspector.email, subject__startswith="Your storm water work").body
    assert [line.strip() for line in digest.splitlines() if "Chore" in line] == [
        task.text for task in order[:8]
    ]


def test_a_party_is_given_only_their_own_tasks(permitted, api):
    rows = api("applicant").get("/api/v1/tasks/").json()["results"]
    assert {row["role"] for row in rows} == {"applicant"}
    assert api("applicant2").get("/api/v1/tasks/").json()["results"] == []


def test_an_overview_gives_one_day_to_decide_by_and_folds_the_other_readings(story, as_, at):
    at("2027-06-21")
    request_information(story.application, story.inspector, version=1, text="Borings.")
    story.post_letters()
    at("2027-06-25")
    answer_request(story.application, story.applicant, note="Here.")
    url = story.review().application.case.get_absolute_url()
    page = as_("inspector").get(url)
    (lead,) = page.context["legal"]
    assert (lead.deadline.clock, len(lead.other_readings)) == ("first_period", 2)
    assert text_of(page).count("Decide by") == text_of(page).count("Decide by July 7, 2027.") == 1
    assert [task.due_on for task in work_of(story.inspector).filter(act="case")] == [date(2027, 7, 7)]
    for handle in ("applicant", "commission"):
        theirs = text_of(as_(handle).get(url)) + text_of(as_(handle).get(f"{url}tab/deadlines/"))
        assert ("Jul 7" in theirs, "July 7" in theirs) == (False, False)

    at("2027-07-08")
    sweep()
    (lead,) = as_("inspector").get(url).context["legal"]
    assert lead.deadline.due_on == first_task(story.inspector).due_on == fresh(story).case.due_on


def test_only_a_legal_deadline_is_red(story, as_, at):
    at("2027-07-06")
    assert story.application.case.tasks.get(role="engineer").is_overdue
    red = {
        handle: as_(handle).get("/work/?only=" + section).content.count(b"tag--overdue")
        for handle, section in (("engineer", "overdue"), ("inspector", "legal"))
    }
    assert red == {"engineer": 0, "inspector": 1}


@pytest.mark.parametrize(
    ("stand_ins", "role", "there"),
    [
        ({"inspector": "engineer", "engineer": "clerk"}, "inspector", {"clerk"}),
        ({"inspector": "engineer", "engineer": "inspector"}, "inspector", {"clerk"}),
        ({"clerk": "engineer", "engineer": "clerk"}, "clerk", {"inspector"}),
        ({"engineer": "inspector"}, "engineer", {"inspector"}),
    ],
)
def test_a_reminder_goes_to_whoever_has_the_task(story, people, stand_ins, role, there):
    for away, stand_in in stand_ins.items():
        days = {"away_from": today(), "away_through": today()}
        User.objects.filter(pk=people[away].pk).update(stand_in=people[stand_in], **days)
    case = story.application.case
    task = case.tasks.create(role=role, text="Soon.")
    notify_staff(case, [role], "A reminder", task.text)
    told = set(case.outbox_messages.filter(subject__startswith="A reminder").values_list("to", flat=True))
    assert told == {user.email for user in User.objects.holding(*STAFF) if task in work_of(user)}
    assert told == {people[handle].email for handle in {role, *there}}


def test_a_task_with_no_case_links_to_its_page_for_all_who_have_it_and_may_open_it(people, as_, at):
    at("2027-03-01")
    due = {"due_on": today(), "target": True}
    Task.objects.create(kind="incoming_mail", role="inspector", shared_with="clerk", act="inbox", **due)
    Task.objects.create(kind="backups", role="clerk", act="backups", **due)
    Task.objects.create(kind="outgoing_mail", role="clerk", act="mailbox", **due)
    User.objects.filter(pk=people["clerk"].pk).update(
        stand_in=people["engineer"], away_from=today(), away_through=today()
    )

    def linked(handle):
        return [task.act for task in home(as_(handle))["today"] if hasattr(task, "action")]

    assert (linked("clerk"), linked("engineer")) == (["inbox", "backups", "mailbox"], ["backups"])
    send_digests()
    (digest,) = mail_to("engineer", "Your storm water work")
    assert ("/office/backups/" in digest.body, "/office/mailbox/" in digest.body) == (True, False)
