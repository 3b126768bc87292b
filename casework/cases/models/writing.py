"""What people write on a case, sent or not."""

from django.db import models

from casework.accounts.models import User
from casework.cases.models.case import Case
from casework.cases.models.documents import Document
from casework.localtime import now


class Message(models.Model):
    """A message between the parties and the office. It is never a formal request or answer."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="messages")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    from_office = models.BooleanField()
    text = models.TextField()
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    sent_at = models.DateTimeField(default=now)
    awaits_reply = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]


class FormDraft(models.Model):
    """What one person has typed on one page in one tab, and not yet sent."""

    token = models.UUIDField(unique=True)
    case = models.ForeignKey(Case, models.PROTECT, related_name="form_drafts")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    act = models.CharField(max_length=60)
    path = models.CharField(max_length=300)
    title = models.CharField(max_length=300)
    answers = models.TextField()  # as a browser would send them
    typed_at = models.DateTimeField()
    is_finished = models.BooleanField(default=False)  # on a phone, in the field
    documents = models.ManyToManyField(
        Document, related_name="form_drafts"
    )  # which are kept for as long as it is

    class Meta:
        db_table = "cases_typing"
        ordering = ["typed_at", "id"]

    def get_absolute_url(self) -> str:
        return f"{self.path}?typing={self.token}"
