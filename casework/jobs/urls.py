from django.urls import path

from casework.jobs import views

urlpatterns = [
    path("jobs/<uuid:token>/", views.progress, name="job"),
]
