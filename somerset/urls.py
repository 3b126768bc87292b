from django.urls import include, path

from somerset import health, search, views

urlpatterns = [
    path("", views.home, name="home"),
    path("mine/", views.my_applications, name="my_applications"),
    path("demo/", include("somerset.demo.urls")),
    path("healthz", health.healthz, name="healthz"),
    path("search/", search.search, name="search"),
    path("", include("somerset.work_lists.urls")),
    path("", include("somerset.preferences.urls")),
    path("", include("somerset.reports.urls")),
    path("", include("somerset.register.urls")),
    path("", include("somerset.map.urls")),
    path("", include("somerset.office.urls")),
    path("", include("somerset.backups.urls")),
    path("", include("somerset.legacy_import.urls")),
    path("", include("somerset.mail.urls")),
    path("", include("somerset.inbox.urls")),
    path("", include("somerset.title_letters.urls")),
    path("", include("somerset.records_requests.urls")),
    path("", include("somerset.chapter.urls")),
    path("", include("somerset.help.urls")),
    path("api/", include("somerset.api.urls")),
    path("", include("casework.urls")),
    path("", include("permits.urls")),
    path("", include("enforcement.urls")),
    path("", include("appeals.urls")),
]
handler500 = "somerset.middleware.server_error"
