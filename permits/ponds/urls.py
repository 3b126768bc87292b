from django.urls import path

from permits.parcels import lookup
from permits.parcels import office as parcels
from permits.ponds import loading, office, views

urlpatterns = [
    path("ponds/", views.ponds, name="ponds"),
    path("ponds.geojson", views.geojson, name="ponds_geojson"),
    path("ponds/add/", views.add, name="add_pond"),
    path("ponds/load/", loading.load, name="load_ponds"),
    path("ponds/reminders/", office.reminders, name="remind_owners"),
    path("ponds/<int:pk>/", views.pond, name="pond"),
    path("office/checklists/", office.checklists, name="checklists"),
    path("office/parcels/", parcels.layers, name="parcel_layers"),
    path("map/features.geojson", lookup.features, name="features"),
]
