"""The forms for extensions, the erosion log, plan modifications and notices of the work."""

from django import forms
from django.utils.timezone import localtime

from casework.accounts.models import Role
from casework.acts.forms import ActForm, ReceivedForm
from casework.deadlines.models import office_calendar
from casework.documents.photographs import PhotographsField
from casework.documents.uploads import UploadField
from casework.forms import (
    AmountField,
    ClockTimeField,
    DayField,
    PastDayField,
    ProseField,
    public,
    radios,
    set_choices,
)
from casework.localtime import now, today
from casework.words import day
from permits.applications.models import Application
from permits.construction.queries import (
    check_extension_in_time,
    pending_extension,
    undecided_misses,
    undecided_modifications,
)
from permits.plans.forms.sheet_choices import SheetsForm
from permits.review.findings import barring_points
from permits.review.forms.findings import VersionForm
from permits.review.models import Modification


class ExtensionRequestForm(ReceivedForm[Application]):
    until = DayField(label="Day through which the permit is needed")
    progress = ProseField(
        "What has been done, and what is left?",
        help_text="The Village must find that progress has been continuous.",
    )

    def prepare(self) -> None:
        if Role.APPLICANT in self.roles:  # staff may be entering one that came in time
            check_extension_in_time(self.subject, today())


class ExtensionDecisionForm(ActForm[Application]):
    button = "Send the letter"
    progress = radios(
        "Is continuous progress being made on the storm water practices?",
        [("yes", "Yes: extend the permit"), ("no", "No: deny the extension")],
    )
    until = DayField(label="New last day", required=False)
    reasons = public(ProseField("What you found", rows=3))
    needed_sometimes = ("until",)

    def prepare(self) -> None:
        if extension := pending_extension(self.subject):
            self.about = (
                f"The permit's last day is now {day(extension.permit.valid_through)}.\nAsked on "
                f"{day(extension.requested_on)}: {extension.progress}"
            )
            self.initial = {"until": extension.asked_until}


class LogEntryForm(ActForm[Application]):
    """A new entry in the erosion log, or the correction of the one that `item` names."""

    button = "Save the entry"
    works_offline = True
    on = PastDayField("Day of the inspection")
    at = ClockTimeField(label="Time", initial=lambda: now().time())
    inspector = forms.CharField(label="Who inspected", max_length=200)
    phase = forms.CharField(
        label="Phase of construction", max_length=200, help_text="Such as grading, utilities or paving."
    )
    findings = ProseField("What did you find?", rows=2, required=False)
    repairs = ProseField("Repairs made or needed", rows=2, required=False)
    photographs = PhotographsField()
    report = UploadField("Or attach the contractor's own report", required=False)
    needed_sometimes = ("findings",)

    def prepare(self) -> None:
        if last := self.subject.log_entries.last():
            self.initial = {"inspector": last.inspector, "phase": last.phase}
        if self.item.isdecimal():
            wrong = self.pick(self.subject.log_entries.filter(correction=None))
            at = localtime(wrong.inspected_at)
            self.initial = vars(wrong) | {"on": at.date(), "at": at.time()}
            self.about = f"This corrects the entry of {day(at.date())}, which stays in the log."
            self.chosen = {"corrects": wrong}


class RainFields(forms.Form):
    """A rain reading, whether one site's or the whole Village's."""

    inches = AmountField("Rain, in inches", unit="in", min_value=0, max_value=30)
    on = PastDayField("Day it ended")
    at = ClockTimeField(label="Time it ended")
    runoff = forms.BooleanField(label="It caused runoff", required=False, initial=True)


class RainForm(RainFields, ActForm[Application]):
    pass


class ShutdownForm(ActForm[Application]):
    first_day = DayField(label="First day with no work", initial=today)
    last_day = DayField(label="Last day with no work")
    stabilized = ProseField("How is the site stabilized for the winter?", rows=2)


class ShutdownObjectionForm(ActForm[Application]):
    reasons = ProseField("Why must inspections go on?")

    def prepare(self) -> None:
        shutdown = self.pick(self.subject.shutdowns.filter(objected_on=None, last_day__gte=today()))
        self.about = f"{day(shutdown.first_day)} through {day(shutdown.last_day)}"
        self.chosen = {"shutdown": shutdown}


class MissRulingForm(ActForm[Application]):
    button = "Record it"
    outcome = radios(
        "Was the entry owed?", [("excused", "No: clear the miss"), ("stands", "Yes: it stays missed")]
    )
    reason = ProseField("How do you know?", rows=2)

    def prepare(self) -> None:
        miss = self.pick(undecided_misses(self.subject))
        self.about = (
            f"No entry was made by {day(miss.due_on)}. Afterward, {miss.ground} showed that none was owed."
        )
        self.chosen = {"miss": miss}


# For each outcome: its label on the form, and the first sentence of its letter.
RULINGS = {
    Modification.Outcome.ACCEPTED: (
        "Accept it as a minor change that needs no approval",
        "Your modification is accepted, and is now part of the approved plan.",
    ),
    Modification.Outcome.NEEDS_APPROVAL: (
        "Require that it be approved first",
        "Your modification must be approved before you build it. Until then, follow the approved plan.",
    ),
    Modification.Outcome.APPROVED: (
        "Approve it, as a change that needed approval",
        "Your modification is approved, and is now part of the approved plan.",
    ),
    Modification.Outcome.REFUSED: (
        "Do not approve it",
        "Your modification is not approved. Follow the approved plan. Any new modification starts from that.",
    ),
}


class ModificationRulingForm(SheetsForm, VersionForm):
    template = "permits/review/approval_form.html"
    button = "Send the letter"
    outcome = radios("Your ruling", ())
    reasons = public(
        ProseField(
            "Reasons",
            required=False,
            help_text="Needed unless you accept or approve a plan that meets every standard.",
        )
    )
    needed_sometimes = ("reasons",)

    def prepare(self) -> None:
        super().prepare()
        plan = self.subject.plan
        assert plan is not None  # a modification is a version of the plan
        self.about = f"{plan}, received {day(plan.received_on)}.\n{plan.note}".strip()
        self.approves_over = barring_points(self.subject)
        needs_approval = (
            undecided_modifications(self.subject).filter(outcome=Modification.Outcome.NEEDS_APPROVAL).exists()
        )
        outcomes = (
            (Modification.Outcome.APPROVED, Modification.Outcome.REFUSED) if needs_approval else RULINGS
        )
        set_choices(self, "outcome", [(outcome.value, RULINGS[outcome][0]) for outcome in outcomes])


class StartNoticeForm(ReceivedForm[Application]):
    start_on = DayField(label="Day the work starts, or started")

    def prepare(self) -> None:
        earliest = office_calendar().last_day(today(), self.subject.case.edition.work_notice)
        hint = f"Notice given today is in time for work that starts on {day(earliest)} or later."
        self.fields["start_on"].help_text = hint


class CompletionNoticeForm(ReceivedForm[Application]):
    completed_on = PastDayField("Day the storm water practices were finished")


class RequireNoticeForm(ActForm[Application]):
    before = forms.CharField(
        label="Step of the work", max_length=300, help_text="Such as: excavating the infiltration basin."
    )
    days_ahead = forms.IntegerField(label="Business days of notice", min_value=1, max_value=30, initial=2)


class GiveRequiredNoticeForm(ReceivedForm[Application]):
    work_on = DayField(label="Day of that work")

    def prepare(self) -> None:
        notice = self.pick(self.subject.required_notices.all())
        self.about, self.chosen = notice.condition, {"notice": notice}
