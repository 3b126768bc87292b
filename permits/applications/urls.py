from django.urls import path

from permits.applications import views

urlpatterns = [
    path("applications/new/", views.start, name="start_application"),
    path("applications/paper/", views.enter_paper, name="enter_paper"),
]
