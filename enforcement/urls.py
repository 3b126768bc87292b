from django.urls import path

from enforcement import views

urlpatterns = [
    path("complaints/new/", views.complain, name="complain"),
    path("complaints/<slug:token>/", views.track_complaint, name="track_complaint"),
    path("violations/new/", views.new_violation, name="open_violation"),
    path("cases/<int:pk>/poster.pdf", views.poster, name="poster"),
    path("cases/<int:pk>/evidence.zip", views.evidence, name="evidence"),
    path("office/tax-roll/", views.tax_roll, name="tax_roll"),
    path("office/tax-roll/<int:year>.csv", views.tax_roll, name="tax_roll"),
]
