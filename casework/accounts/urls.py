from allauth.account import views as allauth
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as recovery
from allauth.mfa.totp import views as totp
from django.urls import path, re_path

from casework.accounts.access import PUBLIC, SIGNED_IN, allow
from casework.accounts.second_factor import set_up_phone
from casework.accounts.views import details, links, staff, stand_ins
from casework.accounts.views.first_account import first_account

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
    path("account/password/again/", allow(SIGNED_IN)(allauth.reauthenticate), name="account_reauthenticate"),
    path("account/code/", public(mfa.authenticate), name="mfa_authenticate"),
    path("account/code/again/", allow(SIGNED_IN)(mfa.reauthenticate), name="mfa_reauthenticate"),
    path("account/codes/", allow(SIGNED_IN)(mfa.index), name="mfa_index"),
    path("account/codes/set-up/", allow(SIGNED_IN)(set_up_phone), name="mfa_activate_totp"),
    path("account/codes/remove/", allow(SIGNED_IN)(totp.deactivate_totp), name="mfa_deactivate_totp"),
    path(
        "account/codes/spare/", allow(SIGNED_IN)(recovery.view_recovery_codes), name="mfa_view_recovery_codes"
    ),
    path(
        "account/codes/spare/new/",
        allow(SIGNED_IN)(recovery.generate_recovery_codes),
        name="mfa_generate_recovery_codes",
    ),
    path("office/staff/<int:pk>/lost-phone/", staff.lost_phone, name="lost_phone"),
    path("account/first/<str:token>/", first_account, name="first_account"),
    path("account/details/", details.own_details, name="own_details"),
    path("account/details/<str:token>/", details.confirm_new_address, name="confirm_new_address"),
    path("account/away/", stand_ins.away, name="away"),
    path("office/accounts/", details.account_list, name="accounts"),
    path("office/accounts/<int:pk>/", details.account_details, name="account_of"),
    path("office/accounts/<int:pk>/link/", links.get_password_link, name="password_link"),
    path("office/staff/", staff.staff_list, name="staff"),
    path("office/staff/add/", staff.staff_member, name="add_staff"),
    path("office/staff/<int:pk>/", staff.staff_member, name="change_staff"),
]
