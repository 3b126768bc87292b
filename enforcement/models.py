"""Complaints, violations, the orders served in them, and the Village's work and costs."""

from datetime import date
from decimal import Decimal

from django.db import models

from casework import codes
from casework.append_only import AppendOnlyModel
from casework.cases.models import Case, Document, Parcel
from casework.cases.subjects import Subject
from casework.editions.history import edition_named
from casework.exceptions import refuse_if_before
from casework.ledger import queries as ledger
from casework.ledger.models import Kind, LedgerEntry
from casework.letters.issuing import Addressee
from casework.letters.models import Letter
from casework.localtime import today
from casework.people.models import Person, same_person
from casework.query_cache import cached
from casework.words import day, same_name
from enforcement.forfeitures import Offenses, offenses_between, total_range
from ordinance.edition import Edition
from ordinance.names import NAMES
from permits.applications.models import Application
from permits.decisions.models import Permit
from permits.guarantees.models import GuaranteeEntry
from permits.land.lineage import now_in
from permits.maintenance.models import Practice

COSTS = "costs"  # a violation's account in the ledger
SPENT = (Kind.LABOR, Kind.EQUIPMENT, Kind.MATERIALS, Kind.CONTRACTOR, Kind.INTEREST, Kind.LEGAL)


def _token() -> str:
    return codes.grouped(codes.random_code(16))


class Complaint(Subject):
    """A report from the public of a storm water problem. Its token opens its tracking page."""

    class State(models.TextChoices):
        RECEIVED = "received", "Complaint received"
        DISPOSED = "disposed", "Complaint closed"

    class Disposition(models.TextChoices):
        VIOLATION = "violation", "The Village found a violation, and is acting on it"
        CORRECTED = "corrected", "The problem was put right without an order"
        UNFOUNDED = "unfounded", f"The Village found no violation of Chapter {NAMES.chapter}"
        REFERRED = "referred", "It was passed to another office, which has authority over it"
        DUPLICATE = "duplicate", "The Village is already acting on this problem"

    state = models.CharField(max_length=10, choices=State, default=State.RECEIVED)
    token = models.CharField(max_length=30, unique=True, default=_token)
    problem = models.TextField()
    seen_on = models.DateField()
    received_on = models.DateField()
    photographs = models.ManyToManyField(Document, related_name="+")
    # Who complained is for the office alone.
    name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40, blank=True)
    disposition = models.CharField(max_length=10, choices=Disposition, blank=True)
    explanation = models.TextField(blank=True)
    disposed_on = models.DateField(null=True)
    about = models.ManyToManyField(Case, related_name="complaints")  # the sites that staff have linked it to

    @property
    def addressee(self) -> Addressee:
        return Addressee(self.name, "", self.email)


class Violation(Subject):
    """A breach at one site, with the responsible party whom the Village cites for it."""

    class State(models.TextChoices):
        OPEN = "violation_open", "Violation open"
        CORRECTED = "corrected", "Violation corrected"
        CLOSED = "closed", "Violation closed"
        STRUCK = "struck", "Entered in error"

    class Basis(models.TextChoices):
        PERMIT = "permit", "Under a permit"
        DEEMED = "deemed", "Under a deemed approval"
        AGREEMENT = "agreement", "Under a maintenance agreement"
        NO_PERMIT = "no_permit", "Work with no permit"
        OTHER = "other", "Under another authority than the Chapter"

    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    basis = models.CharField(max_length=10, choices=Basis, default=Basis.NO_PERMIT)
    authority = models.CharField(max_length=400, blank=True)  # as letters cite it, if it is not the Chapter
    application = models.ForeignKey(Application, models.PROTECT, null=True, related_name="violations")
    practice = models.ForeignKey(Practice, models.PROTECT, null=True, related_name="+")  # null: the site
    ruled_out = models.ManyToManyField(Application, related_name="+")  # on its land, but not its own
    complaint = models.ForeignKey(Complaint, models.PROTECT, null=True, related_name="violations")
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")  # null until it is opened
    follows_site = models.BooleanField(default=False)  # they were cited as whoever answers for the site
    nature = models.TextField()
    began_on = models.DateField(default=today)
    ended_on = models.DateField(null=True)
    photographs = models.ManyToManyField(Document, related_name="+")
    billed_on = models.DateField(null=True)
    billed = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    referred_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    @property
    def addressee(self) -> Addressee:
        return self.person.addressee if self.person else Addressee("", "", "")

    @property
    def name(self) -> str:
        return self.addressee.name

    @property
    def email(self) -> str:
        return self.addressee.email

    @property
    def its_permit(self) -> Permit | None:
        """Return the permit of the site, if it has one."""
        return self.application.permit if self.application else None

    @property
    def days(self) -> int:
        """Count the days of violation, the first and the last included. Each is a separate offense."""
        return ((self.ended_on or today()) - self.began_on).days + 1

    @property
    def offenses(self) -> list[Offenses]:
        """Return the days of violation, in a run for each rate of forfeiture."""
        return offenses_between(self.began_on, self.ended_on or today())

    @property
    def forfeiture_range(self) -> tuple[Decimal, Decimal]:
        """Return the least and the most that a court could order for those days (15-8-13(j))."""
        return total_range(self.offenses)

    @property
    def costs(self) -> "models.QuerySet[LedgerEntry]":
        return LedgerEntry.objects.filter(case=self.case_id, account=COSTS)

    @property
    def owed(self) -> Decimal:
        """Return the Village's costs, less what it has recovered or placed on the tax roll."""
        return ledger.owed(self, COSTS)

    @property
    def on_roll(self) -> Decimal:
        """Return what is on the tax roll and has not been paid at the office."""
        return ledger.on_roll(self, COSTS)

    @property
    def payable(self) -> Decimal:
        """Return what can be paid at the office, which includes what is on the tax roll. If it is negative,
        the Village owes it back."""
        return ledger.payable(self, COSTS)

    @property
    @cached
    def in_force(self) -> "models.QuerySet[Order]":
        """Return the notices and orders that have not been retracted."""
        return self.orders.filter(retracted_on=None)

    @property
    def to_repair(self) -> "models.QuerySet[Order]":
        """Return the directives in force whose damage is not yet repaired."""
        return self.in_force.filter(kind=Order.Kind.DIRECTIVE, repaired_on=None)

    @property
    def served(self) -> "list[Order]":
        """Return the orders in force that were served on the party whom the case now names."""
        return [order for order in self.in_force if order.served_on and order.binds]

    @property
    def noticed_on(self) -> date | None:
        """Return the day on which the first notice of violation that still counts was served."""
        days = (order.served_on for order in self.served if order.kind == Order.Kind.NOTICE)
        return min(filter(None, days), default=None)

    @property
    def is_about_upkeep(self) -> bool:
        return bool(self.practice_id) or self.basis in (self.Basis.AGREEMENT, self.Basis.OTHER)

    @property
    def is_outside_the_chapter(self) -> bool:
        return bool(self.authority)

    @property
    def rests_on(self) -> str:
        """Return the authority that was violated, as letters cite it."""
        return self.authority or f"Chapter {NAMES.chapter}"

    def is_against(self, name: str) -> bool:
        """Say whether a name that its site's record holds is the cited party's. It is, unless staff have
        said that they are a namesake."""
        return same_name(name, self.name) and not (self.person and self.person.told_apart)

    def cites(self, person: Person | None) -> bool:
        """Say whether the cited party is this person of its site."""
        return person is not None and (same_person(person, self.person) or self.is_against(person.name))

    def refuse_before_it_began(self, on: date, field: str) -> None:
        refuse_if_before(on, self.began_on, "The violation began", field)

    def mark_unbilled(self) -> None:
        """Call for a new bill, since nothing goes to the Board that has not been on one."""
        self.billed_on = None
        self.save(update_fields=["billed_on"])


class Order(models.Model):
    """A notice or an order that the Village serves on the responsible party."""

    class Kind(models.TextChoices):
        NOTICE = "notice", "Notice of violation"
        DIRECTIVE = "directive", "Directive to repair damage"
        STOP_WORK = "stop_work", "Stop work order"
        CEASE = "cease", "Cease and desist order"
        SUSPENSION = "suspension", "Suspension of the permit"
        REVOCATION = "revocation", "Revocation of the permit"

    class Service(models.TextChoices):
        HAND = "hand", "By hand"
        CERTIFIED = "certified", "By certified mail"

    # Groups of kinds. A restraining order shows on the permit, and no work may go on under it.
    STOPPING = (Kind.STOP_WORK, Kind.CEASE)
    AGAINST_PERMIT = (Kind.SUSPENSION, Kind.REVOCATION)
    RESTRAINING = (*STOPPING, *AGAINST_PERMIT)

    violation = models.ForeignKey(Violation, models.PROTECT, related_name="orders")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField()
    # Whom it went to, and their name at the time. Both are set once the case names someone else.
    former_party = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    addressed_to = models.CharField(max_length=200, blank=True)
    letter = models.OneToOneField(Letter, models.PROTECT, related_name="order")
    issued_on = models.DateField()
    edition_key = models.TextField(blank=True)  # of the Chapter on that day, whose figures its letter gives
    comply_by = models.DateField(null=True)
    served_how = models.CharField(max_length=10, choices=Service, blank=True)
    served_on = models.DateField(null=True)
    tracking = models.CharField(max_length=60, blank=True)
    delivered_on = models.DateField(null=True)
    posted_on = models.DateField(null=True)
    attorney_copied_on = models.DateField(null=True)
    repaired_on = models.DateField(null=True)  # under a directive
    retracted_on = models.DateField(null=True)
    retracted_by = models.CharField(max_length=60, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} dated {day(self.issued_on)}"

    @property
    def edition(self) -> Edition:
        return edition_named(self.edition_key)

    @property
    def binds(self) -> bool:
        """Say whether it is addressed to the party whom the case now names."""
        return not self.addressed_to or same_person(self.former_party, self.violation.person)

    @property
    def lacks(self) -> list[str]:
        """Return the steps of its service that are still to be done. E-mail is never service."""
        if self.kind != self.Kind.STOP_WORK:
            return [] if self.served_on else ["service by hand or certified mail"]
        steps = {
            "posting at the site": self.posted_on,
            "certified mail": self.served_on,
            f"a copy to the {NAMES.attorney}": self.attorney_copied_on,
        }
        return [step for step, done in steps.items() if not done]

    @property
    def status_in_words(self) -> str:
        if self.retracted_on:
            return "retracted"
        return f"lacks {', '.join(self.lacks)}" if self.lacks else "served and in force"

    @property
    def runs_from(self) -> date | None:
        """Return the day from which the time to comply runs. A stop work order must be both posted and
        mailed."""
        if self.kind == self.Kind.STOP_WORK:
            return max(self.posted_on, self.served_on) if self.posted_on and self.served_on else None
        return self.served_on


class Work(AppendOnlyModel):
    """Work that the Village did on the site itself, at the responsible party's cost (15-8-13(e), (l))."""

    violation = models.ForeignKey(Violation, models.PROTECT, related_name="works")
    emergency = models.BooleanField()
    on = models.DateField()
    description = models.TextField()

    class Meta:
        ordering = ["id"]


class DrawCredit(AppendOnlyModel):
    """Which draw on a guarantee an entry in a violation's costs was taken from."""

    cost = models.OneToOneField(LedgerEntry, models.PROTECT, related_name="draw_credit")
    draw = models.ForeignKey(GuaranteeEntry, models.PROTECT, related_name="+")


class TaxRollItem(AppendOnlyModel):
    """One parcel's share of the costs that the Village Board placed on the tax roll, or a payment toward
    it."""

    class Kind(models.TextChoices):
        CHARGE = "charge", "Special charge (Wis. Stat. 66.0627)"
        ASSESSMENT = "assessment", "Special assessment (Wis. Stat. 66.0703)"

    cost = models.ForeignKey(LedgerEntry, models.PROTECT, related_name="tax_roll_items")
    parcel = models.ForeignKey(Parcel, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    year = models.PositiveSmallIntegerField(db_index=True)
    amount = models.DecimalField(max_digits=14, decimal_places=2)
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    # The party and the site, as they were when the Board acted.
    party = models.CharField(max_length=200, blank=True)
    site = models.CharField(max_length=200, blank=True)
    # A payment is a negative item, which names the charge that it reduces.
    offsets = models.ForeignKey("self", models.PROTECT, null=True, related_name="payments")

    class Meta:
        ordering = ["id"]

    @property
    def unpaid(self) -> Decimal:
        return self.amount + sum(payment.amount for payment in self.payments.filter(cost__reversal=None))

    @property
    def renumbered_as(self) -> str:
        """Return the parcels that hold its land, if the county has since given up its number."""
        lots = now_in(self.parcel.number, self.cost.case.opened_at)
        return "" if self.parcel.number in lots else ", ".join(lots)


def on_the_roll() -> "models.QuerySet[TaxRollItem]":
    """Return the charges on the tax roll that have not been reversed, whether or not they are paid."""
    return TaxRollItem.objects.filter(cost__reversal=None, offsets=None)


class Judgment(AppendOnlyModel):
    """What a court decided about a violation (15-8-13(j), (k))."""

    violation = models.ForeignKey(Violation, models.PROTECT, related_name="judgments")
    on = models.DateField()
    court = models.CharField(max_length=200)
    a_day = models.DecimalField(max_digits=5, decimal_places=2, null=True)
    days = models.PositiveIntegerField(null=True)
    prosecution_costs = models.DecimalField(max_digits=12, decimal_places=2, null=True)
    injunction = models.TextField(blank=True)
    outcome = models.TextField()

    class Meta:
        ordering = ["id"]

    @property
    def forfeiture(self) -> Decimal:
        return (self.a_day or Decimal(0)) * (self.days or 0)
