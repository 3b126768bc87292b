from django.urls import path

from permits.construction.views import rain, site

urlpatterns = [
    path("cases/<int:pk>/erosion-log/", site.erosion_log, name="erosion_log"),
    path("cases/<int:pk>/erosion-log.pdf", site.erosion_log_pdf, name="erosion_log_pdf"),
    path("cases/<int:pk>/placard.pdf", site.placard, name="placard"),
    path("permits/<path:number>/", site.permit_status, name="permit_status"),
    path("photographs/<int:pk>/", site.published_photograph, name="published_photograph"),
    path("office/rain/", rain.village_rain, name="village_rain"),
    path("office/rain/<int:pk>/withdraw/", rain.withdraw_rain, name="withdraw_rain"),
]
