"""What most pages have in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any, TypeVar

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from casework.words import day

F = TypeVar("F", bound=forms.BaseForm)


class Refused(Exception):
    """Something may not be done. The message is for the person who asked."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


def bind(request: HttpRequest, form_class: Callable[..., F], **kwargs: Any) -> F:
    if request.method == "POST":
        return form_class(data=request.POST, files=request.FILES, **kwargs)
    return form_class(**kwargs)


def form_page(
    request: HttpRequest,
    form: F,
    save: Callable[[F], HttpResponse],
    template: str = "casework/forms/page.html",
    **context: Any,
) -> HttpResponse:
    """Show a form, and save it once it is valid. A refusal shows on the form, with every answer kept."""
    if form.is_valid():
        try:
            return save(form)
        except Refused as refusal:
            form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
    return render(request, template, {"form": form, **context})


class Page(list[Any]):
    """Nothing is counted: that would read every row of a long list to show one page of it."""

    def __init__(self, rows: Sequence[Any] | QuerySet[Any], number: int, size: int) -> None:
        found = list(rows[(number - 1) * size : number * size + 1])
        super().__init__(found[:size])
        self.number, self.has_previous, self.has_next = number, number > 1, len(found) > size


def page_of(request: HttpRequest, rows: Sequence[Any] | QuerySet[Any], size: int = 20) -> Page:
    asked = request.GET.get("page", "")
    return Page(rows, max(int(asked), 1) if asked.isdecimal() and len(asked) < 8 else 1, size)


def search_words(request: HttpRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:200]


def not_before(on: date, earliest: date | None, what: str, field: str) -> None:
    if earliest and on < earliest:
        raise Refused(f"{what} on {day(earliest)}. Enter that day or a later one.", field)
