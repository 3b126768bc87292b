"""The tag that offers the parcel picker beside a field."""

import json
from typing import Any

from django import forms, template
from django.conf import settings

from permits.land.models import Layer

register = template.Library()


@register.inclusion_tag("permits/land/picker.html")
def parcel_picker(field: forms.BoundField) -> dict[str, Any]:
    """Show the parcel picker, if parcels are loaded and this is an act's form.

    Only someone who is signed in can open such a form, or look a parcel up."""
    is_offered = (
        hasattr(field.form, "subject") and Layer.objects.filter(kind=Layer.Kind.PARCELS, in_use=True).exists()
    )
    fills = json.dumps(getattr(field.field, "fills", {}))
    return {"field": field, "is_offered": is_offered, "fills": fills, "tiles": settings.MAP_TILES}
