"""The tags that draw maps, offer the parcel picker beside a field, and link a case to its parcels."""

import json
from collections.abc import Collection
from typing import Any

from django import forms, template

from casework.accounts.models import STAFF
from casework.cases.models import Case
from casework.village.models import Village
from permits.land.background import background_of
from permits.land.lookup import has_parcel_file

MOST_LINKED = 3
register = template.Library()


@register.inclusion_tag("permits/land/picker.html")
def parcel_picker(field: forms.BoundField) -> dict[str, Any]:
    """Show the parcel picker, if parcels are loaded and this is an act's form.

    Only someone who is signed in can open such a form, or look a parcel up."""
    is_offered = hasattr(field.form, "subject") and has_parcel_file()
    fills = json.dumps(getattr(field.field, "fills", {}))
    return {"field": field, "is_offered": is_offered, "fills": fills}


@register.inclusion_tag("permits/land/ground.html")
def map_ground(label: str, at: object = None) -> dict[str, Any]:
    """Make room for a map, which opens at anything that has a latitude and a longitude."""
    village = Village.current()
    return {"label": label, "at": at, "background": background_of(village), "is_demo": village.is_demo}


@register.inclusion_tag("permits/land/case_land.html")
def case_land(case: Case, roles: Collection[str]) -> dict[str, Any]:
    """Link staff from a case to the pages of its first few parcels."""
    numbers = case.site.parcel_numbers if set(roles) & set(STAFF) else ""
    return {"numbers": numbers.split(", ")[:MOST_LINKED] if numbers else []}
