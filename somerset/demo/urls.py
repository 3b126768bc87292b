from django.urls import path

from somerset.demo import views

urlpatterns = [
    path("", views.roles, name="demo_roles"),
    path("progress/", views.progress, name="demo_progress"),
    path("sign-in/<slug:handle>/", views.sign_in, name="demo_sign_in"),
    path("try/<slug:handle>/<int:number>/", views.thing_to_try, name="demo_try"),
    path("mail/", views.mail, name="demo_mail"),
]
