"""The public questionnaire "Do I need a permit?", and the form that asks for a written answer."""

from typing import Any
from urllib.parse import urlencode

from allauth.core import ratelimit
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from casework.accounts.access import PUBLIC, allow
from casework.accounts.models import User
from casework.editions.history import todays_edition
from casework.editions.links import asked_for
from casework.localtime import today
from casework.pages import bind, form_page
from ordinance.edition import Edition
from ordinance.names import NAMES
from permits.fees.rates import rate_on
from permits.screening.acts import request_determination
from permits.screening.answers import (
    as_text,
    in_words,
    question_field,
    read_answers,
    unit_doubts,
)
from permits.screening.forms import DeterminationRequestForm
from standards.exemptions import thresholds_missed
from standards.screening import QUESTIONS, SCREENED_BY, Unanswered, Verdict, screen


def _is_sure(request: HttpRequest, key: str, edition: Edition) -> bool:
    """Say whether the user was warned about this very figure, and sent it again."""
    return request.GET.get(f"sure_{key}") == str(question_field(key, edition).clean(request.GET[key]))


@allow(PUBLIC)
def screening(request: HttpRequest) -> HttpResponse:
    """Ask the next question, or give the outcome once the answers settle it."""
    edition, current = asked_for(request).edition, todays_edition()
    answers = read_answers(request.GET, edition)
    doubted = {
        key: doubt for key, doubt in unit_doubts(answers).items() if not _is_sure(request, key, edition)
    }
    answers = read_answers({key: value for key, value in answers.items() if key not in doubted}, edition)
    params = as_text(answers) | {f"sure_{key}": str(answers[key]) for key in unit_doubts(answers)}
    # Every link from here leads to today's rules, under which a plat may no longer be older or newer.
    stale = {"plat"} if edition.platted_before != current.platted_before else set()
    params = {key: value for key, value in params.items() if key not in stale}
    context: dict[str, Any] = {
        "is_outdated": not SCREENED_BY.isdisjoint(current.changes_from(edition)),
        "query": urlencode(params),
        "answers": [
            (words, answer, urlencode({name: value for name, value in params.items() if name != key}))
            for key, words, answer in in_words(answers, edition)
        ],
    }
    try:
        outcome = screen(answers, [], edition)
    except Unanswered as unanswered:
        if context["is_outdated"]:
            return redirect(f"{request.path}?{context['query']}")
        key = unanswered.args[0]
        form = forms.Form(request.GET if request.GET.get("asked") == key or key in doubted else None)
        form.fields[key] = question_field(key, edition)
        if key in doubted:
            params[f"sure_{key}"] = str(question_field(key, edition).clean(request.GET[key]))
            form.add_error(key, f"{doubted[key]} Change it, or press Continue again if it is right.")
        context |= {"form": form, "key": key, "title": QUESTIONS[key].words, "given": params}
        return render(request, "permits/screening/question.html", context)
    rate, fee = rate_on(today()), None
    if outcome.verdict is Verdict.PERMIT:
        fee = rate.fee(answers["acres"])
        # Signing up leaves for an e-mail, and comes back without this address.
        request.session["screening"] = context["query"]
        context["thresholds"] = thresholds_missed(answers, edition)
    context |= {"outcome": outcome, "rate": rate, "fee": fee, "today": today()}
    return render(request, "permits/screening/outcome.html", context)


@allow(PUBLIC)
def ask(request: HttpRequest) -> HttpResponse:
    """Take a request for a determination, from anyone."""
    if refused := ratelimit.consume_or_429(request, action="public_form"):
        return refused
    user = request.user if isinstance(request.user, User) else None

    def save(form: DeterminationRequestForm) -> HttpResponse:
        case = request_determination(user, **form.cleaned_data)
        request.session["asked"] = case.number
        return redirect(case if user else "asked_for_determination")

    initial = {"screening": request.GET.urlencode()}
    if user:
        initial |= {"name": user.name, "email": user.email}
    intro = (
        f"It is free, and you need no engineer and no account. The {NAMES.inspector} answers by letter, "
        "and you can appeal the answer."
    )
    return form_page(
        request,
        bind(request, DeterminationRequestForm, initial=initial),
        save,
        title="Ask whether you need a permit",
        intro=intro,
        button="Send the request",
    )


@allow(PUBLIC)
def asked(request: HttpRequest) -> HttpResponse:
    """Give the request's number to someone who asked without an account."""
    if number := request.session.get("asked"):
        return render(request, "permits/screening/asked.html", {"number": number})
    return redirect("ask_for_determination")
