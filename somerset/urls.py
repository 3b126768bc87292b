from django.urls import include, path

urlpatterns = [
    path("", include("somerset.portal.urls")),
    path("", include("somerset.core.accounts.urls")),
    path("", include("somerset.core.village.urls")),
    path("", include("somerset.core.cases.urls")),
    path("", include("somerset.core.clocks.urls")),
    path("", include("somerset.core.notices.urls")),
    path("", include("permits.urls")),
    path("", include("enforcement.urls")),
    path("", include("appeals.urls")),
]
