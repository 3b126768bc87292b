from django.urls import path

from casework.acts import offline_forms, views

urlpatterns = [
    path("cases/<int:pk>/acts/<slug:name>/", views.act, name="act"),
    path("cases/<int:pk>/acts/<slug:name>/<slug:item>/", views.act, name="act"),
    path("field-worker.js", offline_forms.worker, name="field_worker"),
]
