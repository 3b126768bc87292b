"""A quick start for the demo's SQLite database. A live portal's tables are only ever made by `migrate`."""

from importlib import import_module

from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from casework.village.models import Village
from somerset.database_mode import claim_database

# What the migrations leave in a new database besides the models' tables. A test compares the two routes.
FIRST_CONTENTS = (
    ("casework.cases.migrations.0002_search_and_attempts", "add"),
    ("casework.deadlines.migrations.0002_default_closures", "add_closures"),
    ("permits.migrations.0039_design_wording", "add_wording"),
)


def make_tables_if_new() -> None:
    """Make an empty SQLite database what the migrations would, in a tenth of their time.

    It is marked as the demo's in the same transaction, so it can never come to hold real records."""
    if connection.vendor != "sqlite" or connection.introspection.table_names():
        return
    migrations, recorder = MigrationLoader(None).graph.nodes, MigrationRecorder(connection)
    with connection.schema_editor() as editor:
        editor.create_model(recorder.Migration)
        for model in apps.get_models():
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        for module, function in FIRST_CONTENTS:
            getattr(import_module(module), function)(apps, editor)
        recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in migrations)
        claim_database(Village.Use.DEMO)
