from django.urls import path

from permits.review import views

urlpatterns = [
    path("cases/<int:pk>/review/", views.review, name="review"),
]
