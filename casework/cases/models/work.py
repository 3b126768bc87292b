"""What each role must do on a case."""

from datetime import date

from django.db import models

from casework.accounts.models import Role
from casework.cases.models.case import LAST_IN_QUEUE, Audience, Case
from casework.localtime import today


class WorkItem(models.Model):
    """One thing that a role must do on a case. Rewritten after every act, for overviews, home pages and
    calendars."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="work")
    kind = models.CharField(max_length=20)  # the case's
    role = models.CharField(max_length=20, choices=Role)
    shared_by = models.CharField(max_length=20, blank=True)  # on the clerk's copy of another role's item
    text = models.TextField()
    due_on = models.DateField(default=LAST_IN_QUEUE)
    business = models.BooleanField(default=False)
    target = models.BooleanField(default=False)  # the day is the Village's own aim, not the law's
    consequence = models.TextField(blank=True)  # of missing a legal deadline
    act = models.CharField(max_length=60, blank=True)  # the acts or the page with which it is done
    item = models.CharField(max_length=40, blank=True)
    is_alert = models.BooleanField(default=False)  # the rest of the staff are shown it too
    # The duty that it is, if it is one, and who may see it besides the role that owes it.
    deadline = models.ForeignKey("clocks.Deadline", models.CASCADE, null=True, related_name="+")
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.OFFICE)

    class Meta:
        ordering = ["due_on", "id"]
        indexes = [
            models.Index(fields=["role", "due_on", "id"]),
            models.Index(fields=["due_on", "id"]),
            models.Index(
                fields=["role", "due_on", "id"], condition=~models.Q(consequence=""), name="legal_deadlines"
            ),
            models.Index(
                fields=["role", "due_on", "id"], condition=models.Q(consequence=""), name="other_work"
            ),
            # What the Building Inspector waits on, which would otherwise lie behind all their own work.
            models.Index(
                fields=["due_on", "id"],
                condition=~models.Q(role=Role.INSPECTOR.value) & models.Q(shared_by=""),
                name="not_the_inspectors",
            ),
            models.Index(
                fields=["role", "due_on", "id"],
                condition=models.Q(kind="appeal", shared_by=""),
                name="work_on_appeals",
            ),
        ]

    @property
    def last_day(self) -> date | None:
        return None if self.due_on == LAST_IN_QUEUE else self.due_on

    @property
    def is_overdue(self) -> bool:
        return self.due_on < today()

    @property
    def own_consequence(self) -> str:
        """Blank where the day is one that the law sets for the whole case, since that is said apart."""
        return self.consequence if self.deadline_id or self.is_alert else ""
