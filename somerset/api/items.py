"""Which things an act can be done to. Its own form knows, since it refuses any other."""

from collections.abc import Callable, Mapping

from django.db.models import Model
from rest_framework import serializers

from casework.acts.forms import ActForm, NoSuchItem, in_brief
from casework.exceptions import Refused

MOST_LISTED = 200
UNUSED_ID = "0"


class ItemSerializer(serializers.Serializer):
    item = serializers.CharField(help_text="Send it as `?item=`.")
    about = serializers.CharField()


def listed_items(missing: NoSuchItem) -> list[dict[str, str]]:
    """List the items that the form would have accepted, the latest last."""
    if isinstance(missing.items, Mapping):
        return [{"item": key, "about": about} for key, about in missing.items.items()]
    newest: list[Model] = list(missing.items.order_by("-pk")[:MOST_LISTED])
    return [{"item": f"{missing.prefix}{row.pk}", "about": in_brief(row)} for row in reversed(newest)]


def _no_such_item(make_form: Callable[[str], ActForm], item: str) -> NoSuchItem | None:
    """Return the error with which the form refuses this item as unknown, if it does."""
    try:
        make_form(item)
    except NoSuchItem as missing:
        return missing
    except Refused:  # for a reason that the act itself will give
        pass
    return None


def items_of(form: type[ActForm], make_form: Callable[[str], ActForm]) -> dict[str, object]:
    """Return the items that an act can be done to, and whether it needs one.

    The form is asked for an item that cannot exist, and its refusal names those that do."""
    missing = _no_such_item(make_form, form.item_prefix + UNUSED_ID)
    return {
        "items": listed_items(missing) if missing else [],
        "needs_item": bool(missing and _no_such_item(make_form, "")),
    }
