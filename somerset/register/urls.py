from django.urls import path

from somerset.register import views

urlpatterns = [
    path("register/", views.register, name="register"),
    *(
        path(f"register/{what}/", views.register, {"what": what}, name=f"register_{what}")
        for what in views.LISTS
    ),
    path("register/appeals/<slug:number>/", views.appeal_decision, name="appeal_decision"),
    path("register/permits.csv", views.export_permits, name="export_permits"),
]
