"""The guarantee that the Village requires, the instruments that secure it, and its ledger."""

from django.db import models

from casework.append_only import AppendOnlyModel
from casework.cases.models import Case
from casework.letters.issuing import Addressee
from casework.localtime import today
from permits.applications.models import Application


class Portion(models.TextChoices):
    CONSTRUCTION = "construction"
    MAINTENANCE = "maintenance"


class Guarantee(models.Model):
    """The amounts that the Village requires to be posted (15-8-11(a))."""

    application = models.OneToOneField(Application, models.PROTECT, related_name="guarantee")
    construction = models.DecimalField(max_digits=14, decimal_places=2)
    maintenance = models.DecimalField(max_digits=14, decimal_places=2)
    years = models.PositiveSmallIntegerField()


class Instrument(models.Model):
    """A letter of credit, bond or cash escrow that was posted toward the guarantee."""

    class Kind(models.TextChoices):
        LETTER_OF_CREDIT = "letter_of_credit", "Letter of credit"
        BOND = "bond", "Surety bond"
        CASH = "cash", "Cash escrow"

    application = models.ForeignKey(Application, models.PROTECT, related_name="instruments")
    kind = models.CharField(max_length=16, choices=Kind)
    issuer = models.CharField(max_length=200)
    number = models.CharField(max_length=60, blank=True)
    expires_on = models.DateField(null=True)
    # Whoever posted it gets its letters, even after the permit has passed to someone else.
    poster = models.JSONField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}{self.number and ' '}{self.number}, {self.issuer}"

    @property
    def posted_by(self) -> Addressee:
        return Addressee(*self.poster)

    @property
    def lapsed(self) -> bool:
        return self.expires_on is not None and self.expires_on < today()


class GuaranteeEntry(AppendOnlyModel):
    """One line of a guarantee's ledger. A posting is positive, and a release or a draw is negative."""

    class Kind(models.TextChoices):
        POSTING = "posting", "Posted"
        RELEASE = "release", "Released"
        DRAW = "draw", "Drawn"
        REVERSAL = "reversal", "Entry reversed"

    application = models.ForeignKey(Application, models.PROTECT, related_name="guarantee_entries")
    instrument = models.ForeignKey(Instrument, models.PROTECT, related_name="entries")
    portion = models.CharField(max_length=12, choices=Portion)
    kind = models.CharField(max_length=8, choices=Kind)
    amount = models.DecimalField(max_digits=14, decimal_places=2)
    on = models.DateField()
    reason = models.TextField(blank=True)
    sequence = models.PositiveIntegerField()  # entries that were made together share it, as do their letters
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    drawn_for = models.ForeignKey(Case, models.PROTECT, null=True, related_name="+")  # whose costs it paid

    class Meta:
        ordering = ["id"]
