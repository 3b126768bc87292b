from django.urls import path

from somerset.office import views

urlpatterns = [
    path("office/", views.office, name="office"),
    path("office/bookkeeping/", views.bookkeeping, name="bookkeeping"),
    path("applications/blank.pdf", views.blank_application, name="blank_application"),
]
