from django.urls import path

from permits.amending import views

urlpatterns = [
    path("office/editions/", views.editions, name="editions"),
    path("office/editions/first/", views.edition, name="edition"),
    path("office/editions/<int:pk>/", views.edition, name="edition"),
    path("office/editions/to-settle/", views.wrong_editions, name="wrong_editions"),
    path("office/amendments/new/", views.draft_amendment, name="draft_amendment"),
    path("office/amendments/<int:pk>/", views.amendment, name="amendment"),
    path("office/amendments/<int:pk>/ordinance/", views.draft_amendment, name="draft_amendment"),
    path("office/amendments/<int:pk>/figures/<slug:group>/", views.figures, name="amendment_figures"),
    path("office/amendments/<int:pk>/storms/", views.storms, name="amendment_storms"),
    path("office/amendments/<int:pk>/past-plans/", views.past_plans, name="past_plans"),
    path("office/amendments/<int:pk>/adopt/", views.adopt, name="adopt_amendment"),
    path("office/amendments/<int:pk>/correct/", views.correct, name="correct_amendment"),
    path("office/amendments/<int:pk>/take-back/", views.take_back, name="take_back_amendment"),
]
