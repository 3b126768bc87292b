"""The clerk's pages for staff accounts."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from somerset.core.accounts.access import SignedInRequest, allow
from somerset.core.accounts.models import STAFF, Role, User
from somerset.core.accounts.second_factor import reset_second_factor
from somerset.core.accounts.staff import set_roles
from somerset.core.forms import ticks
from somerset.core.pages import bind, form_page


class StaffForm(forms.Form):
    name = forms.CharField(label="Full name", max_length=200)
    email = forms.EmailField(label="E-mail address", max_length=254)
    roles = ticks(
        "Roles", [(role.value, role.label) for role in STAFF], help_text="One person may hold several."
    )
    license_number = forms.CharField(
        label="Engineer's license number",
        max_length=30,
        required=False,
        help_text="Keeps an engineer from reviewing a plan that they certified.",
    )


@allow(Role.CLERK)
def staff_list(request: SignedInRequest) -> HttpResponse:
    return render(request, "accounts/staff.html", {"staff": User.objects.holding(*STAFF)})


@allow(Role.CLERK)
def staff_member(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    def save(form: StaffForm) -> HttpResponse:
        user = set_roles(request.user, **form.cleaned_data)
        invited = user.offices and not user.has_usable_password()
        messages.success(
            request, f"Saved. {user} has an e-mail with a link to choose a password." if invited else "Saved."
        )
        return redirect("staff" if user != request.user or user.is_clerk else "home")

    form = bind(request, StaffForm)
    if pk is None:
        intro = "Someone who has no account yet gets an e-mail with a link to choose a password."
        return form_page(request, form, save, title="Add a staff member", intro=intro)
    member = get_object_or_404(User.objects.holding(*STAFF), pk=pk)
    form.initial = vars(member) | {"roles": member.offices}
    form.fields["email"].disabled = True
    form.fields["roles"].required = False
    intro = "When someone leaves, clear every role. Their name stays on what they did."
    return form_page(request, form, save, title=f"Change roles of {member}", intro=intro)


@allow(Role.CLERK)
def lost_phone(request: SignedInRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(User.objects.holding(*STAFF), pk=pk)

    def save(form: forms.Form) -> HttpResponse:
        reset_second_factor(member, request.user)
        messages.success(request, f"{member} will set up a phone again at their next sign-in.")
        return redirect("staff")

    intro = (
        "Do this only if they asked you in person or by telephone. Their old codes, API tokens and "
        "calendar address stop working."
    )
    return form_page(
        request,
        bind(request, forms.Form),
        save,
        title=f"Reset the sign-in codes of {member}",
        intro=intro,
        button="Reset them",
    )
