"""Appeals, and the Plan Commission's procedure, members, meetings, hearings and motions."""

from __future__ import annotations

from calendar import THURSDAY, day_name
from datetime import date, datetime, time, timedelta
from typing import Self

from dateutil.relativedelta import relativedelta, weekday
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.formats import time_format
from django.utils.timezone import localdate, make_aware

from appeals.deadlines.clocks import extendable_deadline
from appeals.filing_days import hours_before
from casework.accounts.models import Role
from casework.append_only import AppendOnlyModel
from casework.cases.models import Case, Document
from casework.cases.subjects import Subject
from casework.deadlines.models import NTH
from casework.letters.issuing import Addressee
from casework.letters.models import Letter
from casework.localtime import today
from casework.query_cache import cached
from casework.words import day
from ordinance.names import NAMES
from permits.decisions.models import Decision
from permits.review.models import Determination
from standards.measures import limit_in_words

SECRETARY = (Role.COMMISSION, Role.CLERK)  # the roles that keep the Plan Commission's record

PUBLIC_NOTICE_HOURS = 24  # Wis. Stat. 19.84(3)
PUBLIC_NOTICE = timedelta(hours=PUBLIC_NOTICE_HOURS)

VARIANCE_FINDINGS = {
    "public_interest": "It is not contrary to the public interest",
    "special_conditions": "The site has special conditions",
    "hardship": "Literal enforcement would cause practical difficulty or unnecessary hardship",
    "spirit": "The spirit of the Chapter is observed",
    "safety": "Public safety and welfare are secured",
    "justice": "Substantial justice is done",
}


def _days(label: str, default: int) -> models.PositiveSmallIntegerField[int, int]:
    return models.PositiveSmallIntegerField(
        label, default=default, validators=[MinValueValidator(1), MaxValueValidator(365)]
    )


class Procedure(models.Model):
    """The Plan Commission's quorum, regular meeting and time limits, in one row. The Chapter sets no times
    for appeals, so these start as those of Wis. Stat. ch. 68."""

    quorum = models.PositiveSmallIntegerField(
        default=4, validators=[MinValueValidator(2), MaxValueValidator(25)]
    )
    nth = models.SmallIntegerField(
        "week of the regular meeting", choices=[(n, word.title()) for n, word in NTH.items()], default=1
    )
    weekday = models.PositiveSmallIntegerField("its day", choices=list(enumerate(day_name)), default=THURSDAY)
    at = models.TimeField("its time", default=time(18))
    place = models.CharField("its place", max_length=200, default="Village Hall")
    days_to_ask = _days("days to ask for review", 30)
    days_to_review = _days("days to review", 15)
    days_to_appeal = _days("days to appeal", 30)
    days_to_hear = _days("days to hold the hearing", 15)
    days_of_notice = _days("days of notice of the hearing", 10)
    days_to_decide = _days("days to decide in writing", 20)
    days_to_court = _days("days to go to court", 30)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_procedure")]

    @classmethod
    @cached
    def current(cls) -> Self:
        return cls.objects.get_or_create(pk=1)[0]

    def regular_meeting(self, earliest: date) -> date:
        """Return the day of the first regular meeting on or after this day."""
        on = weekday(self.weekday, self.nth)
        meetings = (
            earliest + relativedelta(months=ahead, day=1 if self.nth > 0 else 31, weekday=on)
            for ahead in (0, 1)
        )
        return next(meeting for meeting in meetings if meeting >= earliest)


class Member(models.Model):
    """A member of the Plan Commission, who needs no account."""

    name = models.CharField("full name", max_length=200)
    email = models.EmailField(
        "e-mail address",
        blank=True,
        help_text="It shows when a member is named on a case or took part in a decision.",
    )
    serving = models.BooleanField("serves on the Commission now", default=True)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class Meeting(models.Model):
    """A meeting of the Plan Commission, with its public notice."""

    class Notice(models.TextChoices):
        POSTED = "posted", "Posted in three public places"
        POSTED_AND_WEB = "posted_and_web", "Posted in a public place and on the Village's website"
        PUBLISHED = "published", "Published in a newspaper"

    day = models.DateField()
    at = models.TimeField()
    place = models.CharField(max_length=200)
    noticed_at = models.DateTimeField(null=True)
    noticed_how = models.CharField(max_length=16, choices=Notice, blank=True)
    newspaper_told_on = models.DateField(null=True)  # with any news media that asked (Wis. Stat. 19.84(1)(b))

    class Meta:
        ordering = ["day", "at"]
        constraints = [models.UniqueConstraint(fields=["day", "at"], name="one_meeting_at_a_time")]

    def __str__(self) -> str:
        return f"{day(self.day)} at {time_format(self.at)}"

    def get_absolute_url(self) -> str:
        return reverse("commission_meeting", args=[self.pk])

    @property
    def starts_at(self) -> datetime:
        return make_aware(datetime.combine(self.day, self.at))

    @property
    def notice_due_at(self) -> datetime:
        return make_aware(hours_before(datetime.combine(self.day, self.at), PUBLIC_NOTICE))

    @property
    def duly_noticed(self) -> bool:
        """Say whether the public was told in time."""
        return bool(self.noticed_at and self.noticed_at <= self.notice_due_at)

    def noticed_for(self, appeal: Appeal) -> bool:
        """Say whether timely public notice covers this matter. The notice must give the subject (Wis. Stat.
        19.84(2))."""
        if hearing := appeal.hearings.filter(meeting=self).exclude(state=Hearing.State.MOVED).last():
            return hearing.duly_noticed
        return self.duly_noticed and localdate(self.noticed_at) >= appeal.filed_on


class MeetingPaper(AppendOnlyModel):
    class Kind(models.TextChoices):
        AGENDA = "agenda"
        PROOF = "proof", "Proof of posting"
        MINUTES = "minutes"

    meeting = models.ForeignKey(Meeting, models.PROTECT, related_name="papers")
    kind = models.CharField(max_length=10, choices=Kind)
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["id"]


class Outcome(models.TextChoices):
    AFFIRM = "affirm", "Affirmed"
    REVERSE = "reverse", "Reversed"
    MODIFY = "modify", "Modified"
    REMAND = "remand", "Sent back to be decided again"
    GRANT = "grant", "Variance granted"
    DENY = "deny", "Variance denied"


class Appeal(Subject):
    """An appeal, a request for review or a variance request. Its `source` is the case that it concerns."""

    class Kind(models.TextChoices):
        APPEAL = "appeal", "Appeal"
        REVIEW = "review", "Request for review"
        VARIANCE = "variance", "Variance request"

    class State(models.TextChoices):
        IN_REVIEW = "review_asked", "Review requested"
        FILED = "appeal_filed", "Awaiting a hearing date"
        SET = "hearing_set", "Hearing set"
        HEARD = "heard", "Heard, awaiting a vote"
        VOTED = "voted", "Awaiting the written decision"
        DECIDED = "appeal_decided", "Decided"
        WITHDRAWN = "appeal_withdrawn", "Withdrawn"
        STRUCK = "struck", "Entered in error"

    PARTY_NOUNS = {Kind.APPEAL: "appellant", Kind.REVIEW: "requester", Kind.VARIANCE: "requester"}

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.APPEAL)
    state = models.CharField(max_length=16, choices=State, default=State.FILED)
    source = models.ForeignKey(Case, models.PROTECT, related_name="appeals")
    # What it contests: in words, and as records where the portal has them.
    contests = models.TextField()
    letter = models.ForeignKey(Letter, models.PROTECT, null=True, related_name="+")
    decision = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="+")
    # The decision that its outcome put in place of the contested one.
    replacement = models.OneToOneField(Decision, models.PROTECT, null=True, related_name="made_in")
    rule = models.CharField(max_length=40, blank=True)
    finding_subject = models.TextField(blank=True)
    figures = models.TextField(blank=True)  # a variance covers these, and no later ones

    name = models.CharField(max_length=200)
    address = models.TextField()
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40)
    by_holder = models.BooleanField(default=False)  # for whoever holds the permit or is under the order
    grounds = models.TextField()
    relief = models.TextField()
    filed_on = models.DateField(default=today)
    mailed_on = models.DateField(null=True)  # it is in time if it was mailed in time (Wis. Stat. 68.10(3))
    last_day = models.DateField(null=True)  # to file it; a variance has none

    offered_until = models.DateField(null=True)  # an extension that the Village has asked for
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    reasons = models.TextField(blank=True)
    conditions = models.JSONField(default=list)
    allowed = models.TextField(blank=True)  # by a variance, which may be less than was asked
    limit = models.DecimalField(max_digits=10, decimal_places=3, null=True)  # that a variance allows
    unit = models.CharField(max_length=60, blank=True)
    # What a granted variance puts into the check of the plan.
    determination = models.OneToOneField(Determination, models.PROTECT, null=True, related_name="+")
    to_carry_out = models.BooleanField(default=False)  # the Building Inspector is left something to do
    findings = models.JSONField(default=dict)  # of 15-8-14(b)
    decided_on = models.DateField(null=True)
    decision_received_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    @property
    def addressee(self) -> Addressee:
        return Addressee(self.name, self.address, self.email)

    @property
    def noun(self) -> str:
        """Return what a sentence calls this filing. Only an appeal is ever called an appeal."""
        return self.get_kind_display().lower()

    @property
    def party_noun(self) -> str:
        """Return what a sentence calls the person who filed it. Words that every kind shares, such as an
        act's title, say "whoever filed it" instead."""
        return self.PARTY_NOUNS[self.Kind(self.kind)]

    @property
    def findings_in_words(self) -> list[str]:
        return [
            f"{words}: {self.findings[key]}"
            for key, words in VARIANCE_FINDINGS.items()
            if key in self.findings
        ]

    @property
    def figures_heard(self) -> str:
        """Return what the standard required and what the plan provided, in words."""
        sides = zip(("Required", "Provided"), self.figures.split(" | ", 1), strict=False)
        return " ".join(f"{side}: {value}." for side, value in sides if value)

    @property
    def is_figure_in_doubt(self) -> bool:
        """Say whether the secretary has yet to confirm the figure that a variance allows."""
        return bool(self.determination and self.determination.in_doubt)

    @property
    def extent(self) -> str:
        """Say how far a granted variance goes. It is blank for one that is linked to no finding."""
        if self.outcome != Outcome.GRANT or not self.rule:
            return ""
        if self.is_figure_in_doubt:
            return f"The {NAMES.commission}'s secretary has yet to confirm what figure, if any, it allows."
        if self.limit is not None:
            return f"The new limit is {limit_in_words(self.limit, self.unit)}."
        covers = "It sets no new limit, and covers only the finding as it was heard."
        return f"{covers} {self.figures_heard}".strip()

    @property
    def figure_corrected_on(self) -> date | None:
        correction = self.case.events.of("check_figure").filter(data__corrected=True).last()
        return correction.happened_on if correction else None

    @property
    def changes_something(self) -> bool:
        """Say whether it is decided, and the decision does not leave things as they were."""
        return self.outcome not in ("", Outcome.AFFIRM, Outcome.DENY)

    @property
    def late(self) -> bool:
        return bool(self.last_day and (self.mailed_on or self.filed_on) > self.last_day)

    @property
    @cached
    def hearing(self) -> Hearing | None:
        """Return the hearing that is set and not yet held."""
        return self.hearings.filter(state=Hearing.State.SET).select_related("meeting").last()

    @property
    def is_more_time_wanted(self) -> bool:
        """Say whether the Village has asked for more time, and has not since set a hearing that is in
        time."""
        if not self.offered_until or (duty := extendable_deadline(self.case)) is None:
            return False
        return not (self.hearing and self.hearing.meeting.day <= duty.due_on)


class Hearing(models.Model):
    """One matter's place on the agenda of one meeting, and the record of what happened there."""

    class State(models.TextChoices):
        SET = "set"
        MOVED = "moved", "Called off"
        CONTINUED = "continued", "Opened and continued"
        CLOSED = "closed", "Held"

    appeal = models.ForeignKey(Appeal, models.PROTECT, related_name="hearings")
    meeting = models.ForeignKey(Meeting, models.PROTECT, related_name="hearings")
    state = models.CharField(max_length=10, choices=State, default=State.SET)
    set_on = models.DateField()
    serve_by = models.DateField(null=True)  # null if the notice was waived, or the hearing was continued
    served_on = models.DateField(null=True)
    noticed_at = models.DateTimeField(null=True)  # the meeting's public notice that named this matter
    present = models.ManyToManyField(Member, related_name="+")
    recused = models.ManyToManyField(Member, related_name="+")
    summary = models.TextField(blank=True)
    briefs_due_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    @property
    def duly_noticed(self) -> bool:
        """Say whether a public notice that named this matter was given in time."""
        return bool(self.noticed_at and self.noticed_at <= self.meeting.notice_due_at)


class Motion(models.Model):
    """A motion on an appeal or a variance request, with its roll-call vote."""

    appeal = models.ForeignKey(Appeal, models.PROTECT, related_name="motions")
    meeting = models.ForeignKey(Meeting, models.PROTECT, related_name="motions")
    outcome = models.CharField(max_length=10, choices=Outcome)
    text = models.TextField()
    moved_by = models.CharField(max_length=200)
    seconded_by = models.CharField(max_length=200)
    roll_call = models.JSONField()  # pairs of name and vote
    carried = models.BooleanField()
    struck = models.BooleanField(default=False)  # recorded by mistake

    class Meta:
        ordering = ["id"]

    @property
    def tally(self) -> str:
        votes = [vote for _, vote in self.roll_call]
        return f"{votes.count('aye')} to {votes.count('no')}"
