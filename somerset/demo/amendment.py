"""A draft amendment, which changes no sample case."""

from datetime import timedelta

from casework.editions.models import Amendment
from casework.localtime import today


def draft_an_amendment() -> None:
    Amendment.objects.create(
        number="Sample Ordinance 1",
        effective_on=(today() + timedelta(days=180)).replace(day=1),
        text="This sample is not law. It asks new development to remove more of its suspended solids, and "
        "widens the protective area beside a lake.",
        figures={"new_solids_pct": "88", "lake_ft": "85"},
    )
