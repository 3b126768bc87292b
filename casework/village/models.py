"""The Village's details, letterhead and reusable wording, and the log of changes to settings."""

from typing import Self

from django.conf import settings
from django.db import models

from casework.append_only import AppendOnlyModel
from casework.localtime import now
from casework.query_cache import cached, cached_list
from ordinance.names import NAMES, section


class Village(models.Model):
    """The Village's details and the portal's own state. There is one row."""

    class Use(models.TextChoices):
        LIVE = "live"
        DEMO = "demo"

    class MapBackground(models.TextChoices):
        AERIAL = "aerial", "Aerial photographs"
        STREETS = "streets", "Street map"
        NONE = "none", "No background"

    use = models.CharField(max_length=4, choices=Use, blank=True, editable=False)
    name = models.CharField(max_length=120, default=NAMES.village)
    address = models.TextField("office address", max_length=300, help_text="Printed on every letter.")
    phone = models.CharField("telephone", max_length=40)
    email = models.EmailField("e-mail address", help_text="Applicants' replies go here.")
    payment_instructions = models.TextField(
        "how to pay",
        max_length=1000,
        default=f"Make a check payable to the {NAMES.village}, write the case number on it, and mail or "
        "bring it to the Village office. You can also pay there in cash.",
    )
    payment_url = models.CharField(max_length=300, blank=True)
    strict_deemed_approval = models.BooleanField(
        "the first review period never stops",
        default=False,
        help_text=f"The stricter reading of {section('8(c)(6)')}: a request for information does not hold "
        f"off deemed approval. Ask the {NAMES.attorney} first. Applications already filed keep their own "
        "reading.",
    )
    map_background = models.CharField(max_length=7, choices=MapBackground, blank=True)  # blank: not chosen
    last_swept_at = models.DateTimeField(null=True, editable=False)
    amendments_stamp = models.UUIDField(null=True, editable=False)  # new whenever the Chapter is amended

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_village")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Village":
        return next(iter(_the_village()), None) or cls.objects.get_or_create(pk=1)[0]

    @classmethod
    def lock(cls) -> Self:
        """Lock and return the row, so that changes outside any case happen one at a time."""
        return cls.objects.select_for_update().get_or_create(pk=1)[0]

    @property
    def is_demo(self) -> bool:
        return self.use == self.Use.DEMO


@cached_list
def _the_village() -> models.QuerySet[Village]:
    return Village.objects.all()


class OfficeChange(AppendOnlyModel):
    """An entry in the log of what the office has changed outside any case."""

    at = models.DateTimeField(default=now)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    text = models.TextField()

    class Meta:
        ordering = ["-id"]


class SavedOnce(models.Model):
    """The key of an API request that has changed a setting, so that its retry does nothing more."""

    token = models.UUIDField(primary_key=True)


class Wording(models.Model):
    """A sentence that staff write often. A letter copies it, so changing it changes no letter."""

    class Use(models.TextChoices):
        FINDING = "finding", "Findings, comments and reasons"
        CONDITION = "condition", "Conditions"
        DESIGN = "design", "Comments on a practice's design"

    use = models.CharField("offered for", max_length=10, choices=Use, default=Use.FINDING)
    text = models.TextField("the words", max_length=2000)
    citation = models.CharField(
        max_length=60, blank=True, help_text=f"Such as {section('7(c)(3)i')}. It follows the words."
    )
    design_check = models.CharField(max_length=30, blank=True)  # the check whose comment says this

    class Meta:
        ordering = ["use", "text"]

    def __str__(self) -> str:
        return f"{self.text} ({self.citation})" if self.citation else self.text


class Letterhead(models.Model):
    """What stands at the head and the foot of every letter.

    There is one row. It is kept apart from the Village's, which every page reads."""

    line = models.CharField(
        "line under the Village's name", max_length=80, blank=True, default=f"{NAMES.county}, {NAMES.state}"
    )
    logo = models.TextField(blank=True)  # as a data URL, which a letter's frozen text can hold
    signer = models.CharField(
        "who signs the letters that no person issues",
        max_length=200,
        blank=True,
        help_text=(
            "Such as automatic notices. A decision or an order always bears the name of whoever made it."
        ),
    )
    signer_title = models.CharField("their title", max_length=100, blank=True)

    @classmethod
    @cached
    def current(cls) -> "Letterhead":
        return cls.objects.first() or cls(pk=1)
