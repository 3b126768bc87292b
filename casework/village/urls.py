from django.urls import path

from casework.village import views
from casework.village.wording import wording

urlpatterns = [
    path("office/wording/", wording, name="wording"),
    path("office/wording/<int:pk>/", wording, name="wording"),
    path("office/village/", views.details, name="village_details"),
]
