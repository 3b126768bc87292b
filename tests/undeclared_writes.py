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
from casework.cases.models import ConflictOfInterest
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
    "cases.Document_made_from": "They belong to their file.",
    "cases.Parcel": "A parcel's number says nothing until a site is tied to it.",
    "jobs.Job": "It only prepares what pages show.",
    "permits.Recomputation": "It only keeps the engine's results.",
    "appeals.Procedure": "Its one row is made, with the defaults, when it is first read.",
}
# Striking one of these marks its whole case as struck, and takes nothing out.
OPENING = ("receive_on_paper", "list_site", "open_violation", "file_appeal")
# What else an act writes for good, and why.
CHECKED_AGAIN = {"permits.PlanCheck": "Striking it checks the plan again."}
MEETING = {"appeals.Meeting": "A meeting is the Commission's, and outlasts any one hearing."}
LEFT_ON_PURPOSE = {
    "approve_off_site": CHECKED_AGAIN,
    "check_figure": CHECKED_AGAIN,
    "record_determination": CHECKED_AGAIN,
    "withdraw_determination": CHECKED_AGAIN,
    "set_hearing": MEETING,
    "record_hearing": MEETING,
    "change_permittee": dict.fromkeys(
        ("permits.PlanDocument", "permits.Application.working_data"),
        "Its actor confirms that the old permittee's unsent changes are discarded for good.",
    ),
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

    def not_among(self, changes, undo_record):
        """Yield each model or column that was written, and that striking would not put back."""
        declared = {change.key: change for change in changes}
        for (model, pk), (before, after) in self.rows.items():
            if model is ConflictOfInterest and after and undo_record.pk in after["named_in"]:
                continue
            if (owner := model._meta.auto_created) and (model._meta.label, pk) not in declared:
                # A many-to-many link, which the journal keeps as a field of its owner.
                field = next(
                    field for field in owner._meta.many_to_many if field.remote_field.through is model
                )
                model, pk, columns = owner, (before or after or {}).get(field.m2m_column_name()), [field.name]
            elif before and after:
                columns = [name for name in _columns(model) if before[name] != after[name]]
            else:
                columns = [""]
            change = declared.get((model._meta.label, pk))
            if before == after or (change and None in (change.before, change.after)):  # nothing, or all of it
                continue
            for column in columns:
                if not (change and column in change.after):
                    yield f"{model._meta.label}.{column}".rstrip(".")


def _is_left_on_purpose(act, subject, written):
    if act.name == "link_decision":  # which cannot be struck once its outcome has taken effect
        return subject.changes_something
    return any(f"{written}.".startswith(f"{left}.") for left in LEFT_ON_PURPOSE.get(act.name, ()))


def checked(act):
    """Return the act's function, with a check of its writes around it."""
    run = act.run

    def run_and_check(ctx, subject, **inputs):
        if ctx.name != act.name:  # another act calls it, and answers for what it writes
            return run(ctx, subject, **inputs)
        journal, writes = _journal.get(), Writes()
        with connection.execute_wrapper(writes):
            result = run(ctx, subject, **inputs)
        changes = [*journal.changes(), *(Change(*change) for change in ctx.undo_record.changes)]
        written = set(writes.not_among(changes, ctx.undo_record))
        if undeclared := sorted(name for name in written if not _is_left_on_purpose(act, subject, name)):
            pytest.fail(f"{act.name} wrote what its undo does not declare: {', '.join(undeclared)}")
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
            if act.undo.writes is not None and act.name not in OPENING:
                patch.setitem(vars(act), "run", checked(act))
        yield
