"""The sample people, with someone in each role."""

from typing import NamedTuple

from django.contrib.auth.hashers import make_password

from casework.accounts.models import Role, User
from casework.accounts.staff import mark_email_verified

PASSWORD = "somerset-demo"


class Person(NamedTuple):
    handle: str
    name: str
    role: Role

    @property
    def email(self) -> str:
        return f"{self.handle}@example.org"


PEOPLE = (
    Person("applicant", "Sample Applicant", Role.APPLICANT),
    Person("applicant2", "Second Sample Applicant", Role.APPLICANT),
    Person("inspector", "Sample Inspector", Role.INSPECTOR),
    Person("engineer", "Sample Engineer", Role.ENGINEER),
    Person("commission", "Sample Commissioner", Role.COMMISSION),
    Person("clerk", "Sample Clerk", Role.CLERK),
)


def make_people() -> dict[str, User]:
    """Make the sample people's accounts, and return them by handle."""
    password, users = make_password(PASSWORD), {}
    for person in PEOPLE:
        office = {} if person.role is Role.APPLICANT else {f"is_{person.role}": True}
        users[person.handle] = User.objects.create(
            email=person.email, name=person.name, password=password, **office
        )
        mark_email_verified(users[person.handle])
    return users
