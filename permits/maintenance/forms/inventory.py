"""The forms that filter the inventory and load it from a file."""

from collections.abc import Mapping

from django import forms

from casework.documents.uploads import UploadField
from permits.land.matching import column_fields, usual_matches
from permits.maintenance.inventory.files import MOST_ROWS, TYPES, WANTED, InventoryTable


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
        self.usual = usual_matches(WANTED, self.columns)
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
