"""Users, their roles, and their tokens for the API and the calendar."""

import re
from datetime import date, datetime, time
from functools import reduce
from hashlib import sha256
from operator import or_
from secrets import token_urlsafe

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.timezone import make_aware

from casework.localtime import now, today
from ordinance.names import NAMES


class Role(models.TextChoices):
    APPLICANT = "applicant", "Applicant"
    LEAD = "lead", "Applicant"  # on one case: the party who may invite others or withdraw
    OWNER = "owner", "Party responsible for maintenance"  # who may have no account
    INSPECTOR = "inspector", NAMES.inspector
    ENGINEER = "engineer", NAMES.engineer
    COMMISSION = "commission", NAMES.commission
    CLERK = "clerk", NAMES.clerk


STAFF = (Role.INSPECTOR, Role.ENGINEER, Role.COMMISSION, Role.CLERK)
# The Commission hears appeals from the office, so it reads the record and not the office's notes.
OFFICE = (Role.INSPECTOR, Role.ENGINEER, Role.CLERK)
COUNTER = (Role.INSPECTOR, Role.CLERK)  # who takes in paper and money


def license_identifier(number: str) -> str:
    """Return an engineer's license number in the form in which it is compared, or blank if it has none.

    `E-12345`, `12345-6` and `PE 012345` are one license: Wisconsin's suffix names only the profession."""
    digits = max(re.findall(r"\d+", number.replace(",", "")), key=len, default="")
    return digits and f"license {digits.lstrip('0')}"


def _in_any_of(roles: tuple[Role, ...]) -> models.Q:
    return reduce(or_, (models.Q(**{f"is_{role}": True}) for role in roles))


class UserManager(BaseUserManager["User"]):
    def holding(self, *roles: Role) -> models.QuerySet["User"]:
        """Return the active users who hold any of these roles."""
        return self.filter(_in_any_of(roles), is_active=True)


class User(AbstractBaseUser):
    email = models.EmailField("e-mail address", unique=True)
    name = models.CharField("full name", max_length=200)
    license_number = models.CharField("engineer's license number", max_length=30, blank=True)
    is_active = models.BooleanField(default=True)
    is_inspector = models.BooleanField(default=False)
    is_engineer = models.BooleanField(default=False)
    is_commission = models.BooleanField(default=False)
    is_clerk = models.BooleanField(default=False)
    wants_digest = models.BooleanField(default=True)
    digest_sent_on = models.DateField(null=True)
    former_names = models.JSONField(default=list)  # each with the moment when it was changed, oldest first
    stand_in = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    away_from = models.DateField(null=True)
    away_through = models.DateField(null=True)
    link_shown_on = models.DateField(null=True)  # when the clerk last had a link into this account

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects = UserManager()

    class Meta:
        ordering = ["name"]
        indexes = [models.Index(fields=["name"], condition=_in_any_of(STAFF), name="staff")]

    def __str__(self) -> str:
        return self.name

    def rename(self, name: str) -> None:
        """Change the name, and keep the old one for past entries. The caller saves."""
        if self.name and name != self.name:
            self.former_names.append([now().isoformat(), self.name])
        self.name = name

    def name_at(self, when: date) -> str:
        """Return the name that this user had at that moment, or at the start of that day."""
        moment = when if isinstance(when, datetime) else make_aware(datetime.combine(when, time()))
        earlier = (name for until, name in self.former_names if moment <= datetime.fromisoformat(until))
        return next(earlier, self.name)

    @property
    def covered_by(self) -> int | None:
        """The id of this user's stand-in while they are away, and otherwise None."""
        is_away = self.away_from and self.away_through and self.away_from <= today() <= self.away_through
        return self.stand_in_id if is_away else None

    @property
    def offices(self) -> list[Role]:
        """The staff roles that this user holds."""
        return [role for role in STAFF if getattr(self, f"is_{role}")]

    @property
    def roles(self) -> set[Role]:
        """This user's offices and the role of applicant, since anyone may apply for a permit."""
        return {Role.APPLICANT, *self.offices}

    @property
    def reads_office_notes(self) -> bool:
        return bool(self.roles & set(OFFICE))

    @property
    def identifiers(self) -> list[str]:
        """The e-mail address and license by which a conflict of interest can name this user."""
        return [self.email.lower(), license_identifier(self.license_number)]


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()  # 256 random bits need no slow hash


class Token(models.Model):
    """A key to the API or to a calendar feed. Its secret is shown once, and only a hash of it is kept."""

    class Use(models.TextChoices):
        API = "api", "API token"
        CALENDAR = "calendar", "Calendar feed"

    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    use = models.CharField(max_length=8, choices=Use)
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    made_on = models.DateField(default=today)
    used_on = models.DateField(null=True)
    revoked_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    @classmethod
    def issue(cls, user: User, use: str, name: str) -> str:
        """Make a token, and return its secret."""
        cls.objects.create(user=user, use=use, name=name, digest=_digest(secret := token_urlsafe(32)))
        return secret

    @classmethod
    def holder(cls, secret: str, use: str) -> User | None:
        """Return the active user whose live token this is, or None, and note the day of its use."""
        token = (
            cls.objects.filter(digest=_digest(secret), use=use, revoked_on=None, user__is_active=True)
            .select_related("user")
            .first()
        )
        if token and token.used_on != today():
            cls.objects.filter(pk=token.pk).update(used_on=today())
        return token.user if token else None
