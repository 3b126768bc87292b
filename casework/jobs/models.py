"""The row in which a background job waits, and which then keeps its outcome."""

from uuid import uuid4

from django.db import models
from django.urls import reverse

from casework.localtime import now


class Job(models.Model):
    token = models.UUIDField(default=uuid4, unique=True)
    name = models.CharField(max_length=40)
    key = models.CharField(max_length=200)  # the same work is asked for only once
    arguments = models.JSONField()
    asked_at = models.DateTimeField(default=now)
    try_at = models.DateTimeField(null=True, default=now, db_index=True)  # null once it has ended
    attempts = models.PositiveSmallIntegerField(default=0)
    is_put_off = models.BooleanField(default=False)  # it was cut short, and waits for the worker's next try
    gives_way = models.BooleanField(default=False)  # to any job of its lane that does not, even once begun
    percent = models.PositiveSmallIntegerField(default=0)
    result = models.JSONField(null=True)
    problem = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "key"], name="one_job_a_key")]

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.token])

    @property
    def has_ended(self) -> bool:
        return self.try_at is None
