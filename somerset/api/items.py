"""Which things an act can be done to. Its own form knows, since it refuses any other."""

from collections.abc import Callable, Mapping

from django.db.models import Model
from rest_framework import serializers

from casework.acts.forms import ActForm, NoSuchItem, in_brief
from casework.pages import Refused

MOST_LISTED = 200
NO_ROWS_ID = "0"


class ItemSerializer(serializers.Serializer):
    item = serializers.CharField(help_text="Send it as `?item=`.")
    about = serializers.CharField()


def listed(missing: NoSuchItem) -> list[dict[str, str]]:
    if isinstance(missing.items, Mapping):
        return [{"item": key, "about": about} for key, about in missing.items.items()]
    newest: list[Model] = list(missing.items.order_by("-pk")[:MOST_LISTED])
    return [{"item": f"{missing.prefix}{row.pk}", "about": in_brief(row)} for row in reversed(newest)]


def _refused_for(make: Callable[[str], ActForm], item: str) -> NoSuchItem | None:
    try:
        make(item)
    except NoSuchItem as missing:
        return missing
    except Refused:  # for a reason that the act itself will give
        pass
    return None


def items_of(form: type[ActForm], make: Callable[[str], ActForm]) -> dict[str, object]:
    missing = _refused_for(make, form.item_prefix + NO_ROWS_ID)
    return {
        "items": listed(missing) if missing else [],
        "needs_item": bool(missing and _refused_for(make, "")),
    }
