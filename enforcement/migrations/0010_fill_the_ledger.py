"""Carry fees, off-site charges and costs into the one ledger, with whatever points to them."""

import re
from collections import defaultdict
from itertools import count

from django.core.management.color import no_style
from django.db import migrations
from django.db.models import F

TABLES = {
    "permits.LedgerEntry": ("fee", "application"),
    "permits.Charge": ("off_site", "application"),
    "enforcement.Cost": ("costs", "violation"),
}
GROUPS = {
    **dict.fromkeys(("payment", "refund", "moved"), "money"),
    **dict.fromkeys(("tax_roll", "off_roll"), "tax_roll"),
    "guarantee": "guarantee",
}
RECEIPTED = re.compile(r"Receipt (\S+): (.*)", re.DOTALL)


def new_ids(tables):
    """Return each row's id in the ledger. A case's account keeps its ids unless one is taken, and is then
    numbered afresh, so that its entries stay in order."""
    ids, taken = {}, set()
    unused = count(1 + max((row["id"] for rows in tables.values() for row in rows), default=0))
    for label, rows in tables.items():
        by_case = defaultdict(list)
        for row in rows:
            by_case[row["case_id"]].append(row["id"])
        for pks in by_case.values():
            given = pks if taken.isdisjoint(pks) else [next(unused) for _ in pks]
            taken.update(given)
            ids.update({(label, old): new for old, new in zip(pks, given, strict=True)})
    return ids


def fields_of(row):
    """Return the fields of an entry that undoes no other."""
    kind, method = row["kind"], row.get("method", "")
    words = row.get("reference") or row.get("basis") or row.get("description") or ""
    if kind in ("check", "cash", "online", "credit"):
        kind, method = "payment", kind
    elif kind in ("refund", "moved"):
        kind, method = ("moved", "credit") if kind == "moved" or method == "credit" else ("refund", "refund")
    fields = {"kind": kind, "method": method, "group": GROUPS.get(kind, "charges"), "booked_on": row["on"]}
    if fields["group"] != "money":
        return fields | {"description": words}
    number = row.get("receipt_number", "")
    if not number and (receipted := RECEIPTED.fullmatch(words)):
        number, words = receipted.groups()
    return fields | {"receipt_number": number, "reference": words[:200], "payer": row.get("payer", "")}


def fields_of_undoing(row, undone):
    """Return the fields of an entry that undoes another.

    A canceled fee and a moved payment stay on the day under which the treasurer had them, beside whatever
    replaced them. Any other reversal may have been a returned check, so it leaves a closed month alone."""
    why = row.get("basis") or row.get("description") or ""
    is_slip = row["kind"] == "canceled" or why.startswith("It belongs to ")
    is_open = row["on"].replace(day=1) <= undone.on
    is_returned = row["kind"] == "returned"
    return {
        "kind": "returned" if is_returned else "reversal",
        "booked_on": undone.on if (is_slip or is_open) and not is_returned else row["on"],
        "description": why,
        "reverses_id": undone.pk,
        **{name: getattr(undone, name) for name in ("group", "method", "reference")},
    }


def link_letters(apps, entries):
    """Tie each entry to its receipt, to the notice that charged it, or to its notice of the tax roll."""
    letters = apps.get_model("notices", "Letter").objects.filter(title__startswith="Receipt R-")
    receipts = {(case, title): pk for pk, case, title in letters.values_list("pk", "case", "title")}
    notices = defaultdict(list)  # each such entry was made with one letter
    events = apps.get_model("cases", "Event").objects.filter(
        name__in=("record_board_action", "charge_share"), undo_record__struck_on=None
    )
    kinds = dict(
        apps.get_model("notices", "Letter").objects.filter(kind__in=("tax_roll", "share")).values_list("pk", "kind")
    )
    for case, data in events.order_by("id").values_list("case", "data"):
        if kind := kinds.get(data.get("letter")):
            notices[case, kind].append(data["letter"])
    for entry in entries:
        kind = "share" if entry.kind in ("oversizing", "off_site") else entry.kind
        if waiting := notices.get((entry.case_id, kind)):
            entry.receipt_id = waiting.pop(0)
        else:
            entry.receipt_id = receipts.get((entry.case_id, f"Receipt {entry.receipt_number}"))


def follow_in_undo_records(apps, ids, credits):
    """Point each entry that can still be struck at the new rows. A struck one keeps its rows as they were."""
    records = apps.get_model("cases", "UndoRecord").objects
    for label in TABLES:
        for pk in list(records.filter(struck_on=None, changes__icontains=label).values_list("pk", flat=True)):
            changes = []
            for model, row, before, after in records.get(pk=pk).changes:
                if (new := ids.get((model, row))) is None:
                    changes.append([model, row, before, after])
                    continue
                changes.append(["ledger.LedgerEntry", new, before, after])
                if new in credits:
                    changes.append(["enforcement.DrawCredit", credits[new], None, {}])
            records.filter(pk=pk).update(changes=changes)


def fill(apps, schema_editor):
    entry_model = apps.get_model("ledger", "LedgerEntry")
    tables = {
        label: list(apps.get_model(label).objects.annotate(case_id=F(f"{owner}__case")).order_by("id").values())
        for label, (_, owner) in TABLES.items()
    }
    ids, entries, draws = new_ids(tables), {}, {}
    for label, rows in tables.items():
        for row in rows:
            pk, undone = ids[label, row["id"]], entries.get(ids.get((label, row["reverses_id"])))
            entries[pk] = entry_model(
                id=pk,
                case_id=row["case_id"],
                account=TABLES[label][0],
                amount=row["amount"],
                on=row["on"],
                payment_id=ids.get((label, row.get("payment_id"))),
                **(fields_of_undoing(row, undone) if undone else fields_of(row)),
            )
            if row.get("draw_id"):
                draws[pk] = row["draw_id"]
    link_letters(apps, entries.values())
    entry_model.objects.bulk_create(entries.values(), batch_size=500)
    with schema_editor.connection.cursor() as cursor:
        for statement in schema_editor.connection.ops.sequence_reset_sql(no_style(), [entry_model]):
            cursor.execute(statement)

    credit_rows = apps.get_model("enforcement", "DrawCredit").objects
    credits = {pk: credit_rows.create(cost_id=pk, draw_id=draw).pk for pk, draw in draws.items()}
    items = apps.get_model("enforcement", "TaxRollItem").objects
    for pk, cost in list(items.values_list("pk", "cost_id")):
        items.filter(pk=pk).update(cost_id=ids["enforcement.Cost", cost])
    follow_in_undo_records(apps, ids, credits)
    with_money = entry_model.objects.values("case")
    apps.get_model("cases", "Case").objects.filter(pk__in=with_money).update(awaits_upgrade=True)


class Migration(migrations.Migration):
    dependencies = [("enforcement", "0009_costs_are_in_the_ledger")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
