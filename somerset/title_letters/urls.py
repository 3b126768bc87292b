from django.urls import path

from somerset.title_letters import views

urlpatterns = [
    path("office/title-letters/", views.title_letters, name="title_letters"),
    path("office/title-letters/<int:pk>.pdf", views.title_letter, name="title_letter"),
]
