import json
from typing import Any

from django import forms, template
from django.conf import settings

from permits.land.models import Layer

register = template.Library()


@register.inclusion_tag("permits/land/picker.html")
def parcel_picker(field: forms.BoundField) -> dict[str, Any]:
    """For an act's form, which only someone who is signed in can open."""
    is_offered = (
        hasattr(field.form, "subject") and Layer.objects.filter(kind=Layer.Kind.PARCELS, in_use=True).exists()
    )
    fills = json.dumps(getattr(field.field, "fills", {}))
    return {"field": field, "is_offered": is_offered, "fills": fills, "tiles": settings.MAP_TILES}
