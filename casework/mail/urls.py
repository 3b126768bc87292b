from django.urls import path

from casework.letters import letterhead
from casework.mail import views

urlpatterns = [
    path("office/letterhead/", letterhead.letterhead, name="letterhead"),
    path("office/letterhead/sample.pdf", letterhead.sample_letter, name="sample_letter"),
    path("office/undelivered/test/", views.send_test, name="send_test_mail"),
    path("letters/<int:pk>/", views.letter, name="letter"),
    path("office/undelivered/", views.undelivered_mail, name="undelivered"),
    path("office/undelivered/<int:pk>/", views.retry_or_give_up, name="retry_or_give_up"),
]
