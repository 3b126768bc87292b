"""An answer is kept only for as long as it is sure to be true."""

import pytest
from django.db import connection, transaction

from somerset.core.cases.locks import lock_case
from somerset.core.reading import remembering
from somerset.core.village.models import Village


def test_an_answer_is_kept_until_a_write_or_its_undoing(people, django_assert_num_queries):
    with remembering():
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
    with remembering():
        before = story.application.plan
        assert story.application.plan is before
        lock_case(story.application.case_id)
        assert story.application.plan is not before
