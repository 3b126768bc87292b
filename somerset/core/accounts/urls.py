from allauth.account import views as allauth
from django.urls import path, re_path

from somerset.core.accounts import views
from somerset.core.accounts.access import PUBLIC, SIGNED_IN, allow
from somerset.core.accounts.first_account import first_account

public = allow(PUBLIC)

# Listed one by one, so that no page of allauth's is open without a decision.
urlpatterns = [
    path("account/sign-up/", public(allauth.signup), name="account_signup"),
    path("account/sign-in/", public(allauth.login), name="account_login"),
    path("account/sign-out/", public(allauth.logout), name="account_logout"),
    path("account/inactive/", public(allauth.account_inactive), name="account_inactive"),
    path("account/confirm/", public(allauth.email_verification_sent), name="account_email_verification_sent"),
    path("account/confirm/<str:key>/", public(allauth.confirm_email), name="account_confirm_email"),
    path("account/password/", allow(SIGNED_IN)(allauth.password_change), name="account_change_password"),
    path("account/reset/", public(allauth.password_reset), name="account_reset_password"),
    path("account/reset/sent/", public(allauth.password_reset_done), name="account_reset_password_done"),
    path(
        "account/reset/done/",
        public(allauth.password_reset_from_key_done),
        name="account_reset_password_from_key_done",
    ),
    re_path(
        r"^account/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        public(allauth.password_reset_from_key),
        name="account_reset_password_from_key",
    ),
    path("account/first/<str:token>/", first_account, name="first_account"),
    path("office/staff/", views.staff_list, name="staff"),
    path("office/staff/add/", views.staff_member, name="add_staff"),
    path("office/staff/<int:pk>/", views.staff_member, name="change_staff"),
]
