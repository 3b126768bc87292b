from django.urls import path

from permits.inspections import views

urlpatterns = [
    path("rounds/", views.rounds, name="rounds"),
    path("rounds/<int:pk>/", views.one_round, name="round"),
    path("rounds/<int:pk>.pdf", views.printed, name="printed_round"),
    path("rounds/<int:pk>/taken/", views.taken, name="round_taken"),
    path("rounds/<int:pk>/review/", views.review, name="review_round"),
]
