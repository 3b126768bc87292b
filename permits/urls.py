from django.urls import include, path

urlpatterns = [
    path("", include("permits.screening.urls")),
    path("", include("permits.applications.urls")),
    path("", include("permits.fees.urls")),
    path("", include("permits.amending.urls")),
    path("", include("permits.plans.urls")),
    path("", include("permits.review.urls")),
    path("", include("permits.off_site.urls")),
    path("", include("permits.construction.urls")),
    path("", include("permits.inspections.urls")),
    path("", include("permits.maintenance.urls")),
    path("", include("permits.owners.urls")),
    path("", include("permits.land.urls")),
]
