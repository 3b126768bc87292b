"""What the office sets outside any case. Each is declared once, for its page and for the API."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect

from casework.accounts.access import SignedInRequest
from casework.accounts.models import Role, User
from casework.pages import bind, form_page

Save = Callable[[User, Any], str]  # given the valid form, it returns what to tell the person


class RowForm(forms.Form):
    """A form that starts from the row that it changes, as a `ModelForm` does."""

    def __init__(self, *, instance: Any = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.instance = instance


@dataclass(frozen=True)
class Setting:
    """One thing that the office can set: its form, who may use it, and how it is saved."""

    name: str
    title: str
    by: tuple[Role, ...]
    form: type[Any]
    save: Save
    start: Callable[[], dict[str, Any]]  # what its form starts from
    rows: Callable[[], QuerySet[Any]] | None  # what it has made so far
    changes: bool  # one of those rows can be named, to change it
    adds: bool  # it can be used with none named
    items: Callable[[], list[dict[str, Any]]] | None  # for the API, where what it has made is not rows

    def form_for(self, row: Model | None, **bound: Any) -> Any:
        """Return the setting's form. The row to change, if any, is its `row`."""
        instance = {"instance": row} if row and issubclass(self.form, forms.ModelForm | RowForm) else {}
        form: Any = self.form(**self.start() | instance | bound)
        form.row = row
        return form

    def page(
        self,
        request: SignedInRequest,
        then: str | None,
        row: Model | None = None,
        form_options: Any = None,
        **context: Any,
    ) -> HttpResponse:
        """Show the setting's form and save it. `then` names the next page, and None means the row's."""

        def save(form: Any) -> HttpResponse:
            messages.success(request, self.save(request.user, form))
            return redirect(then or form.row)

        form = bind(request, partial(self.form_for, row), **form_options or {})
        return form_page(request, form, save, **{"title": self.title} | context)


SETTINGS: dict[str, Setting] = {}


def setting(
    name: str,
    title: str,
    *,
    by: tuple[Role, ...],
    form: type[Any] = forms.Form,
    start: Callable[[], dict[str, Any]] = dict,
    rows: Callable[[], QuerySet[Any]] | None = None,
    changes: bool = False,
    adds: bool = True,
    items: Callable[[], list[dict[str, Any]]] | None = None,
) -> Callable[[Save], Setting]:
    """Register the decorated function as what saves a setting. It runs in a transaction."""

    def register(save: Save) -> Setting:
        SETTINGS[name] = Setting(
            name, title, by, form, transaction.atomic(save), start, rows, changes, adds, items
        )
        return SETTINGS[name]

    return register
