from django.urls import path

from somerset.work_lists import calendar_feed, views

urlpatterns = [
    path("work/", views.work, name="work"),
    path("applications/", views.all_cases, name="all_applications"),
    path("calendar/<str:token>.ics", calendar_feed.calendar_feed, name="calendar_feed"),
]
