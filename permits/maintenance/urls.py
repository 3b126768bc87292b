from django.urls import path

from permits.maintenance.views import agreement, inventory, loading, office

urlpatterns = [
    path("ponds/", inventory.ponds, name="ponds"),
    path("ponds/outlines.geojson", inventory.pond_outlines, name="pond_outlines"),
    path("ponds.geojson", inventory.ponds_geojson, name="ponds_geojson"),
    path("ponds/add/", inventory.add_pond, name="add_pond"),
    path("ponds/load/", loading.load, name="load_ponds"),
    path("ponds/reminders/", office.reminders, name="remind_owners"),
    path("ponds/<int:pk>/", inventory.pond, name="pond"),
    path("office/checklists/", office.checklists, name="checklists"),
    path("cases/<int:pk>/agreement/", agreement.agreement, name="agreement"),
]
