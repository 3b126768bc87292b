"""Forms for the Plan Commission's meetings, procedure and members."""

from datetime import datetime

from django import forms
from django.utils.timezone import make_aware

from appeals.models import Meeting, Member, Procedure
from casework.documents.uploads import UploadField
from casework.forms import ClockTimeField, DayField, optional_day, radios
from casework.words import counted


class PapersForm(forms.Form):
    row: Meeting  # set by its setting

    noticed_how = radios(
        "How was the public told?",
        Meeting.Notice.choices,
        required=False,
        help_text="A web page alone is not notice.",
    )
    noticed_on = optional_day("On what day?")
    noticed_at = ClockTimeField(label="At what time?", required=False)
    corrects = forms.BooleanField(label="This corrects the notice that was entered before", required=False)
    newspaper_told_on = optional_day(
        "Day it went to the official newspaper", "And to any news media that asked for it."
    )
    proof = UploadField("Proof of posting", required=False)
    agenda = UploadField("Agenda", required=False)
    minutes = UploadField("Minutes", required=False)
    needed_sometimes = ("noticed_how", "noticed_on", "noticed_at")

    def clean(self) -> dict[str, object]:
        how, on, at = (self.cleaned_data.pop(name, None) for name in self.needed_sometimes)
        if any((how, on, at)) and not all((how, on, at)):
            raise forms.ValidationError("Enter how, on what day and at what time the public was told.")
        if on and at:
            self.cleaned_data |= {"how": how, "at": make_aware(datetime.combine(on, at))}
        return self.cleaned_data


class MeetingForm(forms.Form):
    row: Meeting  # once it is saved

    day = DayField(label="Day")
    at = ClockTimeField(label="Time")
    place = forms.CharField(label="Place", max_length=200)


USUAL_MEMBERS = 7  # until the roster is entered


class ProcedureForm(forms.ModelForm):
    at = ClockTimeField(label="Its time")
    sections = {"quorum": "Meetings", "days_to_ask": "Time limits"}

    class Meta:
        model = Procedure
        fields = [field.name for field in Procedure._meta.fields if not field.primary_key]

    def clean_quorum(self) -> int:
        quorum: int = self.cleaned_data["quorum"]
        members = Member.objects.filter(serving=True).count() or USUAL_MEMBERS
        if quorum > members and "quorum" in self.changed_data:
            raise forms.ValidationError(
                f"The Commission has {counted(members, 'member')}, so the quorum cannot be higher. Add any "
                "other members first."
            )
        return quorum


class MemberForm(forms.ModelForm):
    class Meta:
        model = Member
        fields = ["name", "email", "serving"]
