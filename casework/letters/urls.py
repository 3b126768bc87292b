from django.urls import path

from casework.letters import views

urlpatterns = [
    path("letters/<int:pk>/", views.letter, name="letter"),
    path("office/letterhead/", views.letterhead, name="letterhead"),
    path("office/letterhead/sample.pdf", views.sample_letter, name="sample_letter"),
]
