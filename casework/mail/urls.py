from django.urls import path

from casework.mail import views

urlpatterns = [
    path("office/undelivered/", views.undelivered_mail, name="undelivered"),
    path("office/undelivered/test/", views.send_test, name="send_test_mail"),
    path("office/undelivered/<int:pk>/", views.retry_or_give_up, name="retry_or_give_up"),
]
