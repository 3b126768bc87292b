"""The clerk's pages for the Commission's members and procedure."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from appeals.forms.commission import MemberForm, ProcedureForm
from appeals.models import Member, Procedure
from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.acts.forms import in_words
from casework.village.models import OfficeChange
from casework.village.settings import setting
from ordinance.names import NAMES


def _save(by: User, form: "forms.ModelForm[Any]", what: str) -> None:
    """Save the form, and log what it changed among the office's changes."""
    form.save()
    changes = "; ".join(f"{form[name].label}: {in_words(form[name]) or 'no'}" for name in form.changed_data)
    if changes:
        OfficeChange.objects.create(by=by, text=f"{what}. {changes}")


@setting(
    "commission",
    NAMES.commission,
    by=(Role.CLERK,),
    form=ProcedureForm,
    start=lambda: {"instance": Procedure.current()},
)
def save_procedure(by: User, form: ProcedureForm) -> str:
    _save(by, form, NAMES.commission)
    return "Saved. Deadlines that are already running keep their dates."


@setting(
    "members",
    f"Member of the {NAMES.commission}",
    by=(Role.CLERK,),
    form=MemberForm,
    rows=Member.objects.all,
    changes=True,
)
def save_member(by: User, form: MemberForm) -> str:
    _save(by, form, f"Commission member {form.instance}")
    return "Saved."


@allow(*save_procedure.by)
def commission(request: SignedInRequest) -> HttpResponse:
    members = Member.objects.all()
    return save_procedure.page(request, "commission", template="appeals/commission.html", members=members)


@allow(*save_member.by)
def member(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    intro = "A member needs no account. The secretary records their attendance and votes."
    return save_member.page(
        request, "commission", get_object_or_404(Member, pk=pk) if pk else None, intro=intro
    )
