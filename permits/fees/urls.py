from django.urls import path

from permits.fees import views

urlpatterns = [
    path("queues/payments/", views.payments_queue, name="payments_queue"),
    path("office/fees/", views.fee_rates, name="fee_rates"),
]
