from django.urls import path

from casework.cases import conflicts_of_interest, views

urlpatterns = [
    path("cases/<int:pk>/", views.case, name="case"),
    path("cases/<int:pk>/tab/<slug:tab>/", views.case, name="case_tab"),
    path("cases/<int:pk>/interests/<int:conflict_id>/", conflicts_of_interest.clear, name="clear_interest"),
    path("invitations/<int:pk>/", views.answer_invitation, name="answer_invitation"),
]
