"""The forms that change a site's list of practices."""

from django import forms

from casework.forms import AmountField, ProseField
from casework.people.forms import NamesPeople, PersonField
from permits.applications.models import Application
from permits.maintenance.agreements import check_may_change_agreement
from permits.maintenance.models import practice_kinds


class AgreementChangeForm(NamesPeople[Application]):
    """A form that changes what the agreement covers, and so opens only to someone who may do that."""

    def prepare(self) -> None:
        check_may_change_agreement(self.subject, self.roles)


class PracticeForm(AgreementChangeForm):
    button = "Save"
    guarded = True
    name = forms.CharField(max_length=200)
    kind = forms.ChoiceField(choices=[("", "Not known, or another"), *practice_kinds()], required=False)
    location = ProseField("Where is it on the site?", rows=2)
    drainage_acres = AmountField("Area that drains to it, in acres", places=4, unit="acres")
    schedule = ProseField(
        "Maintenance schedule",
        rows=5,
        required=False,
        help_text="What is done, and how often. It must agree with the maintenance plan. Leave it empty to "
        "get the usual one for its kind.",
    )
    construction_cost = AmountField(
        "Estimated cost to build, in dollars", min_value=0, max_value=10**8, required=False
    )
    yearly_cost = AmountField(
        "Estimated cost to maintain each year, in dollars", min_value=0, max_value=10**8, required=False
    )
    maintainer = PersonField(
        "Does it have a maintainer of its own?", name="maintained_by", address="", email=""
    )
    maintained_by = forms.CharField(
        label="Who maintains it, if not the agreement's responsible party", max_length=200, required=False
    )
    retired = forms.BooleanField(label="Take it off the list: it is not part of the site", required=False)

    def prepare(self) -> None:
        super().prepare()
        if self.subject.is_listed:  # an old pond may have no plans
            self.fields["location"].required = self.fields["drainage_acres"].required = False
        if not self.item:
            del self.fields["retired"]
            return
        practice = self.pick(self.subject.current_practices)
        if practice.as_planned.get("is_stated"):  # one that was guessed from its name can be corrected
            del self.fields["kind"]
        acres = practice.drainage_acres and f"{practice.drainage_acres.normalize():f}"
        self.initial = vars(practice) | {
            "drainage_acres": acres,
            "maintained_by": str(practice.maintainer or ""),
        }
        self.chosen = {"practice": practice}
        if self.data.get("retired"):
            for field in self.fields.values():
                field.required = False
