"""Link each variance to its determination, and put in doubt any figure that may have come from its wording.

An earlier release took a lone figure out of "What is allowed" when the secretary entered none, and kept no
record of having done so. A figure that is not the one that it would have taken was entered by hand.
"""

import re
from decimal import Decimal

from django.db import migrations
from django.db.models import F


def may_have_been_inferred(appeal):
    if appeal.limit is None:
        return False
    pattern = rf"(\d[\d,]{{0,6}}(?:\.\d{{1,3}})?) ?{re.escape(appeal.unit)}"
    written = re.findall(pattern, appeal.allowed.replace("percent", "%"))
    return [Decimal(figure.replace(",", "")) for figure in written] == [appeal.limit]


def forward(apps, schema_editor):
    variances = apps.get_model("permits", "Determination").objects.filter(kind="variance")
    granted = apps.get_model("appeals", "Appeal").objects.filter(outcome="grant")
    for appeal in granted.exclude(rule=""):
        own = variances.filter(application__case=appeal.source_id, reason__startswith=f"{appeal.case.number}: ")
        own.update(in_doubt=may_have_been_inferred(appeal))
        appeal.determination = own.first()
        appeal.save(update_fields=["determination"])
    # The first variances had no wording of their own, and allowed what was asked.
    granted.filter(allowed="").update(allowed=F("relief"))


class Migration(migrations.Migration):
    dependencies = [("appeals", "0008_variance_figures")]
    operations = [migrations.RunPython(forward, migrations.RunPython.noop)]
