import re

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models


class Role(models.TextChoices):
    APPLICANT = "applicant", "Applicant"
    LEAD = "lead", "Applicant"  # on one case: the party who may invite others or withdraw
    OWNER = "owner", "Party responsible for maintenance"  # who may have no account
    INSPECTOR = "inspector", "Building Inspector"
    ENGINEER = "engineer", "Village Engineer"
    COMMISSION = "commission", "Plan Commission"
    CLERK = "clerk", "Village Clerk"


STAFF = (Role.INSPECTOR, Role.ENGINEER, Role.COMMISSION, Role.CLERK)
# The Commission hears appeals from the office, so it reads the record and not the office's notes.
OFFICE = (Role.INSPECTOR, Role.ENGINEER, Role.CLERK)
COUNTER = (Role.INSPECTOR, Role.CLERK)  # who takes in paper and money


def license_identifier(number: str) -> str:
    """`E-12345`, `12345-6` and `PE 012345` are one license: Wisconsin's suffix names only the profession."""
    digits = max(re.findall(r"\d+", number.replace(",", "")), key=len, default="")
    return digits and f"license {digits.lstrip('0')}"


class UserManager(BaseUserManager["User"]):
    def holding(self, *roles: Role) -> models.QuerySet["User"]:
        any_role = models.Q(*((f"is_{role}", True) for role in roles), _connector=models.Q.OR)
        return self.filter(any_role, is_active=True)


class User(AbstractBaseUser):
    email = models.EmailField("e-mail address", unique=True)
    name = models.CharField("full name", max_length=200)
    license_number = models.CharField("engineer's license number", max_length=30, blank=True)
    is_active = models.BooleanField(default=True)
    is_inspector = models.BooleanField(default=False)
    is_engineer = models.BooleanField(default=False)
    is_commission = models.BooleanField(default=False)
    is_clerk = models.BooleanField(default=False)

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects = UserManager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def offices(self) -> list[Role]:
        return [role for role in STAFF if getattr(self, f"is_{role}")]

    @property
    def roles(self) -> set[Role]:
        """Anyone may apply for a permit."""
        return {Role.APPLICANT, *self.offices}

    @property
    def reads_office_notes(self) -> bool:
        return bool(self.roles & set(OFFICE))

    @property
    def identifiers(self) -> list[str]:
        return [self.email.lower(), license_identifier(self.license_number)]
