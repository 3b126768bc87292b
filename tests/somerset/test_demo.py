"""The demo's data, and a crawl of every page that it leads to."""

import html
import io
import os
import re
from itertools import pairwise

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.models import Count
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from appeals.models import Appeal
from casework.accounts.models import User
from casework.cases.models import Case, Party
from casework.village.models import Village
from enforcement.models import Complaint, Violation
from permits.applications.models import Application, State
from permits.land.site_map import has_place
from somerset.database_mode import claim_database
from somerset.demo.tours import TOURS

# Slow to make, and each kind is read by its own test.
PRINTED = re.compile(r"/letters/|.*(packet\.pdf|\.zip)")
MOST_QUERIES = 45
RAW = re.compile(
    r"\['|\{'|\bNone\b(?! (is|has|was|of|names|yet|known)\b|\.|, but)"
    r"|\b(True|False)\b|Decimal\(|\{\w+\}|<\w+: "
)
ALSO = ("/do-i-need-a-permit/?in_village=yes&work=other&acres=2", "/do-i-need-a-permit/?asked=in_village")


@pytest.fixture
def _demo(people, at):
    at("2027-03-06 00:30")
    User.objects.all().delete()
    call_command("demo", stdout=io.StringIO())


def kind_of(url):
    """Return the URL without its ids. Pages of one kind differ only in their data, but case pages differ
    more, so each is its own kind."""
    return (
        url
        if url in ALSO or re.fullmatch(r"/cases/\d+/", url)
        else re.sub(r"[-/][0-9a-f]*[0-9][0-9a-f]*(?=[-/.])|\?.*", "/N", url)
    )


def looks_at_cases(user, url):
    """Return whether this user opens this case. The clerk, the engineer and the Commission open a share of
    them."""
    return (
        not (user.is_engineer or user.is_commission or user.is_clerk)
        or int(url.split("/")[2]) % 3 == 0
        or os.environ.get("SOMERSET_EVERY_PAGE")
    )


def crawl(user, seen):
    """Yield every kind of page that links lead this user to, and each form as it looks when sent empty."""
    client, waiting, walked = Client(), ["/", *ALSO], set()
    if user:
        client.force_login(user)
    while waiting:
        if (kind := kind_of(url := waiting.pop())) in walked or (
            kind in seen and not (re.fullmatch(r"/cases/\d+/", url) and looks_at_cases(user, url))
        ):
            continue
        walked.add(kind)
        response = client.get(url, follow=True)
        assert response.status_code == 200, (user, url)
        if "html" not in response["Content-Type"]:
            continue
        page = response.content.decode()
        waiting += [
            html.unescape(link)
            for link in re.findall(r'<a [^>]*href="(/[^"#]*)', page)
            if not PRINTED.match(link)
        ]
        if kind not in seen and not (response.redirect_chain and url != "/"):
            seen.add(kind if url != "/" else user)
            yield url, page
            if "novalidate" in page and 'method="post"' in page.partition("<main")[2]:
                with transaction.atomic():
                    sent = client.post(url, {})
                    transaction.set_rollback(True)
                assert sent.status_code in (200, 302), url
                if b"error-summary" in sent.content:
                    yield f"{url} with errors", sent.content.decode()


def with_new_markup(pages):
    """Yield the pages that have markup not yet inspected, since axe is slow. SOMERSET_EVERY_PAGE yields
    all."""
    inspected = set()
    for url, page in sorted(pages, key=lambda pair: -len(pair[1])):
        tags = re.findall(r"<\w[^>]*>", re.sub(r'''(?<!class)(?<!type)(?<!role)="[^"]*"''', "", page))
        if (pieces := set(pairwise(tags))) - inspected or os.environ.get("SOMERSET_EVERY_PAGE"):
            inspected |= pieces
            yield url, page


@pytest.mark.usefixtures("_demo")
def test_the_demo_has_every_state_and_every_page_in_it_opens_and_is_accessible(inspect):
    assert set(Application.objects.values_list("state", flat=True)) == set(State.values) - {
        "discarded",
        "struck",
    }
    for model in (Complaint, Violation, Appeal):
        assert set(model.objects.values_list("state", flat=True)) == set(model.State.values) - {"struck"}
    assert not set(Party.objects.filter(user__email="applicant@example.org").values_list("case")) & set(
        Party.objects.filter(user__email="applicant2@example.org").values_list("case")
    )
    with pytest.raises(CommandError, match="holds the demo"):
        claim_database(Village.Use.LIVE)
    check_overviews()
    check_things_to_try()
    seen = set()
    pages = [page for user in (None, *User.objects.all()) for page in crawl(user, seen)]
    assert len(pages) > 120
    prose = {url: html.unescape(strip_tags(re.sub(r"(?s)<code.*?</code>", "", page))) for url, page in pages}
    assert {url: raw[0] for url, text in prose.items() if (raw := RAW.search(text))} == {}
    assert {url: faults for url, page in with_new_markup(pages) if (faults := inspect(page))} == {}


def check_things_to_try():
    """Check that one click leads to each thing's own page, and that every case is on the town's map."""
    for handle, tour in TOURS.items():
        for number, thing in enumerate(tour.things, 1):
            page = Client().post(f"/demo/sign-in/{handle}/", {"try": number}, follow=True)
            assert (page.status_code, page.redirect_chain[1][0]) == (200, thing.url()), thing
    assert [case for case in Case.objects.all() if not has_place(case.site)] == []


def check_overviews():
    """Check that the longest cases' overviews are short, and are made with few queries."""
    (client := Client()).force_login(User.objects.get(is_inspector=True))
    for case in Case.objects.exclude(number=None).alias(length=Count("events")).order_by("-length")[:8]:
        with CaptureQueriesContext(connection) as queries:
            main = (
                client.get(case.get_absolute_url())
                .content.decode()
                .partition("<main")[2]
                .partition("</main>")[0]
            )
        size = main.count("<a "), len(strip_tags(main.replace("<", " <")).split()), len(queries)
        assert all(count <= most for count, most in zip(size, (40, 450, MOST_QUERIES), strict=True)), (
            case,
            size,
        )


def test_the_inspection_finds_faults(inspect):
    assert inspect(
        '<html lang="en"><title>T</title><main><input><p style="color: #ccc; width: 900px">Faint</p>'
    ) == ["color-contrast", "label", "wider than a phone"]


def test_the_demo_refuses_a_database_that_has_accounts(people):
    with pytest.raises(CommandError, match="real records"):
        call_command("demo")
