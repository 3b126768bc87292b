"""The forms for requesting, scheduling and calling off an inspection."""

from casework.acts.forms import ActForm
from casework.forms import DayField, ProseField, radios, set_choices
from permits.applications.models import Application
from permits.inspections.models import Inspection, awaited_inspections
from permits.inspections.queries import kinds_for


class InspectionKindForm(ActForm[Application]):
    """A form that asks the kind of inspection. `item` may name one that is already awaited."""

    kind = radios("Kind of inspection", ())

    def prepare(self) -> None:
        kinds = kinds_for(self.subject)
        self.offer(kinds)
        self.initial["kind"] = kinds[0]
        if self.item.isdecimal():
            inspection = self.pick(awaited_inspections(self.subject))
            self.about, self.chosen = str(inspection), {"inspection": inspection}
            self.initial["kind"] = inspection.kind if inspection.kind in kinds else kinds[0]

    def offer(self, kinds: list[Inspection.Kind]) -> None:
        set_choices(self, "kind", [(kind.value, kind.label) for kind in kinds])


class RequestInspectionForm(InspectionKindForm):
    note = ProseField("What should be seen, and when suits you?", rows=2)

    def prepare(self) -> None:
        super().prepare()
        if waiting := [str(inspection) for inspection in awaited_inspections(self.subject)]:
            self.about = (
                f"Already requested or scheduled: {'; '.join(waiting)}. To change one, send a message "
                "instead."
            )


class ScheduleInspectionForm(InspectionKindForm):
    on = DayField(label="Day")
    note = ProseField("Time, and anything to have ready", rows=2, required=False)


class CancelInspectionForm(ActForm[Application]):
    reason = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        inspection = self.pick(awaited_inspections(self.subject))
        self.about, self.chosen = str(inspection), {"inspection": inspection}
