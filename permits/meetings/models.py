from django.db import models

from permits.applications.models import Application


class Meeting(models.Model):
    application = models.ForeignKey(Application, models.PROTECT, related_name="meetings")
    requested_on = models.DateField(null=True)
    request = models.TextField(blank=True)
    phone = models.CharField(max_length=40, blank=True)
    scheduled_for = models.DateTimeField(null=True)
    place = models.CharField(max_length=200, blank=True)
    held_on = models.DateField(null=True)
    attendees = models.TextField(blank=True)
    notes = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
