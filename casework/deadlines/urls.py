from django.urls import path

from casework.deadlines import views

urlpatterns = [
    path("deadlines/<int:pk>/", views.deadline, name="deadline"),
    path("office/calendar/", views.calendar, name="calendar"),
    path("office/calendar/<int:year>/", views.calendar, name="calendar"),
    path("office/calendar/<int:year>/confirm/", views.confirm_year, name="confirm_year"),
    path("office/closures/add/<slug:way>/", views.add_closure, name="add_closure"),
    path("office/closures/<int:pk>/end/", views.end_closure, name="end_closure"),
]
