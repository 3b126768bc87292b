from django.urls import path

from permits.review.views import design, limits, review

urlpatterns = [
    path("cases/<int:pk>/review/", review.review, name="review"),
    path("cases/<int:pk>/design/", design.of_the_latest_version, name="design_review"),
    path("cases/<int:pk>/design/working-copy/", design.of_the_working_copy, name="working_design"),
    path("office/design-limits/", limits.all_limits, name="design_limits"),
    path("office/design-limits/<slug:group>/", limits.group_of_limits, name="confirm_limits"),
]
