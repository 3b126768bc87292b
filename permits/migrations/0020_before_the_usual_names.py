from django.db import migrations


class Migration(migrations.Migration):
    """0007 reads `Event.entry`, so it must run before that field is renamed."""

    dependencies = [("permits", "0019_rounds_come_back_and_cases_go_first")]
    run_before = [("cases", "0017_usual_names")]
