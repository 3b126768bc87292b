"""A setting's form that can ask its user to confirm what saving it will do."""

from collections.abc import Sequence
from copy import copy
from typing import Any, cast

from django import forms
from django.http import QueryDict

from casework.acts.forms import NeedsConfirmation


class ConfirmingForm(forms.Form):
    """A tick confirms the effects that were on the page, and no others. The API sends only `confirmed`."""

    tick_label = "This is right. Save it."
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *, effects_shown: Sequence[str] = (), **kwargs: Any) -> None:
        """`effects_shown` is for a page that lists them, and so asks for the tick, from the start."""
        super().__init__(**kwargs)
        self.effects_shown = effects_shown
        if effects_shown:
            self.initial["seen"] = NeedsConfirmation.of(effects_shown).digest
        if effects_shown or "confirmed" in self.data:
            self._add_tick()

    def _add_tick(self) -> None:
        self.fields["confirmed"] = forms.BooleanField(label=self.tick_label, required=False)

    def confirm(self, effects: Sequence[str]) -> None:
        """Raise `NeedsConfirmation` unless there are no effects, or these very ones were confirmed."""
        question = NeedsConfirmation.of(effects)
        is_confirmed = self.cleaned_data.get("confirmed") and self.cleaned_data["seen"] in (
            "",
            question.digest,
        )
        if effects and not is_confirmed:
            self._add_tick()
            self.data = data = copy(cast(QueryDict, self.data))
            data["seen"], data["confirmed"] = question.digest, ""
            if self.effects_shown:
                raise NeedsConfirmation("Read the list as it now stands, and tick the box if it is right.")
            raise question
