from django.urls import path

from casework.village import views

urlpatterns = [
    path("logo", views.logo, name="logo"),
    path("office/wording/", views.wording, name="wording"),
    path("office/wording/<int:pk>/", views.wording, name="wording"),
    path("office/village/", views.details, name="village_details"),
]
