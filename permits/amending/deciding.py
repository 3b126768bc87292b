"""The clerk's settings that adopt an amendment and take one back, for their pages and the API."""

from collections.abc import Iterator
from typing import Any

from casework.accounts.models import User
from casework.editions.adopting import adopt, lock_history, withdraw
from casework.editions.changes import changes_by, check_fits, others_than
from casework.editions.models import Amendment
from casework.exceptions import Refused
from casework.localtime import today
from casework.village.settings import setting
from casework.words import counted, day, same_name
from ordinance.names import NAMES
from permits.amending.drafting import CLERK, latest_first, locked, locked_draft
from permits.amending.forms import AdoptionForm, WithdrawalForm
from permits.amending.queries import applications_reached_by, cases_using


def effects_of_adopting(amendment: Amendment) -> Iterator[str]:
    """Yield what the clerk confirms, a sentence or two at a time."""
    days = (amendment.effective_on - today()).days
    when = f"in {counted(days, 'day')}" if days > 0 else f"{counted(-days, 'day')} ago" if days else "today"
    yield f"{amendment} amends the Chapter from {day(amendment.effective_on)}, which is {when}."
    if (corrected := amendment.corrects) and corrected.is_adopted:
        yield f"It takes the whole place of the entry of {corrected} from {day(corrected.effective_on)}."
    for twin in (other for other in others_than(amendment) if same_name(other.number, amendment.number)):
        yield (
            f"{twin} is already entered, from {day(twin.effective_on)}, and that entry will stand too. If it "
            "is wrong, discard this draft and correct that entry."
        )
    for change in changes_by(amendment):
        yield f"{change} {change.doubt}".strip()
        if later := change.set_again_by:
            yield f"{later} sets that figure again from {day(later.effective_on)}."
    if amendment.figures.keys() & {"storm_hours", "moisture_condition"}:
        yield (
            "Plans will be held to the new storm, but the portal can recompute only that of the first "
            f"edition. The {NAMES.engineer} will have to check the others' models by hand."
        )
    if not amendment.figures:
        yield "It changes no figure, so no finding or deadline will differ."
    if reached := applications_reached_by(amendment).count():
        yield (
            f"{counted(reached, 'application')} became complete in the time that it covers. None changes by "
            "itself. Each that has the wrong figures becomes a task."
        )
    if amendment.sets_the_fee:
        yield "Applications already filed keep their fee."


@setting(
    "adopt-amendment",
    "Adopt an amendment",
    by=CLERK,
    form=AdoptionForm,
    rows=latest_first,
    changes=True,
    adds=False,
)
def adopt_amendment(by: User, form: AdoptionForm) -> str:
    lock_history()
    amendment = locked_draft(form.row)
    check_fits(amendment)
    form.confirm(list(effects_of_adopting(amendment)))
    adopt(by, amendment)
    return f"{amendment} is adopted. It amends the Chapter from {day(amendment.effective_on)}."


@setting(
    "withdraw-amendment",
    "Withdraw an amendment",
    by=CLERK,
    form=WithdrawalForm,
    rows=latest_first,
    changes=True,
    adds=False,
)
def withdraw_amendment(by: User, form: WithdrawalForm) -> str:
    lock_history()
    amendment = locked(form.row)
    if not amendment.is_adopted:
        raise Refused(f"Only an amendment that stands adopted can be withdrawn, and {amendment} does not.")
    if used := cases_using(amendment).count():
        raise Refused(
            f"{amendment} has taken effect and was used on {counted(used, 'case')}, so it cannot be "
            "withdrawn. Correct it with another."
        )
    withdraw(by, amendment, form.cleaned_data["reason"])
    return f"{amendment} is withdrawn."


@setting(
    "discard-amendment", "Discard a draft amendment", by=CLERK, rows=latest_first, changes=True, adds=False
)
def discard_amendment(by: User, form: Any) -> str:
    locked_draft(form.row).delete()
    return "The draft was discarded."
