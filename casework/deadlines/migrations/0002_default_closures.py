from django.db import migrations

# A copy of the defaults as they stood, since a released migration must never change.
CLOSURES = [
    {"name": "Saturday", "weekday": 5},
    {"name": "Sunday", "weekday": 6},
    {"name": "New Year's Day", "month": 1, "day": 1, "monday_after_sunday": True},
    {"name": "Martin Luther King Jr. Day", "month": 1, "weekday": 0, "nth": 3},
    {"name": "Memorial Day", "month": 5, "weekday": 0, "nth": -1},
    {"name": "Independence Day", "month": 7, "day": 4, "monday_after_sunday": True},
    {"name": "Labor Day", "month": 9, "weekday": 0, "nth": 1},
    {"name": "Thanksgiving Day", "month": 11, "weekday": 3, "nth": 4},
    {"name": "Christmas Eve", "month": 12, "day": 24},
    {"name": "Christmas Day", "month": 12, "day": 25, "monday_after_sunday": True},
    {"name": "New Year's Eve", "month": 12, "day": 31},
]


def add_closures(apps, schema_editor):
    for closure in CLOSURES:
        apps.get_model("clocks", "Closure").objects.create(**closure)


class Migration(migrations.Migration):
    dependencies = [("clocks", "0001_initial")]
    operations = [migrations.RunPython(add_closures, migrations.RunPython.noop)]
