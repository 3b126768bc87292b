from django.urls import include, path

from somerset.portal import (
    health,
    preferences,
    records_request,
    search,
    setting_up,  # noqa: F401 (it joins the Office page)
    views,
    work,
)
from somerset.portal.calendar_feed import calendar_feed
from somerset.portal.moving_in import views as moving_in
from somerset.portal.register import views as register
from somerset.portal.reports import views as reports

urlpatterns = [
    path("", views.home, name="home"),
    path("mine/", views.my_applications, name="my_applications"),
    path("demo/mail/", views.demo_mail, name="demo_mail"),
    path("healthz", health.healthz, name="healthz"),
    path("work/", work.work, name="work"),
    path("queues/inspector/", work.inspector_queue, name="inspector_queue"),
    path("queues/engineer/", work.engineer_queue, name="engineer_queue"),
    path("calendar/<str:token>.ics", calendar_feed, name="calendar_feed"),
    path("account/", preferences.account, name="account"),
    path("account/feed/", preferences.make_feed, name="make_feed"),
    path("account/digest/", preferences.switch_digest, name="switch_digest"),
    path("account/tokens/<int:pk>/revoke/", preferences.revoke_token, name="revoke_token"),
    path("search/", search.search, name="search"),
    path("parcels/<slug:number>/", search.parcel, name="parcel"),
    path("cases/<int:pk>/archive/<slug:version>.zip", records_request.archive, name="archive"),
    path("reports/", reports.reports, name="reports"),
    path("reports/<int:year>.pdf", reports.yearly_report, name="yearly_report"),
    path("reports/<slug:name>/", reports.report, name="report"),
    path("register/", register.register, name="register"),
    *(
        path(f"register/{what}/", register.register, {"what": what}, name=f"register_{what}")
        for what in register.LISTS
    ),
    path("register/appeals/<slug:number>/", register.appeal_decision, name="appeal_decision"),
    path("register/permits.csv", register.download, name="export_permits"),
    path("office/import/", moving_in.import_records, name="import_records"),
    path("office/import/<slug:name>.csv", moving_in.template, name="import_template"),
    path("api/", include("somerset.portal.api.urls")),
]
