from django.urls import path

from somerset.core.cases import interests, views

urlpatterns = [
    path("cases/<int:pk>/", views.case, name="case"),
    path("cases/<int:pk>/acts/<slug:name>/", views.act, name="act"),
    path("cases/<int:pk>/acts/<slug:name>/<slug:item>/", views.act, name="act"),
    path("cases/<int:pk>/interests/<int:interest>/", interests.clear, name="clear_interest"),
    path("documents/<int:pk>/", views.document, name="document"),
]
