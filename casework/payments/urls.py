from django.urls import path

from casework.payments import office, views

urlpatterns = [
    path("cases/<int:pk>/pay/<slug:account>/", views.pay_online, name="pay_online"),
    path("cases/<int:pk>/checkouts/<uuid:token>/", views.back_from_stripe, name="checkout"),
    path("office/online-payment/", office.online_payment, name="online_payment"),
    path("webhooks/stripe/", views.webhook, name="stripe_webhook"),
]
