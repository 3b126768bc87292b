"""The form for the account codes and the retention period."""

from django import forms

from somerset.models import Bookkeeping


class BookkeepingForm(forms.ModelForm):
    sections = {"fee": "Account codes, for the treasurer's report", "retention_years": "Retention"}

    class Meta:
        model = Bookkeeping
        fields = ["fee", "off_site", "costs", "escrow", "draw", "retention_years"]
