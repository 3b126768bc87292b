from django.db import migrations
from django.db.models import OuterRef, Subquery


def share_editions(apps, schema_editor):
    sources = apps.get_model("appeals", "Appeal").objects.filter(case=OuterRef("pk")).values("source")
    apps.get_model("cases", "Case").objects.filter(kind="appeal").update(judged_with=Subquery(sources))


class Migration(migrations.Migration):
    dependencies = [("appeals", "0010_one_subject_model"), ("cases", "0028_editions")]
    operations = [migrations.RunPython(share_editions, migrations.RunPython.noop)]
