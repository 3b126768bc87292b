"""The case, who is on it, and who may see it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from casework.accounts.models import OFFICE, Role, User
from casework.cases.models.sites import Site
from casework.editions.history import edition_named, key_on
from casework.localtime import now, today
from casework.query_cache import cached, query_cache
from casework.searching import has_words
from ordinance.edition import Edition

COMPLAINT = "complaint"  # the kind of case that is hidden from whoever it is about


class Audience(models.TextChoices):
    PARTIES = "parties"  # drafts
    OFFICE = "office"  # the Village's notes
    BOTH = "both"  # the parties and the office, such as their messages
    RECORD = "record"  # whoever may open the case


def audiences(roles: set[Role]) -> list[Audience]:
    """Return the audiences whose events, letters and files someone in these roles sees."""
    if Role.APPLICANT in roles:
        return [Audience.RECORD, Audience.BOTH, Audience.PARTIES]
    if roles & set(OFFICE):
        return [Audience.RECORD, Audience.BOTH, Audience.OFFICE]
    return [Audience.RECORD]


def naming(user: User) -> "models.QuerySet[ConflictOfInterest, Any]":
    """Return the ids of the cases that name this user, who therefore has no office on them."""
    return ConflictOfInterest.objects.filter(identifier__in=user.identifiers, cleared=False).values("case")


def barred_from(staff: Sequence[User]) -> dict[int, set[User]]:
    """Return, by a case's id, those of these staff whose work it stays out of. A party has only a party's
    rights, whatever their office."""
    identifiers = [identifier for member in staff for identifier in member.identifiers]
    named = ConflictOfInterest.objects.filter(identifier__in=identifiers, cleared=False)
    parties = Party.objects.filter(user__in=staff).order_by()
    rows = named.values_list("case", "identifier", "case__kind").union(
        parties.values_list("case", "user__email", models.Value("party")), all=True
    )
    barred = defaultdict(set)
    for case, identifier, why in rows:
        for member in staff:
            # The clerk can clear a mistaken match, so being named keeps no other case from them.
            if identifier.lower() in member.identifiers and (
                why in ("party", COMPLAINT) or not member.is_clerk
            ):
                barred[case].add(member)
    return barred


@cached
def _not_theirs_to_work(user: User) -> list[int]:
    return list(barred_from([user]))


def free_to_work(user: User, case: str) -> models.Q:
    """Return a filter for the cases that this user may work on. `case` is the lookup from a row to its
    case."""
    barred = _not_theirs_to_work(user)
    return ~models.Q(**{f"{case}__in": barred}) if barred else models.Q()


def is_party(user: User, case: str) -> models.Q:
    return models.Q(**{f"{case}__in": Party.objects.filter(user=user).values("case")})


def may_open(user: User, case: str) -> models.Q:
    if not user.offices:
        return is_party(user, case)
    before_village = models.Q(**{"before_village" if case == "pk" else f"{case}__before_village": True})
    about_them = models.Q(**{f"{case}__in": naming(user).filter(case__kind=COMPLAINT)})
    return is_party(user, case) | (before_village & ~about_them)


def reads_notes(user: User, case: str) -> models.Q:
    if not user.reads_office_notes:
        return models.Q(pk__in=[])
    return ~is_party(user, case) & ~models.Q(**{f"{case}__in": naming(user)})


class CaseQuerySet(models.QuerySet["Case"]):
    def of_party(self, user: User) -> "CaseQuerySet":
        return self.filter(is_party(user, "pk"))

    def visible_to(self, user: User) -> "CaseQuerySet":
        return self.filter(may_open(user, "pk"))

    def listed(self) -> "CaseQuerySet":
        """Load only the columns that a table of cases shows."""
        shown = "kind number title state stage status waiting_on next_step before_village"
        return self.select_related("site", "assigned_to").only(
            *shown.split(), "site__address", "assigned_to__name"
        )

    def matching(self, text: str, column: str = "search_text") -> "CaseQuerySet":
        return self.filter(*has_words(column, text))

    def open_to_office(self, user: User) -> "CaseQuerySet":
        """Keep the cases on which this user may read the office's notes."""
        return self.filter(reads_notes(user, "pk"), before_village=True)

    def worked_by(self, user: User) -> "CaseQuerySet":
        return self.filter(free_to_work(user, "pk"), before_village=True)


class Stage(models.TextChoices):
    """The few places that people mean when they ask where a case is."""

    BEFORE_FILING = "before_filing", "Not yet filed"
    APPLICANT = "applicant", "Waiting on the applicant"
    VILLAGE = "village", "With the Village"
    BUILDING = "building", "Permit in force"
    STOPPED = "stopped", "Work not allowed"
    MAINTAINED = "maintained", "Built and maintained"
    CLOSED = "closed", "Closed"


class Case(models.Model):
    kind = models.CharField(max_length=20)
    number = models.CharField(max_length=20, unique=True, null=True, blank=True)  # given at filing
    title = models.CharField(max_length=200)
    site = models.ForeignKey(Site, models.PROTECT, related_name="cases")
    before_village = models.BooleanField(default=False)  # until then a draft is its parties' alone
    opened_at = models.DateTimeField(default=now)

    # Where the case stands: rewritten after every act, for lists and the API.
    state = models.CharField(max_length=24, blank=True)
    status = models.CharField(max_length=80, blank=True)
    stage = models.CharField(max_length=14, choices=Stage, default=Stage.BEFORE_FILING)
    waiting_on = models.CharField(max_length=20, choices=Role, blank=True)
    caution = models.TextField(blank=True)  # said before anyone's next step
    next_step = models.TextField(blank=True)
    due_on = models.DateField(null=True)
    search_text = models.TextField(blank=True)
    public_text = models.TextField(blank=True)  # what the register can find it by; blank keeps it out
    assigned_to = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    # The day whose edition of the Chapter it keeps, and that edition. Until it has such a day it follows
    # today's, and the key is only that of the edition which its parties last heard of.
    edition_day = models.DateField(null=True)
    edition_key = models.TextField(blank=True)
    # The case whose edition it shares, as an appeal does with the case that it concerns.
    judged_with = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    # Stored by a release that kept its duties by hand, and not yet compared with its facts.
    awaits_upgrade = models.BooleanField(default=False)

    objects = CaseQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["kind", "due_on", "id"], name="cases_by_day"),
            models.Index(fields=["id"], condition=models.Q(awaits_upgrade=True), name="awaiting_upgrade"),
        ]

    def __str__(self) -> str:
        return f"{self.number}: {self.title}" if self.number else self.title

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.pk])

    @property
    def key_in_use(self) -> str:
        """Return the key of the edition by which the case is now judged."""
        if self.edition_day:
            return self.edition_key
        return self.judged_with.key_in_use if self.judged_with else key_on(today())

    @property
    def right_key(self) -> str:
        """Return the key that it would have, if every amendment had been entered rightly and in time."""
        return key_on(self.edition_day) if self.edition_day else self.key_in_use

    @property
    def right_edition(self) -> Edition:
        return edition_named(self.right_key)

    @property
    def edition(self) -> Edition:
        return edition_named(self.key_in_use)

    @property
    def link(self) -> str:
        return settings.PORTAL_URL + self.get_absolute_url()

    @property
    @cached
    def every_party(self) -> list["Party"]:
        return list(self.parties.select_related("user"))

    @property
    @cached
    def uncleared_conflicts(self) -> list["ConflictOfInterest"]:
        return list(self.conflicts_of_interest.filter(cleared=False))

    @cached
    def _parties_by_user(self) -> dict[int, "Party"]:
        """Return the parties by user id, without their accounts, which every page would otherwise read."""
        return {party.user_id: party for party in self.parties.all()}

    def roles_of(self, user: User) -> set[Role]:
        """Return the roles in which this user may act on the case. A party has no office on it."""
        if party := self._parties_by_user().get(user.pk):
            return {Role.APPLICANT, Role.LEAD} if party.leads else {Role.APPLICANT}
        if not (self.before_village and user.offices):
            return set()
        is_named = any(conflict.identifier in user.identifiers for conflict in self.uncleared_conflicts)
        return set() if is_named else set(user.offices)

    def non_parties(self, *roles: Role) -> "models.QuerySet[User]":
        return User.objects.holding(*roles).exclude(pk__in=self.parties.values("user"))

    @query_cache()
    def staff(self, *roles: Role) -> list[User]:
        """Return those in these roles who are free to act on this case."""
        return [user for user in User.objects.holding(*roles) if self.roles_of(user) & set(roles)]


class CaseNumbers(models.Model):
    series = models.CharField(max_length=12, primary_key=True)
    last = models.PositiveIntegerField(default=0)


class Capacity(models.TextChoices):
    APPLICANT = "applicant"
    OWNER = "owner"
    ENGINEER = "engineer"
    CONTRACTOR = "contractor"


class Party(models.Model):
    case = models.ForeignKey(Case, models.PROTECT, related_name="parties")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    capacity = models.CharField(max_length=12, choices=Capacity, default=Capacity.APPLICANT)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["user", "case"], name="a_party_once")]

    def __str__(self) -> str:
        return f"{self.user}, the {self.capacity}"

    @property
    def leads(self) -> bool:
        return self.capacity == Capacity.APPLICANT


class Invitation(models.Model):
    """An invitation onto a case, open to whoever has confirmed this address. It is deleted once answered, and
    the history keeps its story."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="invitations")
    email = models.EmailField(db_index=True)
    capacity = models.CharField(max_length=12, choices=Capacity)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["case", "email"], name="an_invitation_once")]


class ConflictOfInterest(models.Model):
    """Someone whom the case names, by e-mail address or license. Staff who match may not act on it."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="conflicts_of_interest")
    identifier = models.CharField(max_length=260)
    named_as = models.CharField(max_length=60)
    cleared = models.BooleanField(default=False)
    # The ids of the undo records of the entries that name them. Empty if one of those cannot be struck.
    named_in = models.JSONField(default=list)

    class Meta:
        db_table = "cases_interest"
        constraints = [models.UniqueConstraint(fields=["identifier", "case"], name="an_interest_once")]
