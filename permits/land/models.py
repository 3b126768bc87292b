"""Map layers and their features, parcels' lineage and changes, and the places of sites and practices."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import models

from casework.accounts.models import User
from casework.cases.models import Parcel, Site
from casework.localtime import now
from permits.applications.models import Application
from permits.maintenance.models import Practice


class Layer(models.Model):
    """One loaded map file. One of each kind is in use."""

    class Kind(models.TextChoices):
        PARCELS = "parcels"
        STREETS = "streets"
        WETLANDS = "wetlands"
        STREAMS = "streams"
        WELLS = "wells"
        SOILS = "soils"

    kind = models.CharField(max_length=10, choices=Kind)
    file_name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    loaded_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    loaded_at = models.DateTimeField(default=now)
    count = models.PositiveIntegerField(default=0)
    in_use = models.BooleanField(default=False)  # not until the whole file is in

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind"], condition=models.Q(in_use=True), name="one_layer_a_kind")
        ]


class Feature(models.Model):
    """One parcel, street, wetland, stream, well or soil."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="features", db_index=False)
    name = models.CharField(max_length=200, blank=True)  # a parcel's number
    address = models.CharField(max_length=200, blank=True)
    house = models.CharField(max_length=20, blank=True)  # the address's first word
    search_text = models.CharField(max_length=300, blank=True)
    owner = models.CharField(max_length=200, blank=True)
    mailing_address = models.CharField(max_length=300, blank=True)
    acres = models.FloatField()
    longitude = models.FloatField()
    latitude = models.FloatField()
    west = models.FloatField()
    south = models.FloatField()
    east = models.FloatField()
    north = models.FloatField()
    shape = models.TextField()  # GeoJSON

    class Meta:
        indexes = [
            models.Index(fields=["layer", "name"]),
            models.Index(fields=["layer", "house"]),
            models.Index(fields=["layer", "search_text"]),
            models.Index(fields=["layer", "south", "north", "west", "east"]),
        ]


def features_in_use(kind: str) -> "models.QuerySet[Feature]":
    """Return the features of the layer of this kind that is in use."""
    return Feature.objects.filter(
        layer=models.Subquery(Layer.objects.filter(kind=kind, in_use=True).values("pk")[:1])
    )


def touching(west: float, south: float, east: float, north: float) -> models.Q:
    """Return the condition that a feature's bounding box touches this one."""
    return models.Q(south__lte=north, north__gte=south, west__lte=east, east__gte=west)


class Descent(models.Model):
    """Land that passed from one parcel to another between two of the county's files."""

    parent = models.CharField(max_length=15, db_index=True)
    child = models.CharField(max_length=15, db_index=True)  # blank: the land is in no parcel now
    parent_remains = models.BooleanField()  # it kept its number, for the rest of its land
    shape = models.TextField()  # GeoJSON of the land that passed
    found_at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["id"]


class Tie(models.Model):
    """A parcel that a site's address or a point leads to. It is rewritten after every act and every load."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="ties")
    parcel = models.ForeignKey(Parcel, models.PROTECT, related_name="ties")
    # The practice that stands there. Null: the site's own address or point leads there.
    practice = models.ForeignKey(Practice, models.CASCADE, null=True, related_name="ties")
    is_sure = models.BooleanField()


class NewLot(NamedTuple):
    """A parcel that holds the land of one that changed, as the county lists it."""

    number: str
    owner: str = ""
    address: str = ""  # the owner's
    is_sold: bool = False
    has_moved: bool = False  # the same owner has another address
    merged_with: Sequence[str] = ()


class ParcelChange(models.Model):
    """Something that a new parcel file shows about one of our sites, for a person to look into."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="parcel_changes")
    text = models.TextField()
    number = models.CharField(max_length=15, blank=True)  # the parcel that changed
    last_known = models.JSONField(default=list)  # its owner and mailing address before, if they are known
    lots = models.JSONField(default=list)  # what its land is now. Each is a `NewLot`
    found_on = models.DateField()
    settled_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text

    @property
    def new_lots(self) -> list[NewLot]:
        return [NewLot(*lot) for lot in self.lots]


class Location(models.Model):
    """Where a site, or one of its practices, is on the map."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="locations")
    # Null: the site.
    practice = models.OneToOneField(Practice, models.CASCADE, null=True, related_name="point")
    latitude = models.DecimalField(max_digits=8, decimal_places=6)
    longitude = models.DecimalField(max_digits=9, decimal_places=6)
    is_estimate = models.BooleanField(default=False)  # only its parcel's middle, which nobody chose
