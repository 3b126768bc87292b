from django.db import migrations
from django.db.models import Exists, OuterRef, Q


def share(apps, schema_editor):
    """Fold the clerk's copies into their tasks, so that lists are right until sweeps derive them anew."""
    tasks = apps.get_model("cases", "Task").objects
    copies = tasks.filter(case=OuterRef("case"), text=OuterRef("text"), shared_by=OuterRef("role"))
    tasks.filter(Exists(copies)).update(shared_with="clerk")
    tasks.exclude(shared_by="").delete()
    tasks.filter(Q(act__in=["record_delivery", "record_service"]) | Q(act__endswith="of_complaint")).update(weight=1)
    tasks.exclude(consequence="").update(weight=0)
    apps.get_model("cases", "Case").objects.update(awaits_upgrade=True)


class Migration(migrations.Migration):
    dependencies = [("cases", "0020_tasks")]
    operations = [migrations.RunPython(share, migrations.RunPython.noop)]
