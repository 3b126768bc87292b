from django.urls import path

from somerset.portal import views

urlpatterns = [
    path("", views.home, name="home"),
    path("mine/", views.my_applications, name="my_applications"),
    path("demo/mail/", views.demo_mail, name="demo_mail"),
    path("healthz", views.healthz, name="healthz"),
]
