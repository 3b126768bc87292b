from django.urls import path

from somerset.legacy_import import views

urlpatterns = [
    path("office/import/", views.import_records, name="import_records"),
    path("office/import/<slug:name>.csv", views.template, name="import_template"),
]
