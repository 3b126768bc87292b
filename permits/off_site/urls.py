from django.urls import path

from permits.off_site import views

urlpatterns = [
    path("office/facilities/", views.facilities, name="facilities"),
    path("office/facilities/add/", views.facility, name="add_facility"),
    path("office/facilities/<int:pk>/", views.facility, name="change_facility"),
]
