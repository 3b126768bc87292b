"""Helpers for views: binding and saving a form, paging a list, and reading a search."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from casework.exceptions import Refused

F = TypeVar("F", bound=forms.BaseForm)


def bind(request: HttpRequest, form_class: Callable[..., F], **kwargs: Any) -> F:
    """Return a form, bound to the request's data if it is a POST."""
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
    """One page of a long list.

    Unlike Django's paginator it counts nothing, which would read every row to show one page."""

    def __init__(self, rows: Sequence[Any] | QuerySet[Any], number: int, size: int) -> None:
        with_next = list(rows[(number - 1) * size : number * size + 1])
        super().__init__(with_next[:size])
        self.number, self.has_previous, self.has_next = number, number > 1, len(with_next) > size


def page_number(request: HttpRequest) -> int:
    """Return the number of the page that the request asks for, or else of the first."""
    asked = request.GET.get("page", "")
    return max(int(asked), 1) if asked.isdecimal() and len(asked) < 8 else 1


def page_of(request: HttpRequest, rows: Sequence[Any] | QuerySet[Any], size: int = 20) -> Page:
    """Return the page of these rows that the request asks for."""
    return Page(rows, page_number(request), size)


def search_words(request: HttpRequest) -> str:
    """Return what was typed in the search box, cut to a safe length."""
    return request.GET.get("q", "").replace("\0", "").strip()[:200]
