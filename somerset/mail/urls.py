from django.urls import path

from somerset.mail import views

urlpatterns = [
    path("office/mail/", views.todays_mail, name="todays_mail"),
    path("office/mail/stack/", views.make_stack, name="make_stack"),
    path("office/mail/stack.pdf", views.stack_pdf, name="stack_pdf"),
]
