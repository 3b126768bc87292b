from django.urls import path

from somerset.map import office, views

urlpatterns = [
    path("map/", views.the_map, name="map"),
    path("map/points.json", views.points, name="map_points"),
    path("office/map-background/", office.map_background, name="map_background"),
]
