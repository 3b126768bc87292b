from django.urls import path

from somerset.core.village import views

urlpatterns = [
    path("office/", views.office, name="office"),
    path("office/village/", views.details, name="village_details"),
]
