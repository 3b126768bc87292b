from django.urls import path

from permits.plans.views import (
    average_year,
    comparisons,
    guided,
    pictures,
    sheets,
    versions,
    viewer,
    what_if,
)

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
    path("cases/<int:pk>/plans/<int:number>/sheets/", sheets.current_sheets, name="current_sheets"),
    path("cases/<int:pk>/compare/", comparisons.compare, name="compare"),
    path("cases/<int:pk>/compare/as-built/", sheets.as_built, name="compare_as_built"),
    path("cases/<int:pk>/approved-set/", sheets.approved_set, name="approved_set"),
    path("approved/<str:code>/", sheets.approved_set_status, name="approved_set_status"),
    path("cases/<int:pk>/plan-data/", guided.plan_data, name="plan_data"),
    path("cases/<int:pk>/plan-data/<slug:name>/", guided.subject_page, name="plan_subject"),
    path("cases/<int:pk>/workbook/", guided.workbook, name="workbook"),
    path("cases/<int:pk>/findings/", versions.working_findings, name="working_findings"),
    path("cases/<int:pk>/revise/", versions.revise, name="revise"),
    path("cases/<int:pk>/plans/<int:number>/", versions.version, name="plan_version"),
    path("cases/<int:pk>/plans/<int:number>/data/", versions.version_data, name="plan_version_data"),
    path("office/rainfall/", versions.rainfall, name="rainfall"),
    path("office/average-year/", average_year.average_year, name="average_year"),
    path("cases/<int:pk>/try/", what_if.try_a_change, name="try_a_change"),
]
