from django.core.management import call_command
from django.db import migrations


def add(apps, editor):
    call_command("createcachetable", "attempts", database=editor.connection.alias, verbosity=0)
    if editor.connection.vendor == "postgresql":
        editor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
        for column in ("search_text", "public_text"):
            editor.execute(f"CREATE INDEX IF NOT EXISTS case_{column} ON cases_case USING gin ({column} gin_trgm_ops)")


class Migration(migrations.Migration):
    dependencies = [("cases", "0001_initial")]
    operations = [migrations.RunPython(add, migrations.RunPython.noop)]
