"""What a new parcel file shows about our sites. Each change is a task for the clerk, and alters nothing."""

from typing import Any

from django.db import transaction

from casework.acts.context import ActContext
from casework.addresses import Match, same_address
from casework.cases.locks import lock_case
from casework.cases.models import Audience
from casework.deadlines.sweep import catch_up
from casework.spelling import normalize_spelling
from permits.applications.models import Application, State
from permits.applications.state_machine import BUILDING, PENDING
from permits.land.models import Feature, Layer, ParcelChange, touching
from permits.land.shapes import in_feet
from standards.findings import listed

REDRAWN_WITHIN = 0.05  # of its area. A smaller change is only better mapping
OVERLAPS_FROM = 0.25  # of the smaller of the two


def _overlapping(layer: Layer, shape: Any, parts: list[Feature]) -> list[str]:
    """Return the numbers of a layer's parcels that overlap this shape, which is that of these parts."""
    numbers = set()
    for part in parts:
        for parcel in layer.features.filter(touching(part.west, part.south, part.east, part.north)):
            other = in_feet([parcel])
            if shape.intersection(other).area > OVERLAPS_FROM * min(shape.area, other.area):
                numbers.add(parcel.name)
    return sorted(numbers)


def _is_new_owner(old: str, new: str) -> bool:
    """Say whether two parcel files name different owners.

    The order of names, stops and abbreviations vary from file to file. An empty column says nothing."""
    old_words, new_words = (set(normalize_spelling(owner).split()) - {"and"} for owner in (old, new))
    return bool(old and new) and old_words != new_words


def _is_new_address(old: str, new: str) -> bool:
    """Say whether two parcel files give different mailing addresses. An empty column says nothing."""
    return bool(old and new) and not same_address(old, new, Match.ANY_ORDER)


def describe_change(number: str, old: Layer, new: Layer) -> str:
    """Return a sentence on how a parcel differs between two files, or blank if it does not."""
    before, after = (list(layer.features.filter(name=number)) for layer in (old, new))
    if not before:
        return ""
    old_shape = in_feet(before)
    if not after or abs(in_feet(after).area - old_shape.area) > REDRAWN_WITHIN * old_shape.area:
        successors = _overlapping(new, old_shape, before)
        if len(successors) > 1:
            return f"Parcel {number} was split into {listed(successors)}."
        if not successors:
            return f"Parcel {number} is no longer in the county's file."
        parts = list(new.features.filter(name=successors[0]))
        if others := [other for other in _overlapping(old, in_feet(parts), parts) if other != number]:
            return f"Parcel {number} was merged with {listed(others)}, and is now {successors[0]}."
        if not after:
            return f"Parcel {number} is now numbered {successors[0]}."
    if _is_new_owner(before[0].owner, after[0].owner):
        return (
            f"Parcel {number} may have been sold. Its owner was {before[0].owner}, and is now "
            f"{after[0].owner}, of {after[0].mailing_address or 'no known address'}."
        )
    if _is_new_address(before[0].mailing_address, after[0].mailing_address):
        return f"The owner of parcel {number} has a new mailing address: {after[0].mailing_address}."
    return ""


def _settle_returned_parcels(new: Layer) -> None:
    """Settle the change for each missing parcel that the new file has again.

    One that is back with another owner or address keeps its task."""
    back = ParcelChange.objects.filter(settled_on=None, missing__in=new.features.values("name"))
    for change in back.select_related("application"):
        owner, address = new.features.filter(name=change.missing).values_list("owner", "mailing_address")[0]
        old_owner, old_address = change.last_known or ("", "")
        if _is_new_owner(old_owner, owner) or _is_new_address(old_address, address):
            text = (
                f"Parcel {change.missing} is in the county's file again, and now belongs to "
                f"{', '.join(filter(None, [owner, address]))}."
            )
            back.filter(pk=change.pk).update(text=text, missing="")
            continue
        with transaction.atomic():
            ctx = ActContext(lock_case(change.application.case_id), "parcel_change")
            if back.filter(pk=change.pk).update(settled_on=ctx.today):
                ctx.record(
                    f"Parcel {change.missing} is in the county's file again.", audience=Audience.OFFICE
                )
                catch_up(ctx)


def note_changes(old: Layer, new: Layer) -> None:
    """Give the clerk a task for each change that a new parcel file shows on our sites.

    Running it twice adds nothing."""
    _settle_returned_parcels(new)
    applications = Application.objects.filter(
        state__in=[*PENDING, State.APPROVED, *BUILDING, State.LISTED],
        case__site__parcels__number__in=old.features.values("name"),
    )
    for pk, case, number in applications.values_list("pk", "case", "case__site__parcels__number"):
        if text := describe_change(number, old, new):
            with transaction.atomic():
                ctx = ActContext(lock_case(case), "parcel_change")
                if not ParcelChange.objects.filter(application=pk, text=text, settled_on=None).exists():
                    change = ParcelChange(application_id=pk, text=text, found_on=ctx.today)
                    if not new.features.filter(name=number).exists():
                        parcel = old.features.filter(name=number)[0]
                        change.missing, change.last_known = number, [parcel.owner, parcel.mailing_address]
                    change.save()
                    ctx.record(f"The new parcel file shows a change.\n{text}", audience=Audience.OFFICE)
                    catch_up(ctx)
