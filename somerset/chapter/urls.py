from django.urls import path

from somerset.chapter import views

urlpatterns = [
    path("office/chapter/", views.official_text, name="official_text"),
    path("chapter/", views.chapter, name="chapter"),
    path("chapter/official.pdf", views.official_file, name="official_file"),
    path("chapter/<str:citation>/", views.chapter, name="chapter"),
]
