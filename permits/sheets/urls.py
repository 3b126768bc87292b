from django.urls import path

from permits.sheets import comparisons, pictures, viewer, views

SHEET = "documents/<int:pk>/sheets/<int:number>/"

urlpatterns = [
    path(SHEET, viewer.sheet, name="sheet"),
    path(SHEET + "picture/", pictures.picture, name="sheet_picture"),
    path(SHEET + "tiles/<int:zoom>/<int:column>/<int:row>/", pictures.tile, name="sheet_tile"),
    path(SHEET + "scale/", viewer.set_scale, name="sheet_scale"),
    path(SHEET + "against/<int:old>/<int:old_number>/", comparisons.against, name="sheet_against"),
    path(SHEET + "against/<int:old>/<int:old_number>/overlay/", comparisons.overlaid, name="sheet_overlay"),
    path("cases/<int:pk>/comments/<int:number>/place/", viewer.comment_place, name="comment_place"),
    path("cases/<int:pk>/sheet-showing/", viewer.showing, name="sheet_showing"),
    path("cases/<int:pk>/plans/<int:number>/sheets/", views.current_sheets, name="current_sheets"),
    path("cases/<int:pk>/compare/", comparisons.compare, name="compare"),
    path("cases/<int:pk>/compare/as-built/", views.as_built, name="compare_as_built"),
    path("cases/<int:pk>/approved-set/", views.approved_set, name="approved_set"),
    path("approved/<str:code>/", views.approved_set_status, name="approved_set_status"),
]
