import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from permits.applications.models import Application, State
from somerset.core.accounts.models import User
from somerset.core.cases.models import Party
from somerset.core.village.models import Village
from somerset.portal.use import claim


@pytest.fixture
def _demo(people, at):
    at("2027-03-06 00:30")
    User.objects.all().delete()
    call_command("demo", stdout=io.StringIO())


@pytest.mark.usefixtures("_demo")
def test_the_demo_has_cases_in_every_state_and_every_link_in_it_opens():
    assert set(Application.objects.values_list("state", flat=True)) == set(State.values) - {"discarded"}
    assert Party.objects.count() == Party.objects.values("case").distinct().count()
    with pytest.raises(CommandError, match="holds the demo"):
        claim(Village.Use.LIVE)
    for user in User.objects.all():
        client, seen, waiting = Client(), set(), ["/"]
        client.force_login(user)
        while waiting:
            url = waiting.pop()
            kind = (
                re.sub(r"/[0-9a-f]+(?=/)|\?.*", "/N", url)
                if re.search("acts/|letters|documents|deadlines|calendar|mail", url)
                else url
            )
            if kind not in seen:
                seen.add(kind)
                response = client.get(url, follow=True)
                assert response.status_code == 200, (user, url)
                if not response.streaming:
                    waiting += re.findall(r'<a [^>]*href="(/[^"]*)"', response.content.decode())


def test_the_demo_refuses_a_database_that_has_accounts(people):
    with pytest.raises(CommandError, match="real records"):
        call_command("demo")
