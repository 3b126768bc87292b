"""Multiplying the demo's cases in SQL.

Each copy has its own numbers, names, address and parcels, and its whole history.
"""

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Field, Model

from casework.cases.models import Case, Event
from somerset.backups import kept_models

STRIDE = 10_000  # more than the demo has rows in any table
# The models whose rows are not copied, by `model_name`.
SHARED = {
    "user",
    "token",
    "village",
    "officechange",
    "wording",
    "letterhead",
    "yearsettings",
    "checklist",
    "layer",
    "feature",
    "bookkeeping",
    "recordsrequest",
    "closure",
    "confirmedyear",
    "amendment",
    "rainfalldepths",
    "confirmedlimit",
    "facility",
    "recomputation",
    "casenumbers",
    "idempotencykey",
    "savedonce",
    "job",
    "formdraft",
    "outboxmessage",
    "invitation",
    "procedure",
    "member",
    "meeting",
    "meetingpaper",
    "emailaddress",
    "emailconfirmation",
    "authenticator",
    "logentry",
    "rain",
    "descent",
    "mailbox",
    "knownaddress",
    "inbox",
    "folderplace",
    "seenmessage",
    "recoverykey",
    "secondplace",
    "backupstatus",
}
NAME = "initcap(translate(substr(md5(copy::text), 1, 8), '0123456789', 'ghiklmnors'))"
# The SQL for each column in which a copy must differ from its original.
REWRITTEN_COLUMNS = {
    "cases_case.number": "number || '-' || copy",
    "cases_case.title": f"replace(title, 'Sample', {NAME})",
    "cases_task.deadline_id": f"deadline_id + copy * {STRIDE}",
    "cases_site.address": f"replace(address, 'Sample', {NAME})",
    "cases_parcel.number": "lpad(copy::text, 4, '0') || right(number, 11)",
    "people_person.name": f"replace(name, 'Sample', {NAME})",
    "people_person.name_key": f"replace(name_key, 'sample', lower({NAME}))",
    "enforcement_complaint.token": "left(token, 20) || copy",
    "people_person.email": "copy || email",  # or signing in would make its holder a party to each violation
    "permits_approvedset.code": "code || copy",
    "notices_letter.html": "''",  # which no measured page reads
    **{
        f"cases_case.{column}": f"replace({column}, 'sample', lower({NAME}))"
        for column in ("search_text", "public_text")
    },
}


def _is_shared(model: type[Model]) -> bool:
    return (
        model._meta.model_name in SHARED
        and model._meta.label != "permits.Meeting"
        and model._meta.label != "permits.LogEntry"
    )


def _value(table: str, field: "Field[object, object]") -> str:
    column = connection.ops.quote_name(field.column or "")
    points_at = field.related_model if field.is_relation else field.model if field.primary_key else None
    if isinstance(points_at, type) and not _is_shared(points_at):
        return f"{column} + copy * {STRIDE}"
    return REWRITTEN_COLUMNS.get(f"{table}.{field.column}", column)


def add_copies(first: int, last: int) -> None:
    """Add the copies of the demo that are numbered `first` to `last`.

    The sample applicants stay parties to the originals alone.
    """
    models = [
        model for model in kept_models(apps) if not _is_shared(model) and model._meta.label != "cases.Party"
    ]
    with transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            table, fields = model._meta.db_table, model._meta.concrete_fields
            columns = ", ".join(connection.ops.quote_name(field.column or "") for field in fields)
            values = ", ".join(_value(table, field) for field in fields)
            cursor.execute(
                f"INSERT INTO {table} ({columns}) SELECT {values} FROM generate_series({first}, {last}) "
                f"copy, {table} WHERE {table}.{model._meta.pk.column} BETWEEN 0 AND {STRIDE} ORDER BY copy"
            )
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def lengthen_history(case: Case, events: int) -> None:
    """Bring the case up to this many events, with copies of its last one.

    Their ids are negative, to stay clear of those that copies of the case will take.
    """
    last = case.events.values().latest("pk")
    Event.objects.bulk_create(
        Event(**last | {"id": -number, "sequence": last["sequence"] + number})
        for number in range(1, events - case.events.count() + 1)
    )
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {Event._meta.db_table}")  # as autovacuum would have, over so long a history
