"""Bringing a database's tables up to date before it is served."""

from importlib import import_module

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

# What the migrations leave in a new database besides the models' tables. A test compares the two routes.
FIRST_CONTENTS = (
    ("casework.cases.migrations.0002_search_and_attempts", "add"),
    ("casework.deadlines.migrations.0002_default_closures", "add_closures"),
    ("permits.migrations.0039_design_wording", "add_wording"),
)


def _make_from_the_models() -> None:
    """Make an empty database what the migrations would, all or nothing, in a tenth of their time."""
    migrations, recorder = MigrationLoader(None).graph.nodes, MigrationRecorder(connection)
    with connection.schema_editor() as editor:
        editor.create_model(recorder.Migration)
        for model in apps.get_models():
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        for module, function in FIRST_CONTENTS:
            getattr(import_module(module), function)(apps, editor)
        recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in migrations)


def bring_up_to_date() -> None:
    """Make the tables of a new database, or migrate those of one in use."""
    if not connection.introspection.table_names():
        _make_from_the_models()
    call_command("migrate", verbosity=0)
