"""The page of today's mail, and its printed stack."""

from uuid import uuid4

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import COUNTER, User
from casework.cases.models import Document
from casework.documents.views import download
from casework.exceptions import Refused
from casework.jobs.models import Job
from casework.pages import bind, form_page
from casework.words import counted, day
from somerset.mail.forms import MailedForm
from somerset.mail.pieces import awaiting_receipts, waiting_pieces
from somerset.mail.stack import is_current, print_the_stack, to_take_out

PRINTED_AT_ONCE = 4


def _stack_jobs(user: User) -> QuerySet[Job]:
    """Return the jobs that printed this user's stacks, oldest first."""
    return Job.objects.filter(name=print_the_stack.run.__name__, key__startswith=f"{user.pk} ").order_by("id")


@allow(*COUNTER)
def todays_mail(request: SignedInRequest) -> HttpResponse:
    """Show what waits to be printed and mailed, and mark the user's last stack as mailed."""
    pieces, job = waiting_pieces(request.user), _stack_jobs(request.user).last()
    printed = (job and job.result) or {"keys": []}
    stack = {key: pieces[key] for key in printed["keys"] if key in pieces}
    take_out = to_take_out(printed, pieces)
    if request.method == "POST" and take_out:
        messages.warning(request, "Nothing was marked as mailed, because the stack is out of date.")
        return redirect("todays_mail")
    if request.method == "POST" and (sent := set(request.POST.getlist("pieces"))) and not sent & stack.keys():
        messages.info(request, "That stack was already marked as mailed. Nothing was done twice.")
        return redirect("todays_mail")

    def save(form: MailedForm) -> HttpResponse:
        answers, marked = form.cleaned_data, 0
        for key in answers["pieces"]:
            try:
                stack[key].mark_mailed(request.user, answers["on"], answers.get(key, ""))
                marked += 1
            except Refused as refusal:
                messages.warning(request, f"{stack[key]} was not marked. See to it on its case. {refusal}")
        if job:  # what later becomes of these is no news about the stack
            job.result = printed | {"mailed": [*printed.get("mailed", ()), *answers["pieces"]]}
            job.save(update_fields=["result"])
        messages.success(request, f"{counted(marked, 'letter')} marked as mailed on {day(answers['on'])}.")
        return redirect("todays_mail")

    to_post = [piece for piece in pieces.values() if piece.has_address]
    return form_page(
        request,
        bind(request, MailedForm, stack=stack),
        save,
        "somerset/mail/todays_mail.html",
        title="Today's mail",
        button="Mark them as mailed",
        job=job if job and not job.result else None,
        printed=printed,
        take_out=take_out,
        is_outdated=not is_current(printed, pieces),
        unprinted=[piece for piece in to_post if piece.key not in stack],
        unaddressed=[piece for piece in pieces.values() if not piece.has_address],
        receipts=awaiting_receipts(request.user),
    )


@allow(*COUNTER)
@require_POST
def make_stack(request: SignedInRequest) -> HttpResponse:
    """Start printing all the mail that waits, unless this user's last stack is still being made."""
    keys = [key for key, piece in waiting_pieces(request.user).items() if piece.has_address]
    if keys and not _stack_jobs(request.user).filter(try_at__isnull=False).exists():
        print_the_stack.now_or_later(
            f"{request.user.pk} {uuid4()}",
            is_small=len(keys) <= PRINTED_AT_ONCE,
            user=request.user.pk,
            keys=keys,
        )
    return redirect("todays_mail")


@allow(*COUNTER)
def stack_pdf(request: SignedInRequest) -> HttpResponseBase:
    """Send the user's last stack, unless it is out of date."""
    printed = getattr(_stack_jobs(request.user).last(), "result", None)
    stack = printed and Document.objects.filter(pk=printed["document"]).first()
    if printed and stack and is_current(printed, waiting_pieces(request.user)):
        return download(stack)
    messages.warning(request, "That PDF is out of date. Make it again.")
    return redirect("todays_mail")
