"""Checks of reading a case whole, against Django's own way. They share the demo, which is slow to make."""

import re
from contextlib import nullcontext
from unittest.mock import patch

from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from somerset.core.reading.tables import Table, read_tables

APPS = {"accounts", "cases", "clocks", "notices", "permits", "enforcement", "appeals"}


def rows_that_read_differently():
    for model in apps.get_models():
        if model._meta.app_label in APPS:
            table = Table(model, "0", f"{model._meta.db_table} t")
            together = {row.pk: row for row in read_tables({table: ("", ())}, {})[table, 0]}
            for row in model._base_manager.all():
                for name in table.names:
                    if repr(getattr(row, name)) != repr(getattr(together[row.pk], name)):
                        yield row, name


def both_ways(user, case):
    """The page, the same page with every list read by its own query, and the first one's queries."""
    (client := Client()).force_login(user)

    def page():
        return re.sub(r'name="csrf[^>]*', "", client.get(case.get_absolute_url()).content.decode())

    with CaptureQueriesContext(connection) as queries:
        whole = page()
    count = len(queries)
    with (
        patch("somerset.core.acts.case_page.fetch_related"),
        patch("somerset.core.cases.views.only_reading", nullcontext),
    ):
        return whole, page(), count
