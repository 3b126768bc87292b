"""The portal as an operator runs it."""

import json
import os
import re
from datetime import timedelta
from urllib.request import urlopen

import pytest
from django.db import connection

from somerset.core.localtime import as_of, now
from somerset.core.notices.models import Notice
from somerset.portal.demo.story import SAMPLE_PLAN, Story, site
from tests.support import fresh

REDIS_URL = os.environ.get("SOMERSET_TEST_REDIS_URL")


def test_check_plan_and_due_date_need_no_database_and_make_none(processes):
    assert processes.run("check_plan", str(SAMPLE_PLAN)).returncode == 0
    assert processes.run("due_date", "--business-days", "90", "2027-03-01").stdout == "2027-07-07\n"
    assert not (processes.folder / "data").exists()


def test_a_live_start_prints_a_link_runs_the_clocks_and_refuses_the_demo(processes):
    address = processes.serve()
    link = re.search(r"http\S+/account/first/\S+", processes.log("serve"))[0]
    assert b"Make the first staff account" in urlopen(link).read()
    assert processes.wait_for(lambda: json.load(urlopen(f"{address}/healthz"))["clocks_ran_at"])
    refused = processes.run("demo")
    assert (refused.returncode, "real records" in refused.stderr) == (1, True)


@pytest.mark.skipif(connection.vendor != "postgresql" or not REDIS_URL, reason="needs PostgreSQL and Redis")
@pytest.mark.django_db(transaction=True)
def test_a_real_worker_and_beat_on_redis_produce_a_deemed_approval(people, processes):
    with as_of(now() - timedelta(days=150)):
        story = Story.start(people, site("Store", "1 Road", "6", 1, "A store")).meet().fill_in().file().pay()
    Notice.objects.update(try_at=None)
    database = f"{os.environ['DATABASE_URL'].rpartition('/')[0]}/{connection.settings_dict['NAME']}"
    processes.env |= {"DATABASE_URL": database, "REDIS_URL": REDIS_URL, "SOMERSET_SWEEP_SECONDS": "1"}
    assert story.application.state == "under_review"
    processes.start("worker", "-m", "celery", "-A", "somerset", "worker", "--pool", "solo")
    processes.start("beat", "-m", "celery", "-A", "somerset", "beat")
    processes.wait_for(Notice.objects.filter(letter__kind="deemed_approval", sent_at__isnull=False).exists)
    assert fresh(story).state == "deemed_approved"
    assert any(
        "Notice of deemed approval" in mail.read_text() for mail in (processes.folder / "data/mail").iterdir()
    )
