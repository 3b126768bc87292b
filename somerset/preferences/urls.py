from django.urls import path

from somerset.preferences import views

urlpatterns = [
    path("account/", views.account, name="account"),
    path("account/feed/", views.make_feed, name="make_feed"),
    path("account/digest/", views.switch_digest, name="switch_digest"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
]
