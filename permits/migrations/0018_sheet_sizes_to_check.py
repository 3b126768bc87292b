import django.db.models.deletion
from django.db import migrations, models


def list_files(apps, schema_editor):
    """Sweeps then fit each one's places and scales to its sheets' true sizes."""
    to_check = apps.get_model("permits", "SizeToCheck")
    marked = apps.get_model("permits", "Comment").objects.exclude(drawing=None).values_list("drawing", flat=True)
    scaled = apps.get_model("permits", "Scale").objects.values_list("document", flat=True)
    to_check.objects.bulk_create(to_check(document_id=pk) for pk in {*marked, *scaled})
    apps.get_model("cases", "Case").objects.update(awaits_upgrade=True)


class Migration(migrations.Migration):

    dependencies = [
        ('cases', '0016_one_submittal'),
        ('permits', '0017_practice_own_id'),
    ]

    operations = [
        migrations.CreateModel(
            name='SizeToCheck',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='cases.document')),
            ],
        ),
        migrations.RunPython(list_files, migrations.RunPython.noop),
    ]
