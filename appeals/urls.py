from django.urls import path

from appeals.views import appeals, meetings, members, roster

urlpatterns = [
    path("appeals/new/", appeals.start_appeal, name="start_appeal"),
    path("docket/", appeals.docket, name="docket"),
    path("cases/<int:pk>/packet.pdf", members.packet, name="packet"),
    path("cases/<int:pk>/summary/", members.summary, name="appeal_summary"),
    path("meetings/next/", members.next_meeting, name="next_meeting"),
    path("meetings/add/", meetings.add_meeting, name="add_commission_meeting"),
    path("meetings/<int:pk>/", meetings.meeting_detail, name="commission_meeting"),
    path("meetings/papers/<int:pk>/", meetings.meeting_paper, name="meeting_paper"),
    path("office/commission/", roster.commission, name="commission"),
    path("office/commission/add/", roster.member, name="add_member"),
    path("office/commission/<int:pk>/", roster.member, name="change_member"),
]
