"""The page on which a member of staff names a stand-in."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.forms import AwayForm
from casework.accounts.models import OFFICE, User
from casework.letters.outbox import has_mail_server, notify
from casework.pages import bind, form_page
from casework.village.models import OfficeChange
from casework.words import day


@allow(*OFFICE)
def away(request: SignedInRequest) -> HttpResponse:
    user = request.user

    def save(form: AwayForm) -> HttpResponse:
        User.objects.filter(pk=user.pk).update(**form.cleaned_data)
        user.refresh_from_db()
        text = f"{user} has no stand-in."
        if user.stand_in and user.away_from and user.away_through:
            text = (
                f"{user.stand_in} stands in for {user} from {day(user.away_from)} through "
                f"{day(user.away_through)}."
            )
            body = f'{text} Their reminders will reach you, and their tasks will be in "Your work".'
            notify([user.stand_in.email], f"You are the stand-in for {user}", body)
            if not has_mail_server():
                messages.warning(
                    request, f"The portal cannot send e-mail yet, so tell {user.stand_in} yourself."
                )
            if lacking := [role.label for role in user.offices if role not in user.stand_in.offices]:
                messages.warning(
                    request,
                    f"{user.stand_in} cannot act as {' or '.join(lacking)}, unless the clerk adds that role.",
                )
        OfficeChange.objects.create(by=user, text=text)
        messages.success(request, text)
        return redirect("account")

    intro = "While you are away, your stand-in also gets your reminders and sees all your work."
    return form_page(
        request, bind(request, AwayForm, user=user), save, title="When you are away", intro=intro
    )
