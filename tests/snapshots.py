"""A case is played through the real acts once in each process. Later tests get a copy of its rows."""

from copy import deepcopy

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction

from somerset.backups import kept_models

_TAKEN, _STORIES = {}, {}


def _as_statements():
    """Return the SQL that puts back the database's rows. Doing so through the models takes ten times as
    long."""
    taken = {model: rows for model in kept_models(apps) if (rows := list(model._base_manager.values()))}
    statements = []

    def note(execute, sql, values, many, context):
        statements.append((sql, values))
        return execute(sql, values, many, context)

    with transaction.atomic(), connection.execute_wrapper(note), connection.cursor() as cursor:
        for model, rows in taken.items():
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            model._base_manager.bulk_create(model(**row) for row in rows)
        for statement in connection.ops.sequence_reset_sql(no_style(), taken):  # a restore lowers them
            cursor.execute(statement)
        if connection.vendor == "postgresql":  # which takes them all at once, with their values written in
            return [(b";".join(cursor.mogrify(*statement) for statement in statements).decode(),)]
    return statements


def replay(name, play):
    """Leave the database as `play` left it the first time."""
    if name not in _TAKEN:
        play()
        _TAKEN[name] = _as_statements()
        return
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in _TAKEN[name]:
            cursor.execute(*statement)


def replay_story(name, play):
    """Do as `replay`, for a `play` that returns the story that it began, and return a copy of that."""

    def keep():
        _STORIES[name] = deepcopy(play())

    replay(name, keep)
    return deepcopy(_STORIES[name])


def go_on(story, name, play):
    """Do as `replay`, for a `play` that carries this story further."""
    replay(name, play)
    story.application.refresh_from_db()
    return story
