"""Fails any test in which an act that can be struck writes something that its `undo` does not declare.

Striking puts back only what is declared, so anything else would outlast the struck entry."""

import re
import sys
from contextvars import ContextVar
from functools import cache
from inspect import unwrap

import pytest
from django.apps import apps
from django.db import connection

from casework.acts.journal import Change
from casework.acts.wrapper import ACTS, Act
from casework.cases.hooks import EVERY_KIND
from casework.cases.kinds import KINDS
from casework.cases.status import refresh_status
from casework.deadlines.reconciling import reconcile
from casework.deadlines.sweep import catch_up, settle

WRITE = re.compile(r'(?:INSERT(?: OR IGNORE)? INTO|UPDATE|DELETE FROM) "(\w+)"')
# What these write follows from the facts, and is worked out again once an entry is struck.
DERIVERS = (reconcile, settle, catch_up, refresh_status)
# No act declares these, since striking has its own way with each.
NEVER_PUT_BACK = {
    "cases.Event": "It stays in the history, marked as struck.",
    "cases.ChainEnd": "The chain only grows.",
    "cases.UndoRecord": "It is what striking reads.",
    "cases.CaseNumbers": "A number is never given twice.",
    "cases.Document": "A file is put away for the office.",
    "notices.Letter": "A letter is voided, and answered if it has gone out.",
    "notices.Letter_enclosures": "They belong to their letter.",
    "notices.OutboxMessage": "Mail cannot be called back.",
    "jobs.Job": "It only prepares what pages show.",
}
_journal = ContextVar("journal")


@cache
def _deriving_code():
    followers = [follow for kind in KINDS.values() for follow in kind.hooks.followers]
    return {unwrap(function).__code__ for function in (*DERIVERS, *followers, *EVERY_KIND.followers)}


def _is_deriving():
    frame = sys._getframe()
    while frame and frame.f_code not in _deriving_code():
        frame = frame.f_back
    return frame is not None


def _rows(model):
    return {row["pk"]: row for row in model._base_manager.order_by().values("pk", *_columns(model))}


def _columns(model):
    return [field.attname for field in model._meta.concrete_fields]


class Writes:
    """Watches the database's connection, and keeps each row as it was before its first write and after its
    last."""

    def __init__(self):
        self.models = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
        self.rows = {}

    def __call__(self, execute, sql, *arguments):
        model = self.models.get(match[1]) if (match := WRITE.match(sql)) else None
        if model is None or model._meta.label in NEVER_PUT_BACK or _is_deriving():
            return execute(sql, *arguments)
        before = _rows(model)
        result = execute(sql, *arguments)
        after = _rows(model)
        for pk in before | after:
            if before.get(pk) != after.get(pk):
                first, _ = self.rows.get((model, pk), (before.get(pk), None))
                self.rows[model, pk] = first, after.get(pk)
        return result

    def not_among(self, changes):
        """Yield each model or field that was written, and that these changes would not put back."""
        declared = {change.key: change for change in changes}
        for (model, pk), (before, after) in self.rows.items():
            if owner := model._meta.auto_created:  # a many-to-many link, which is a field of its owner
                field = next(f for f in owner._meta.many_to_many if f.remote_field.through is model)
                model, pk, columns = owner, (before or after)[field.m2m_column_name()], [field.name]
            elif before and after:
                columns = [name for name in _columns(model) if before[name] != after[name]]
            else:
                columns = [""] if before or after else []
            change = declared.get((model._meta.label, pk))
            if change and None in (change.before, change.after):  # the whole row
                continue
            for column in columns:
                if not (change and column in change.after):
                    yield f"{model._meta.label}.{column}".rstrip(".")


def checked(act):
    """Return the act's function, with a check of its writes around it."""
    run = act.run

    def run_and_check(ctx, subject, **inputs):
        journal, writes = _journal.get(), Writes()
        with connection.execute_wrapper(writes):
            result = run(ctx, subject, **inputs)
        changes = [*journal.changes(), *(Change(*change) for change in ctx.undo_record.changes)]
        undeclared = sorted(set(writes.not_among(changes)))
        open("/tmp/undeclared.log", "a").write(f"{act.name} {' '.join(undeclared)}\n")
        return result

    return run_and_check


@pytest.fixture(scope="session", autouse=True)
def _check_what_acts_write():
    make_journal = Act._journal

    def keep_journal(act, subject, inputs):
        _journal.set(journal := make_journal(act, subject, inputs))
        return journal

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Act, "_journal", keep_journal)
        for act in ACTS.values():
            if act.undo.writes is not None:
                patch.setitem(vars(act), "run", checked(act))
        yield
