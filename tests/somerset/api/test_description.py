"""The API's description, as the command writes it."""

from io import StringIO

from django.core.management import call_command

from casework.localtime import today
from tests.amending import amend


def test_it_gives_todays_figures(db):
    amend(today(), permit_term=211)
    call_command("spectacular", "--format=openapi-json", stdout=(written := StringIO()))
    assert ("211 days" in written.getvalue(), "{permit_term" in written.getvalue()) == (True, False)
