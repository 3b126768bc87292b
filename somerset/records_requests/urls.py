from django.urls import path

from somerset.records_requests import views

urlpatterns = [
    path("office/records-requests/", views.records_requests, name="records_requests"),
    path("office/records-requests/<int:pk>/", views.records_requests, name="records_requests"),
    path("cases/<int:pk>/archive/<slug:version>.zip", views.archive, name="archive"),
]
