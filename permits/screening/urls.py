from django.urls import path

from permits.screening import views

urlpatterns = [
    path("do-i-need-a-permit/", views.screening, name="screening"),
    path("do-i-need-a-permit/ask/", views.ask, name="ask_for_determination"),
    path("do-i-need-a-permit/asked/", views.asked, name="asked_for_determination"),
]
