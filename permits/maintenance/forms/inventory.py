"""The forms that filter the inventory and load it from a file."""

from collections.abc import Mapping

from django import forms
from django.db.models import QuerySet

from casework.documents.uploads import UploadField
from casework.searching import has_words
from permits.land.matching import column_fields
from permits.maintenance.inventory.columns import WANTED, inventory_matches
from permits.maintenance.inventory.files import MOST_ROWS, TYPES, InventoryTable
from permits.maintenance.models import InventoryLine, concerns, practice_kinds


class InventoryForm(forms.Form):
    file = UploadField(
        "File",
        types=TYPES,
        most_mb=50,
        help_text=f"Excel, CSV, GeoJSON, KML or a zipped shapefile, with up to {MOST_ROWS:,} practices.",
    )
    mends = forms.BooleanField(label="Mend any outline that crosses itself", required=False)


class TableColumnsForm(forms.Form):
    """Which of a table's columns holds each thing. Until it is answered, the usual headings are matched."""

    needed_sometimes = tuple(WANTED)  # so that no list is marked as optional

    def __init__(self, table: InventoryTable, number: int, answers: Mapping[str, object]) -> None:
        prefix = f"table{number}"
        super().__init__(answers if f"{prefix}-name" in answers else None, prefix=prefix)
        self.table, self.columns = table, table.columns
        self.usual = inventory_matches(self.columns)
        self.fields |= column_fields(WANTED, self.columns, self.usual)

    @property
    def matches(self) -> dict[str, str]:
        """Return the heading of the column that holds each wanted thing."""
        if not self.is_valid():
            return self.usual
        return {part: column for part, column in self.cleaned_data.items() if column}

    @property
    def unmatched(self) -> list[str]:
        return [column for column in self.columns if column not in self.matches.values()]


class InventoryFilterForm(forms.Form):
    """The search and the filters above the inventory's list."""

    q = forms.CharField(label="Name, owner, address or parcel", max_length=200, required=False)
    kind = forms.ChoiceField(choices=[("", "Any"), *practice_kinds()], required=False)
    only = forms.ChoiceField(
        label="Show",
        choices=lambda: [("", "All"), *((name, words) for name, (words, _) in concerns().items())],
        required=False,
    )

    def lines(self) -> QuerySet[InventoryLine]:
        """Return the lines that match. A filter that is not valid is ignored."""
        self.is_valid()
        filters, lines = self.cleaned_data, InventoryLine.objects.all()
        lines = lines.filter(*has_words("search_text", filters.get("q", "")))
        lines = lines.filter(kind=filters["kind"]) if filters.get("kind") else lines
        return lines.filter(concerns()[filters["only"]][1]) if filters.get("only") else lines
