from django.urls import path

from appeals import meetings, roster, views

urlpatterns = [
    path("appeals/new/", views.start_appeal, name="start_appeal"),
    path("docket/", views.docket, name="docket"),
    path("cases/<int:pk>/packet.pdf", views.packet, name="packet"),
    path("meetings/add/", meetings.add_meeting, name="add_commission_meeting"),
    path("meetings/<int:pk>/", meetings.meeting, name="commission_meeting"),
    path("meetings/papers/<int:pk>/", meetings.meeting_paper, name="meeting_paper"),
    path("office/commission/", roster.commission, name="commission"),
    path("office/commission/add/", roster.member, name="add_member"),
    path("office/commission/<int:pk>/", roster.member, name="change_member"),
]
