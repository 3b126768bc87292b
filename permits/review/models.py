"""What a review records: rulings on findings, comments, recommendations, requests and modifications."""

from django.db import models

from casework.accounts.models import Role, User
from casework.append_only import AppendOnlyModel
from casework.cases.models import Document
from permits.applications.models import Application
from permits.plans.models import PlanVersion
from standards import village
from standards.rules import RULES


class Disposition(AppendOnlyModel):
    """The engineer's word on a finding. It holds for every version in which that finding is unchanged."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="dispositions")
    fingerprint = models.CharField(max_length=32)
    status = models.CharField(max_length=16)
    reason = models.TextField(blank=True)  # given only to overrule
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    on = models.DateField()

    class Meta:
        ordering = ["id"]


class Determination(models.Model):
    """The Village's ruling on something that the Chapter leaves to it. The plan is checked with it."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="determinations")
    kind = models.CharField(max_length=20)
    rule = models.CharField(max_length=40)
    subject = models.TextField(blank=True)
    figures = models.TextField(blank=True)
    limit = models.DecimalField(max_digits=10, decimal_places=3, null=True)
    unit = models.CharField(max_length=60, blank=True)  # of a variance's limit
    in_doubt = models.BooleanField(default=False)  # a variance's figure awaits the Commission's secretary
    reason = models.TextField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    on = models.DateField()
    withdrawn_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.as_input())

    @property
    def title(self) -> str:
        return f"{RULES[self.rule].title}{self.subject and ': '}{self.subject}"

    def as_input(self) -> village.Determination:
        """Return it in the form that the rules take."""
        return village.Determination(
            village.DeterminationKind(self.kind),
            self.rule,
            Role.COMMISSION.label if self.kind == village.DeterminationKind.VARIANCE else self.by.name,
            self.on,
            self.reason,
            self.subject,
            self.figures,
            self.limit,
            self.unit,
            self.in_doubt,
        )


class Comment(models.Model):
    """A numbered comment of the engineer's. It carries forward from version to version until they close
    it."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="comments")
    number = models.PositiveIntegerField()
    about = models.TextField(blank=True)
    text = models.TextField()
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    sent_on = models.DateField(null=True)
    closed_on = models.DateField(null=True)
    citation = models.CharField(max_length=60, blank=True)  # of the finding or clause that it is about

    # Its place on a sheet, as it was made. Later versions are matched to that whenever they are shown.
    drawing = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    sheet = models.PositiveSmallIntegerField(null=True)
    sheet_name = models.CharField(max_length=150, blank=True)
    shape = models.CharField(max_length=8, blank=True)  # blank: the whole sheet
    points = models.JSONField(default=list)
    measurement = models.CharField(max_length=120, blank=True)

    # The design check that it was made from, and a digest of what that check then showed.
    design_check = models.CharField(max_length=30, blank=True)
    seen = models.CharField(max_length=32, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["application", "number"], name="one_comment_a_number")]

    def __str__(self) -> str:
        return f"Comment {self.number}: {self.text}"

    @property
    def in_full(self) -> str:
        """Return its text, with any measurement and what it is about."""
        measured = self.measurement and f"Measured: {self.measurement}."
        about = self.about and f"About: {self.about}{self.citation and f' ({self.citation})'}."
        return "\n".join(filter(None, [self.text, measured, about]))


class Reply(models.Model):
    """The applicant's answer to a comment, or the engineer's follow-up."""

    comment = models.ForeignKey(Comment, models.PROTECT, related_name="replies")
    from_applicant = models.BooleanField()
    text = models.TextField()
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    sent_on = models.DateField(null=True)  # until then only its own side sees it

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class ChecklistAnswer(AppendOnlyModel):
    """The engineer's answer to a clause, or to one design check of one practice."""

    class Answer(models.TextChoices):
        MET = "met"
        SHORT = "short", "Falls short"
        NOT_APPLICABLE = "not_applicable", "Does not apply"

    version = models.ForeignKey(PlanVersion, models.PROTECT, related_name="checklist")
    clause = models.CharField(max_length=30)
    answer = models.CharField(max_length=16, choices=Answer)
    note = models.TextField(blank=True)

    # Only a design check has these: a digest of what was judged, and the sheet that showed it.
    seen = models.CharField(max_length=32, blank=True)
    drawing = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    sheet = models.PositiveSmallIntegerField(null=True)
    sheet_name = models.CharField(max_length=150, blank=True)
    sheet_digest = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["id"]


class ConfirmedLimit(AppendOnlyModel):
    """The Village Engineer's figure for one design limit. The latest of each name is in use."""

    name = models.CharField(max_length=40)
    figure = models.DecimalField(max_digits=13, decimal_places=8)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    on = models.DateField()

    class Meta:
        ordering = ["id"]


class Recommendation(AppendOnlyModel):
    class Outcome(models.TextChoices):
        APPROVE = "approve"
        APPROVE_WITH_CONDITIONS = "approve_with_conditions", "Approve with conditions"
        REQUEST_INFORMATION = "request_information", "Request information"
        DISAPPROVE = "disapprove"

    version = models.ForeignKey(PlanVersion, models.PROTECT, related_name="recommendations")
    outcome = models.CharField(max_length=24, choices=Outcome)
    text = models.TextField(blank=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    on = models.DateField()

    class Meta:
        ordering = ["id"]


class AdditionalInformation(models.Model):
    """A submittal that starts the times to decide afresh (15-8-8(c)(5), (6))."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="submittals")
    version = models.OneToOneField(PlanVersion, models.PROTECT, related_name="submittal")
    received_on = models.DateField()

    class Meta:
        ordering = ["received_on", "id"]


class InformationRequest(models.Model):
    application = models.ForeignKey(Application, models.PROTECT, related_name="requests")
    sent_on = models.DateField()
    on_paper = models.BooleanField(default=False)
    text = models.TextField(blank=True)
    lapsed = models.BooleanField(default=False)  # it belongs to a review that ended before a remand
    points = models.JSONField(default=list)  # each a `Point`, as it was sent
    answer = models.ForeignKey(AdditionalInformation, models.PROTECT, null=True, related_name="requests")

    class Meta:
        ordering = ["sent_on", "id"]


class Modification(models.Model):
    """The Building Inspector's ruling on a plan version that was sent under a permit."""

    class Outcome(models.TextChoices):
        NOTIFIED = "notified", "Waiting for the Village"
        NEEDS_APPROVAL = "needs_approval", "Needs approval first"
        ACCEPTED = "accepted"
        APPROVED = "approved"
        REFUSED = "refused", "Not approved"
        REPLACED = "replaced", "Replaced by a later one"

    OPEN = (Outcome.NOTIFIED, Outcome.NEEDS_APPROVAL)

    version = models.OneToOneField(PlanVersion, models.PROTECT, related_name="modification")
    outcome = models.CharField(max_length=16, choices=Outcome, default=Outcome.NOTIFIED)

    class Meta:
        ordering = ["id"]


def awaiting_ruling(application: Application) -> "models.QuerySet[PlanVersion]":
    """Return the plan versions that were sent as modifications, and await a ruling."""
    return application.versions.filter(modification__outcome__in=Modification.OPEN)
