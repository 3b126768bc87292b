from django.urls import path

from permits.land.views import case_map, layers, maps, parcel

urlpatterns = [
    path("map.geojson", maps.geojson, name="geojson"),
    path("map/features.geojson", maps.features, name="features"),
    path("cases/<int:pk>/map.svg", case_map.case_map, name="case_map"),
    path("parcels/<slug:number>/", parcel.parcel, name="parcel"),
    path("office/parcels/", layers.layers, name="parcel_layers"),
]
