"""The clerk's pages for staff accounts."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.forms import NewStaffForm, StaffForm
from casework.accounts.models import STAFF, Role, User
from casework.accounts.second_factor import reset_second_factor
from casework.accounts.staff import pass_address_on, password_link, set_roles
from casework.accounts.views.links import show_link
from casework.cases.models import Case
from casework.letters.models import OutboxMessage
from casework.letters.outbox import has_mail_server
from casework.pages import bind, form_page
from casework.words import counted


@allow(Role.CLERK)
def staff_list(request: SignedInRequest) -> HttpResponse:
    return render(request, "casework/accounts/staff.html", {"staff": User.objects.holding(*STAFF)})


def _saved(request: SignedInRequest, user: User) -> HttpResponse:
    """Say that a staff account was saved, and go to a page that the user may still open."""
    invited = user.offices and not user.has_usable_password()
    if invited and not has_mail_server() and request.user.is_clerk:
        return show_link(request, user, password_link(user), "choose a password")
    waiting = OutboxMessage.objects.waiting().filter(to=user.email, secret=True, refused=False)
    if invited and has_mail_server() and waiting.exists():
        messages.success(request, f"Saved. The portal is e-mailing {user} a link to choose a password.")
    elif invited:
        how = 'If no link reaches them, they can use "Forgot your password?" on the sign-in page.'
        messages.success(request, f"Saved. {user} has yet to choose a password. {how}")
    else:
        messages.success(request, "Saved.")
    return redirect("staff" if user != request.user or user.is_clerk else "home")


def _add_member(request: SignedInRequest) -> HttpResponse:
    def save(form: NewStaffForm) -> HttpResponse:
        details, holder = dict(form.cleaned_data), form.holder
        who = details.pop("who", "")
        if holder and who == "new":
            return _saved(request, pass_address_on(request.user, holder, **details))
        if holder and who == "same":
            license_number = details["license_number"] or holder.license_number
            details |= {
                "name": holder.name,
                "roles": [*holder.offices, *details["roles"]],
                "license_number": license_number,
            }
        return _saved(request, set_roles(request.user, **details))

    intro = "Someone who has no account yet gets an e-mail with a link to choose a password."
    if not has_mail_server():
        intro = "For someone who has no account yet, the next page shows a link for you to hand over."
    return form_page(request, bind(request, NewStaffForm), save, title="Add a staff member", intro=intro)


@allow(Role.CLERK)
def staff_member(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    """Change the roles of a member of staff or, with no `pk`, add one."""
    if pk is None:
        return _add_member(request)
    member, form = get_object_or_404(User.objects.holding(*STAFF), pk=pk), bind(request, StaffForm)
    form.initial = vars(member) | {"roles": member.offices}
    form.fields["email"].disabled = True
    form.fields["roles"].required = False
    if assigned := Case.objects.filter(assigned_to=member).count():
        form.fields["hand_to"] = forms.ModelChoiceField(
            User.objects.holding(*STAFF).exclude(pk=member.pk),
            label=f"If they are leaving, who takes their {counted(assigned, 'case')}?",
            empty_label="Someone else in their role",
            required=False,
        )
    intro = (
        "When someone leaves, clear every role. Their name stays on what they did, and their cases are "
        "handed on."
    )
    return form_page(
        request,
        form,
        lambda form: _saved(request, set_roles(request.user, **form.cleaned_data)),
        title=f"Change roles of {member}",
        intro=intro,
    )


@allow(Role.CLERK)
def lost_phone(request: SignedInRequest, pk: int) -> HttpResponse:
    """Let the clerk reset someone's sign-in codes."""
    member = get_object_or_404(User, pk=pk, is_active=True)

    def save(form: forms.Form) -> HttpResponse:
        reset_second_factor(member, request.user)
        will = "will set up a phone again at their next sign-in" if member.offices else "now needs no code"
        messages.success(request, f"{member} {will}.")
        return redirect("staff" if member.offices else "accounts")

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
