"""The clerk's settings that draft an amendment, for their pages and the API."""

from decimal import Decimal
from itertools import pairwise
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import Role, User
from casework.append_only import duplicate
from casework.editions.changes import changes_by, check_fits, edition_without
from casework.editions.models import Amendment, new_code
from casework.exceptions import Refused
from casework.village.settings import setting
from ordinance.edition import FIGURES, DesignStorm
from permits.amending.forms import STORMS, AmendmentForm, FiguresForm, StormsForm
from permits.plans.models import village_rainfall

CLERK = (Role.CLERK,)
SAVED = "The draft is saved. It has no effect until it is adopted."


def latest_first() -> QuerySet[Amendment]:
    return Amendment.objects.reverse()


def locked(amendment: Amendment) -> Amendment:
    """Lock an amendment and return it as it now stands, or refuse if it was discarded meanwhile."""
    if stored := Amendment.objects.select_for_update().filter(pk=amendment.pk).first():
        return stored
    raise Refused("That draft was discarded a moment ago.")


def locked_draft(amendment: Amendment) -> Amendment:
    if (stored := locked(amendment)).is_draft:
        return stored
    raise Refused(f"{stored} is no longer a draft. To change one that is adopted, start a correction of it.")


@setting("amendments", "Draft an amendment", by=CLERK, form=AmendmentForm, rows=latest_first, changes=True)
def save_amendment(by: User, form: AmendmentForm) -> str:
    form.row = amendment = locked_draft(form.row) if form.row else Amendment()
    vars(amendment).update(form.cleaned_data)
    check_fits(amendment)
    amendment.save()
    return SAVED


def _set_figures(amendment: Amendment, figures: dict[str, Any]) -> None:
    """Give a draft these figures, and take out those that are blank."""
    amendment.figures = {name: value for name, value in (amendment.figures | figures).items() if value}
    check_fits(amendment)
    amendment.save(update_fields=["figures"])


@setting(
    "amendment-figures",
    "The figures that a draft amendment changes",
    by=CLERK,
    form=FiguresForm,
    rows=latest_first,
    changes=True,
    adds=False,
)
def save_figures(by: User, form: Any) -> str:
    amendment = locked_draft(form.row)
    typed = {name: form.cleaned_data[name] for name in form.names}
    new = {name for name, value in typed.items() if value != amendment.figures.get(name)}
    _set_figures(amendment, typed)
    questioned = (change for change in changes_by(amendment) if change.doubt and change.figure.name in new)
    form.confirm([f"{change.figure.description}: {change.doubt}" for change in questioned])
    return SAVED


def _check_depths(storms: tuple[DesignStorm, ...]) -> None:
    """Refuse an added storm whose depth is out of step with those that the Village Engineer has set."""
    rainfall = village_rainfall()
    depths: list[tuple[DesignStorm, Decimal]] = [
        (storm, storm.depth_in or rainfall[storm.years]) for storm in storms
    ]
    for (common, less_in), (rare, more_in) in pairwise(depths):
        if less_in >= more_in:
            raise Refused(
                f"A rarer storm must be deeper, but the {common} storm would bring {less_in} inches and the "
                f"{rare} storm {more_in}.",
                "depth_in",
            )


@setting(
    "amendment-storms",
    "The design storms of a draft amendment",
    by=CLERK,
    form=StormsForm,
    rows=latest_first,
    changes=True,
    adds=False,
)
def save_storms(by: User, form: StormsForm) -> str:
    amendment, storms = locked_draft(form.row), form.cleaned_data[STORMS]
    _check_depths(storms)
    is_a_change = storms != edition_without(amendment).design_storms
    _set_figures(amendment, {STORMS: FIGURES[STORMS].as_data(storms) if is_a_change else ""})
    return SAVED


@setting(
    "correct-amendment",
    "Start a correction of an adopted amendment",
    by=CLERK,
    rows=latest_first,
    changes=True,
    adds=False,
)
def start_correction(by: User, form: Any) -> str:
    amendment = locked(form.row)
    if not amendment.is_adopted:
        raise Refused(f"Only an amendment that stands adopted can be corrected, and {amendment} does not.")
    as_a_draft = {"state": Amendment.State.DRAFT, "adopted_at": None, "adopted_by": None}
    form.row = amendment.corrections.filter(state=Amendment.State.DRAFT).first() or duplicate(
        amendment, code=new_code(), corrects=amendment, **as_a_draft
    )
    return f"This draft is a copy of {amendment}. Put it right and adopt it. Until then, nothing changes."
