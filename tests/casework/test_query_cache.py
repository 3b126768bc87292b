"""An answer is kept only for as long as it is sure to be true."""

import pytest
from django.db import connection, transaction

from casework.cases.locks import lock_case
from casework.query_cache import query_cache
from casework.village.models import Village


def test_an_answer_is_kept_until_a_write_or_its_undoing(people, django_assert_num_queries):
    with query_cache():
        was = Village.current().name
        with django_assert_num_queries(0):
            Village.current()
        with transaction.atomic():
            Village.objects.update(name="Renamed")
            assert Village.current().name == "Renamed"
            transaction.set_rollback(True)
        assert Village.current().name == was
    assert Village.current() is not Village.current()


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no locks on rows")
def test_what_was_read_before_a_lock_is_read_again_under_it(story):
    with query_cache():
        before = story.application.plan
        assert story.application.plan is before
        lock_case(story.application.case_id)
        assert story.application.plan is not before
