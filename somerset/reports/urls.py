from django.urls import path

from somerset.reports import views

urlpatterns = [
    path("reports/", views.reports, name="reports"),
    path("reports/<int:year>.pdf", views.yearly_report, name="yearly_report"),
    path("reports/<slug:name>/", views.report, name="report"),
]
