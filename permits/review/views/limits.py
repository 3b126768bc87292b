"""The design limits, which the office can read and the Village Engineer confirms."""

from dataclasses import replace

from django.http import Http404, HttpResponse
from django.shortcuts import render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE, Role, User
from casework.exceptions import Refused
from casework.localtime import today
from casework.village.models import OfficeChange
from casework.village.settings import setting
from casework.words import counted
from permits.review.forms.limits import BaseLimitsForm, LimitsForm
from permits.review.limits import design_limits
from permits.review.models import ConfirmedLimit
from standards.design.limits import GROUPS


@setting(
    "design-limits",
    "Design limits",
    by=(Role.ENGINEER,),
    form=LimitsForm,
    start=lambda: {"limits": design_limits()},
)
def confirm_limits(by: User, form: BaseLimitsForm) -> str:
    if not (figures := form.figures_to_confirm()):
        raise Refused("Nothing is new. Change a figure, or check the box that confirms it.")
    lines = [f"{counted(len(figures), 'design limit')} confirmed."]
    for name, figure in figures.items():
        ConfirmedLimit.objects.create(name=name, figure=figure, by=by, on=today())
        was = form.limits[name]
        change = "" if figure == was.figure else f", in place of {was}"
        lines.append(f"{GROUPS[was.group]}. {was.title}: {replace(was, figure=figure)}{change}.")
    OfficeChange.objects.create(by=by, text="\n".join(lines))
    return f"{lines[0]} Plans that are still under review are checked against the figures as they now stand."


@allow(*OFFICE)
def all_limits(request: SignedInRequest) -> HttpResponse:
    limits = design_limits().values()
    groups = [
        (key, title, [limit for limit in limits if limit.group == key]) for key, title in GROUPS.items()
    ]
    context = {"groups": groups, "unconfirmed": sum(not limit.confirmed for limit in limits)}
    return render(request, "permits/review/design/limits.html", context)


@allow(*confirm_limits.by)
def group_of_limits(request: SignedInRequest, group: str) -> HttpResponse:
    if group not in GROUPS:
        raise Http404
    return confirm_limits.page(
        request,
        "design_limits",
        template="permits/review/design/confirm_limits.html",
        title=f"Design limits: {GROUPS[group]}",
        group=group,
        button="Save and confirm",
    )
