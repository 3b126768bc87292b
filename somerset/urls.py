from django.urls import include, path

from somerset import (
    case_list,
    health,
    office,
    preferences,
    record_keeping,
    records_request,
    search,
    title_letters,
    views,
    work,
)
from somerset.blank_application import blank_application
from somerset.calendar_feed import calendar_feed
from somerset.chapter import views as chapter
from somerset.legacy_import import views as legacy_import
from somerset.mail import views as mail
from somerset.register import views as register
from somerset.reports import views as reports

urlpatterns = [
    path("", views.home, name="home"),
    path("mine/", views.my_applications, name="my_applications"),
    path("demo/mail/", views.demo_mail, name="demo_mail"),
    path("healthz", health.healthz, name="healthz"),
    path("work/", work.work, name="work"),
    path("applications/", case_list.all_cases, name="all_applications"),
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
    path("office/", office.office, name="office"),
    path("office/import/", legacy_import.import_records, name="import_records"),
    path("office/import/<slug:name>.csv", legacy_import.template, name="import_template"),
    path("office/mail/", mail.todays_mail, name="todays_mail"),
    path("office/mail/stack/", mail.make_stack, name="make_stack"),
    path("office/mail/stack.pdf", mail.stack_pdf, name="stack_pdf"),
    path("applications/blank.pdf", blank_application, name="blank_application"),
    path("office/title-letters/", title_letters.title_letters, name="title_letters"),
    path("office/title-letters/<int:pk>.pdf", title_letters.title_letter, name="title_letter"),
    path("office/records-requests/", record_keeping.records_requests, name="records_requests"),
    path("office/records-requests/<int:pk>/", record_keeping.records_requests, name="records_requests"),
    path("office/bookkeeping/", record_keeping.bookkeeping, name="bookkeeping"),
    path("office/chapter/", chapter.official_text, name="official_text"),
    path("chapter/", chapter.chapter, name="chapter"),
    path("chapter/official.pdf", chapter.official_file, name="official_file"),
    path("chapter/<str:citation>/", chapter.chapter, name="chapter"),
    path("api/", include("somerset.api.urls")),
    path("", include("casework.urls")),
    path("", include("permits.urls")),
    path("", include("enforcement.urls")),
    path("", include("appeals.urls")),
]
handler500 = "somerset.middleware.server_error"
