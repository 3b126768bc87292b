"""A file that was uploaded, or that the portal made."""

from uuid import uuid4

from django.db import models
from django.urls import reverse

from casework.accounts.models import User
from casework.cases.models.case import Audience, Case
from casework.localtime import now

PICTURES = ("jpg", "jpeg", "png", "webp", "heic", "heif", "tif", "tiff")


def _storage_name(document: "Document", filename: str) -> str:
    return f"{document.uploaded_at:%Y/%m}/{uuid4().hex}"  # never the user's own text


class Document(models.Model):
    # Null while the form that brought it is still being corrected.
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="documents")
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.PARTIES)
    title = models.CharField(max_length=200, blank=True)
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=_storage_name)
    # Of a photograph, without its location data.
    preview = models.FileField(upload_to=_storage_name, blank=True)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    uploaded_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    uploaded_at = models.DateTimeField(default=now)
    struck_on = models.DateField(null=True)  # it was added in error, so only the office still sees it
    # Of a stamped or marked-up copy or a copied photograph, which is sealed with them.
    made_from = models.ManyToManyField("self", symmetrical=False, related_name="copies")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])

    @property
    def is_picture(self) -> bool:
        return self.name.lower().rpartition(".")[2] in PICTURES

    @property
    def has_sheets(self) -> bool:
        return self.is_picture or self.name.lower().endswith(".pdf")
