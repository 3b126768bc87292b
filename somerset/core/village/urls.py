from django.urls import path

from somerset.core.village import views
from somerset.core.village.wording import wording

urlpatterns = [
    path("office/wording/", wording, name="wording"),
    path("office/wording/<int:pk>/", wording, name="wording"),
    path("office/", views.office, name="office"),
    path("office/village/", views.details, name="village_details"),
]
