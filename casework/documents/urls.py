from django.urls import path

from casework.documents import views

urlpatterns = [
    path("documents/<int:pk>/", views.document, name="document"),
    path("documents/<int:pk>/photograph/", views.photograph, name="photograph"),
    path("sealed/<int:pk>/", views.original, name="sealed"),
]
