from django.urls import path

from permits.inspections import views

urlpatterns = [
    path("rounds/", views.round_list, name="rounds"),
    path("rounds/<int:pk>/", views.round_detail, name="round"),
    path("rounds/<int:pk>.pdf", views.round_pdf, name="printed_round"),
    path("rounds/<int:pk>/taken/", views.round_taken, name="round_taken"),
    path("rounds/<int:pk>/review/", views.review_round, name="review_round"),
]
