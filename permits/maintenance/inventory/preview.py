"""What an existing inventory would add, once its columns are matched."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from django import forms
from django.db.models import QuerySet

from casework.acts.forms import digest_of
from casework.addresses import normalize_address
from casework.cell_days import CellDay
from casework.spelling import normalize_spelling
from casework.words import counted
from maps.distances import miles_from_the_village
from permits.applications.models import State
from permits.land.lookup import NO_FILE, has_parcel_file
from permits.maintenance.forms.listing import ListingForm
from permits.maintenance.inventory.columns import WANTED
from permits.maintenance.inventory.files import InventoryRow, InventoryTable
from permits.maintenance.inventory.owners import (
    Listing,
    cautions_for,
    fill_from_the_county,
    is_one_name,
    is_the_village,
    whole_address,
)
from permits.maintenance.models import Condition, InventoryLine, Practice
from permits.maintenance.planned import listed_kind
from standards.importers.tables import UNDER_NO_HEADING, figure_in
from standards.questions.answers import tidy

MOST_MILES = 15
HISTORY_FIELDS = ("document_number", "recorded_on", "inspected_on", "condition")
NOTHING = ("", "-", "–", "—", "n/a", "na", "none", "unknown", "?", "none known", "null", "<null>")
FIGURES = ("latitude", "longitude", "drainage_acres", "year_built", "recorded_on", "inspected_on")
# What a map program writes for a number or a date that was never filled in.
NO_FIGURE = re.compile(r"[0./-]+|(1899[-/]12[-/]30|12/30/1899)\b.*")
Matches = Mapping[str, str]  # the heading of the column that holds each wanted thing
Degrees = Decimal | float | None


class OldCellDay(CellDay):
    """A date in an inventory, which may be older than any permit."""

    earliest_year = 1900


class RowForm(ListingForm):
    """One row of a file: what the page for adding a practice asks, and the practice's history."""

    own_id = forms.CharField(max_length=200, required=False)
    maintained_by = forms.CharField(max_length=200, required=False)
    maintainer_address = forms.CharField(max_length=300, required=False)
    maintainer_email = forms.EmailField(max_length=254, required=False)
    document_number = forms.CharField(max_length=40, required=False)
    recorded_on = OldCellDay("Recorded")
    inspected_on = OldCellDay("Last inspected")
    condition = forms.ChoiceField(
        choices=Condition.choices,
        required=False,
        error_messages={"invalid_choice": "Use good, fair or poor."},
    )
    schedule = forms.CharField(max_length=20_000, required=False)
    design = forms.CharField(max_length=20_000, required=False)


class Preview(NamedTuple):
    """What a file would add, how many of its practices are listed already, and what stops it."""

    new: list[Listing]
    unchanged: int
    problems: list[str]
    left_out: list[str]  # the tables that have no column of names or IDs
    cautions: list[str]  # about rows that are loaded all the same


def _year_in(typed: str) -> str:
    """Return the year of a date, such as the day of installation, and anything else as it is."""
    with suppress(forms.ValidationError):
        if built_on := OldCellDay("").to_python(typed):
            return str(built_on.year)
    return typed


def _settle_who_maintains(answers: dict[str, str], design: list[str]) -> None:
    """Drop a responsible party who is the owner. What the Village maintains is listed as its own."""
    owner, maintainer = answers.get("owner", ""), answers.get("maintained_by", "")
    if is_the_village(maintainer):
        design += [f"Owner: {owner}"] if owner and not is_the_village(owner) else []
        answers["owner"] = maintainer
    elif maintainer and maintainer.lower() != "owner" and not is_one_name(maintainer, owner):
        return
    for part in ("address", "email") if maintainer else ():
        answers[f"owner_{part}"] = answers.pop(f"maintainer_{part}", "") or answers.get(f"owner_{part}", "")
    answers.pop("maintained_by", None)


def _form_data(row: InventoryRow, matches: Matches) -> dict[str, Any]:
    """Return a row as RowForm takes it. Columns that are not matched join the design figures."""
    cells = {heading: cell for heading, cell in row.cells.items() if tidy(cell).lower() not in NOTHING}
    matched = {part: cells[heading] for part, heading in matches.items() if heading in cells}
    answers = {part: tidy(cell) for part, cell in matched.items()}
    for part in matched.keys() & FIGURES:
        figure = figure_in(matched[part])
        answers[part] = "" if NO_FIGURE.fullmatch(figure) else figure
    if row.middle:
        answers["longitude"], answers["latitude"] = map(str, row.middle)
    placed = {heading for part, heading in matches.items() if part != "own_id"}
    others = [f"{heading}: {tidy(cell)}" for heading, cell in cells.items() if heading not in placed]
    kind = listed_kind(answers.get("kind") or answers.get("name", ""))
    if answers.get("kind") and not kind:
        others.append(f"Kind: {answers['kind']}")
    answers |= {f"{whose}_address": whole_address(answers, whose) for whose in ("owner", "maintainer")}
    _settle_who_maintains(answers, others)
    return answers | {
        "name": answers.get("name") or answers.get("own_id", ""),
        "kind": kind,
        "year_built": _year_in(answers.get("year_built", "")),
        "condition": answers.get("condition", "").lower(),
        "design": "\n".join(filter(None, [answers.get("design"), *others])),
        "is_the_villages": is_the_village(answers.get("owner", "")),
    }


def _faults(row: InventoryRow, form: RowForm) -> list[str]:
    if row.has_stray_value:
        return [UNDER_NO_HEADING]
    if not form.data["name"]:
        return ["It has no name or ID."]
    if not form.is_valid():
        if form.data.get("latitude", "").startswith("-") and form.data.get("longitude", "").startswith("4"):
            return ["Its latitude and longitude are swapped."]
        return [f"{WANTED[name].label}: {error}" for name in form.errors for error in form[name].errors]
    values = form.cleaned_data
    if values["latitude"]:
        miles = miles_from_the_village((float(values["longitude"]), float(values["latitude"])))
        if miles > MOST_MILES:
            return [f"It lies {miles:,.0f} miles from the Village."]
    if values["condition"] and not values["inspected_on"]:
        return ["It has a condition, and no day under “Last inspected”."]
    return []


def _listing(row: InventoryRow, form: RowForm) -> Listing:
    """Return a sound row as a listing, with the key by which a later load knows it."""
    values = {name: answer for name, answer in form.cleaned_data.items() if name != "once"}
    where = (
        values["parcels"]
        or normalize_spelling(values["address"])
        or [f"{values[degrees]:.3f}" for degrees in ("latitude", "longitude")]
    )
    # The place is a part of the key, since two offices may each have an ID 1.
    key = digest_of([values["own_id"] or normalize_spelling(values["name"]), where])
    earlier = {name: values.pop(name) for name in HISTORY_FIELDS}
    return values | {"loaded_as": key, "outline": row.outline, "earlier": earlier}


def loaded_practices() -> QuerySet[Practice]:
    """Return the practices that came from a file and have not been struck."""
    return Practice.objects.exclude(loaded_as="").exclude(application__state=State.STRUCK)


def _match_keys(label: str, address: str, latitude: Degrees, longitude: Degrees) -> list[tuple[str, str]]:
    """Pair a name or an ID with each way in which its place is known."""
    point = f"{float(latitude):.4f} {float(longitude):.4f}" if latitude and longitude else ""
    return [(label, place) for place in (normalize_address(address), point) if label and place]


def _not_yet_listed(listings: Sequence[Listing]) -> list[Listing]:
    """Return the listings that the inventory lacks.

    A listed practice stands for one row at most: the row that it was loaded from, or else one at its place
    with its ID, or else one with its name. Two that have different IDs are never the same.
    """
    loaded = dict(loaded_practices().values_list("loaded_as", "pk"))
    taken = {loaded[listing["loaded_as"]] for listing in listings if listing["loaded_as"] in loaded}
    new = [listing for listing in listings if listing["loaded_as"] not in loaded]
    lines = InventoryLine.objects.values_list(
        "pk", "practice__own_id", "name", "place", "latitude", "longitude"
    )
    for label, spelled in (("own_id", str.casefold), ("name", normalize_spelling)):
        listed, unmatched = defaultdict(list), []
        for pk, own_id, name, place, latitude, longitude in lines:
            spelling = spelled(own_id if label == "own_id" else name)
            for key in _match_keys(spelling, place, latitude, longitude):
                listed[key].append((pk, own_id))
        for listing in new:
            keys = _match_keys(
                spelled(listing[label]), listing["address"], listing["latitude"], listing["longitude"]
            )
            twins = [
                pk
                for key in keys
                for pk, own_id in listed[key]
                if pk not in taken and (label == "own_id" or not (own_id and listing["own_id"]))
            ]
            taken.update(twins[:1])
            if not twins:
                unmatched.append(listing)
        new = unmatched
    return new


def _complete(listings: Sequence[Listing], places: Mapping[str, str]) -> list[str]:
    """Fill in what the county's file adds to these rows, and return what is still in doubt."""
    cautions, could_look = [], has_parcel_file()
    for listing in listings:
        doubt = fill_from_the_county(listing) if could_look else ""
        doubts = [f"{doubt} It gets no owner until you say who that is."] if doubt else cautions_for(listing)
        cautions += [f"{places[listing['loaded_as']]}. {doubt}" for doubt in doubts]
    if not could_look and not all(listing["owner"] for listing in listings):
        cautions.insert(0, f"{NO_FILE} Load it first, and it gives the owners that this file lacks.")
    return cautions


def preview_of(tables: Sequence[InventoryTable], matches: Sequence[Matches]) -> Preview:
    """Return what loading would do, given the matched columns of each table."""
    problems, left_out, listings = list[str](), list[str](), list[tuple[str, Listing]]()
    for table, matched in zip(tables, matches, strict=True):
        if not (matched.get("name") or matched.get("own_id")):
            left_out.append(f"{table} ({counted(len(table.rows), 'row')})")
            continue
        for row in table.rows:
            form = RowForm(None, data=_form_data(row, matched))
            if faults := _faults(row, form):
                problems += [f"{row.place}. {fault}" for fault in faults]
            else:
                listings.append((row.place, _listing(row, form)))
    new = _not_yet_listed([listing for _, listing in listings])
    new_keys, first_places = {listing["loaded_as"] for listing in new}, dict[str, str]()
    for place, listing in listings:
        first = first_places.setdefault(listing["loaded_as"], place)
        if first != place and listing["loaded_as"] in new_keys:
            problems.append(
                f"{place}. An earlier row has the same place, and the same ID or name ({first}). If they are "
                "two practices, give each its own ID."
            )
    cautions = [] if problems else _complete(new, first_places)
    return Preview(new, len(listings) - len(new), problems, left_out, cautions)
