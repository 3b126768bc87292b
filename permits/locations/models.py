from django.db import models

from permits.applications.models import Application
from permits.maintenance.models import Practice


class Location(models.Model):
    application = models.ForeignKey(Application, models.PROTECT, related_name="locations")
    # Null: the site.
    practice = models.OneToOneField(Practice, models.CASCADE, null=True, related_name="point")
    latitude = models.DecimalField(max_digits=8, decimal_places=6)
    longitude = models.DecimalField(max_digits=9, decimal_places=6)
