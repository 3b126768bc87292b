"""The questions on a model's preview: each practice's kind, and which land is a neighbor's."""

from collections.abc import Collection, Mapping
from typing import Any

from django import forms

from casework.acts.forms import digest_of
from casework.forms import checkboxes
from permits.plans.forms.imports import PartialImportForm
from standards.choices import PracticeKind, Stage
from standards.findings import figure
from standards.importers.earlier_answers import NodeKey
from standards.importers.proposals import Proposals, proposals_for
from standards.plan import Plan

POND_KINDS = [(kind.value, kind.label) for kind in PracticeKind if kind is not PracticeKind.SWALE]


def _id_of(key: NodeKey) -> str:
    """Return what stands for a node in the form. It is not its place, which another file would change."""
    return digest_of(key)[:12]


class ProposalsForm(forms.Form):
    """A form that holds the portal's proposal wherever `sent` has no answer of its user's."""

    def __init__(self, plan: Plan, proposed: Proposals, sent: Mapping[str, Any]) -> None:
        self.answers: dict[str, Any] = {}
        super().__init__(data=self.answers)
        self.proposed, self.sent = proposed, sent
        for key, kind in proposed.kinds.items():
            name = f"kind-{_id_of(key)}"
            self.fields[name] = forms.ChoiceField(
                label=f"What is “{key[1]}”?", choices=[("", "Not known yet"), *POND_KINDS], required=False
            )
            self.answers[name] = sent.get(name, kind or "")
        self._add_boxes(
            "swales",
            "Which channels are swales that treat the site's water?",
            proposed.swales,
            {key: key[1] for key in proposed.swales},
        )
        self._add_boxes(
            "off_site",
            "Which land is a neighbor's, and only drains through the site?",
            proposed.off_site,
            {
                (land.stage, land.name): f"{land.name}, {land.stage.label.lower()} "
                f"({figure(round(land.acres, 2), 'acres')})"
                for land in plan.subcatchments or []
                if land.stage
            },
        )

    def _add_boxes(
        self, name: str, label: str, proposed: Mapping[NodeKey, bool], labels: Mapping[NodeKey, str]
    ) -> None:
        if not proposed:
            return
        self.fields[name] = checkboxes(
            label, [(_id_of(key), labels[key]) for key in proposed], required=False
        )
        # A box that is not ticked sends nothing, so the page also says which boxes it had.
        offered = f"{name}-offered"
        self.fields[offered] = forms.CharField(widget=forms.HiddenInput)
        self.answers[offered] = digest_of(list(proposed))
        if self.sent.get(offered) == self.answers[offered]:
            self.answers[name] = self.fields[name].widget.value_from_datadict(self.sent, {}, name)
        else:
            self.answers[name] = [_id_of(key) for key in proposed if proposed[key]]

    def confirmed(self) -> Proposals:
        if not self.is_valid():
            raise forms.ValidationError("Choose each kind, and any neighbor's land, from the lists.")
        answers = self.cleaned_data
        kinds = {key: answers[f"kind-{_id_of(key)}"] for key in self.proposed.kinds}
        return Proposals(
            kinds={key: PracticeKind(kind) if kind else None for key, kind in kinds.items()},
            swales={key: _id_of(key) in answers["swales"] for key in self.proposed.swales},
            off_site={key: _id_of(key) in answers["off_site"] for key in self.proposed.off_site},
        )


class ModelImportForm(PartialImportForm):
    """An import of a model. Its preview holds the portal's proposals, for its user to change or confirm."""

    proposals: ProposalsForm | None = None

    def placed(self) -> tuple[Plan, Collection[Stage | None]]:
        """Return the plan data with the model in it, and the stages that it covers."""
        raise NotImplementedError

    def joined(self) -> Plan:
        self.as_read, stages = self.placed()
        proposed = proposals_for(self.as_read, self.before(), stages, self.subject.case.site.acres)
        self.proposals = ProposalsForm(self.as_read, proposed, self.data)
        return self.proposals.confirmed().applied_to(self.as_read)

    def to_review(self) -> Plan:
        # Whoever changes an answer on the preview has seen it, and needs no second preview.
        return self.as_read
