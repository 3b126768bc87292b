"""Putting checked rows on the record. What their dates imply takes effect here, and nobody is written to."""

from collections import deque
from collections.abc import Callable
from decimal import Decimal
from time import perf_counter, sleep
from typing import IO, Any

from django.core.files.base import ContentFile
from django.db import transaction

from casework.accounts.models import User
from casework.acts.context import ActContext
from casework.cases.conflicts_of_interest import note_conflict
from casework.cases.kinds import subject_of
from casework.cases.locks import lock_calendar, lock_case
from casework.cases.models import Audience, Case, Site
from casework.cases.status import refresh_status
from casework.deadlines.calendar import DAY
from casework.deadlines.clocks import CLOCKS
from casework.deadlines.models import countdowns, office_calendar
from casework.deadlines.reconciling import reconcile
from casework.deadlines.sweep import catch_up, settle, sweep
from casework.documents.uploads import store
from casework.letters.outbox import suppress_notices
from casework.localtime import as_of, now
from casework.people.entering import enter_person, find_or_add
from casework.people.models import Details
from casework.village.models import OfficeChange, Village
from casework.words import counted, day, money
from ordinance.names import section
from permits.applications.acts.drafts import note_conflicts, set_site
from permits.applications.acts.filing import end_by_withdrawal
from permits.applications.completeness import recompute_state
from permits.applications.models import KIND, Application
from permits.applications.state_machine import STATE_MACHINE
from permits.decisions.deemed import flag_if_late
from permits.decisions.models import Decision
from permits.decisions.periods import review_period
from permits.decisions.permit import begin_permit
from permits.guarantees.ledger import held, next_sequence
from permits.guarantees.models import Guarantee, GuaranteeEntry, Portion
from permits.inspections.models import Inspection
from permits.maintenance.planned import listed_kind
from permits.maintenance.responsibility import responsible_party
from permits.maintenance.schedules import usual_schedule
from permits.plans.models import PlanVersion
from somerset.legacy_import.preview import ImportItem, Preview, preview_of
from somerset.legacy_import.reading import MOST_ROWS
from somerset.models import ImportedRow
from standards.problems import refusal

Values = dict[str, Any]
TURN_S, PAUSE_S = 1, 0.15  # SQLite's other writers look for their turn every 0.1 s


def _enter_review(ctx: ActContext, application: Application, row: Values) -> PlanVersion:
    """Record the filing, and any request for information and its answer. Return the latest plan version."""
    set_site(
        application,
        title=row["title"],
        description=row["land_use"],
        address=row["address"],
        parcels=row["parcels"],
        acres=row["acres"],
        legal_description="",
    )
    application.applicant = find_or_add(Details(row["applicant"], email=row["email"]))
    on = row["received_on"]
    application.form_received_on = application.plan_received_on = application.agreement_received_on = on
    application.strict_deemed_approval = Village.current().strict_deemed_approval
    application.save()
    STATE_MACHINE.move(application, "receive_on_paper")
    note_conflicts(application)
    ctx.record(f"Imported from the Village's earlier register. The application arrived on {day(on)}.", on=on)
    version = application.versions.create(number=1, occasion=PlanVersion.Occasion.FILED, received_on=on)
    recompute_state(ctx, application)
    if row["asked_on"]:
        request = application.requests.create(
            sent_on=row["asked_on"], on_paper=True, text="The request is in the Village's paper file."
        )
        ctx.record("The Village asked for information.", on=row["asked_on"])
        if row["answered_on"]:
            version = application.versions.create(
                number=2, occasion=PlanVersion.Occasion.ANSWER, received_on=row["answered_on"]
            )
            request.answer = application.submittals.create(version=version, received_on=row["answered_on"])
            request.save()
            ctx.record("The information arrived.", on=row["answered_on"])
        recompute_state(ctx, application)
    return version


def _enter_application(ctx: ActContext, application: Application, row: Values) -> None:
    version = _enter_review(ctx, application, row)
    if on := row["issued_on"] or row["denied_on"]:
        STATE_MACHINE.move(application, "approve" if row["issued_on"] else "disapprove")
        outcome = Decision.Outcome.APPROVED if row["issued_on"] else Decision.Outcome.DISAPPROVED
        decision = application.decisions.create(
            version=version, outcome=outcome, decided_on=on, on_paper=True
        )
        ctx.record(
            "The permit was issued." if row["issued_on"] else "The application was disapproved.", on=on
        )
        if row["issued_on"]:
            STATE_MACHINE.move(application, "issue_permit")
            begin_permit(ctx, application, decision, on, on_paper=True)
        flag_if_late(ctx, application)
    elif on := row["withdrawn_on"]:
        STATE_MACHINE.move(application, "withdraw")
        end_by_withdrawal(ctx, application, on, "")
    elif (period := review_period(application)) and period.last_day < ctx.today:
        # A final inspection may have come before the permit ran out.
        reconcile(ctx)
        settle(ctx.case, before=period.last_day + DAY)
    if row["final_on"]:
        _enter_final_inspection(ctx, subject_of(ctx.case, Application), row)


def _enter_final_inspection(ctx: ActContext, application: Application, row: Values) -> None:
    on = row["final_on"]
    application.permits.filter(voided_on=None).update(completed_on=on, ended_on=on)
    application.inspections.create(kind=Inspection.Kind.FINAL, done_on=on, result=Inspection.Result.PASS)
    ctx.record("The practices passed final inspection, and the permit ended.", on=on)
    responsible_party(application, settle_on=on)


def _enter_practice(ctx: ActContext, application: Application, row: Values) -> None:
    kind = listed_kind(row["practice"])
    practice = application.practices.create(
        kind=kind,
        name=row["practice"],
        location=row["location"],
        drainage_acres=row["drainage_acres"],
        schedule=row["schedule"] or usual_schedule(kind),
    )
    if row["latitude"]:
        application.locations.create(practice=practice, latitude=row["latitude"], longitude=row["longitude"])
    ctx.record(f"Imported: the practice {practice}.")


def _enter_agreement(ctx: ActContext, application: Application, row: Values) -> None:
    permit = application.permit
    months = {name: row[name] for name in ("report_months", "inspection_months") if row[name]}
    note = store(ContentFile(b"The agreement is in the Village's paper file.\n", "Agreement on paper.txt"))
    ctx.attach(note, "Maintenance agreement")
    agreement = application.agreements.create(
        document=note, signed_on=row["signed_on"], checked_on=row["signed_on"], **months
    )
    party = enter_person(ctx, None, Details(row["party"], row["party_address"], row["party_email"]))
    since = (permit and permit.ended_on) or row["signed_on"] or ctx.today
    application.responsibilities.create(person=party, since=since)
    note_conflict(ctx.case, row["party_email"], "the party responsible for maintenance")
    if row["recorded_on"]:
        recorded = {name: row[name] for name in ("recorded_on", "document_number")} | {"agreement": agreement}
        application.recordings.update_or_create(easement="", recorded_on=None, defaults=recorded)
    if row["reported_on"]:
        application.maintenance_reports.create(
            received_on=row["reported_on"],
            reporter=row["party"],
            maintenance="The report is in the Village's paper file.",
            working=True,
        )
    if row["inspected_on"]:
        application.inspections.create(
            kind=Inspection.Kind.MAINTENANCE, done_on=row["inspected_on"], result=Inspection.Result.PASS
        )
    ctx.record(f"Imported: the maintenance agreement, with {row['party']} responsible.")


def _enter_guarantee(ctx: ActContext, application: Application, row: Values) -> None:
    required = Guarantee.objects.get_or_create(
        application=application, defaults={"construction": 0, "maintenance": 0, "years": 0}
    )[0]
    instrument = application.instruments.create(
        kind=row["kind"],
        issuer=row["issuer"],
        number=row["instrument_number"],
        expires_on=row["expires_on"],
        poster=application.addressee,
    )
    sequence = next_sequence(application)
    portions = [portion for portion in Portion.values if row[portion]]
    for portion in portions:
        application.guarantee_entries.create(
            instrument=instrument,
            portion=portion,
            kind=GuaranteeEntry.Kind.POSTING,
            amount=row[portion],
            on=row["posted_on"],
            sequence=sequence,
        )
        setattr(required, portion, max(getattr(required, portion), held(application, portion=portion)))
    required.save()
    total = sum((row[portion] for portion in portions), Decimal(0))
    ctx.record(f"Imported: a guarantee of {money(total)}.", on=row["posted_on"], audience=Audience.BOTH)


ENTER = {
    "application": _enter_application,
    "final inspection": _enter_final_inspection,
    "practice": _enter_practice,
    "agreement": _enter_agreement,
    "guarantee": _enter_guarantee,
}


def _enter(item: ImportItem, by: User | None) -> None:
    """Put one item on its case, and bring the case's deadlines up to today."""
    if item.what == "application":
        case = Case.objects.create(
            kind=KIND, number=item.number, site=Site.objects.create(), before_village=True
        )
        Application.objects.create(case=case, on_paper=True, imported=True)
    case = lock_case(Case.objects.get(number=item.number).pk)
    settle(case)
    ctx = ActContext(case, "import_records", section("8(c)(7)"), by)
    ENTER[item.what](ctx, subject_of(case, Application), item.values)
    if item.row.other_columns:
        others = [f"{heading}: {text}" for heading, text in item.row.other_columns.items()]
        ctx.record("\n".join(["Other columns of the imported row:", *others]), audience=Audience.OFFICE)
    ImportedRow.objects.update_or_create(case=case, part=item.part, defaults={"values": item.stored})
    catch_up(ctx)
    calendar = office_calendar()
    for deadline in countdowns(case=case, next_on__lte=ctx.today):  # no reminder for a day that has passed
        deadline.next_on = CLOCKS[deadline.clock].next_after(ctx.today, deadline, calendar)
        deadline.save()
    refresh_status(case)


def _is_still_new(item: ImportItem) -> bool:
    """Return whether an item is still to be entered, since others may have written after the preview."""
    earlier = item.earlier_import()
    if earlier and earlier.values == item.stored:
        return False
    if item.what == "application" and Case.objects.filter(number=item.number).exists():
        raise refusal(
            f"{item.row.place}: another case took the number {item.number} during the import. The rows "
            "before it are in. Give it another number, and import the file again."
        )
    return True


@transaction.atomic
def _enter_batch(waiting: deque[ImportItem], by: User | None, entered: Callable[[], None]) -> None:
    """Enter waiting items in one transaction, until none is left or the turn at the database is over."""
    lock_calendar()  # which also keeps a second import out
    stop_at = perf_counter() + TURN_S
    with as_of(now()):
        sweep(reminders=False)  # what has run out on a live case must not do so in silence
        with suppress_notices():
            while True:
                if _is_still_new(item := waiting.popleft()):
                    _enter(item, by)
                entered()
                if not waiting or perf_counter() > stop_at:
                    return


def import_file(
    file: IO[bytes],
    by: User | None = None,
    *,
    most_rows: int = MOST_ROWS,
    accept: Callable[[Preview], bool] = lambda preview: True,
    progress: Callable[[int, int], None] = lambda done, of: None,
) -> tuple[Preview, bool]:
    """Import a file. Return its preview, and whether it went in.

    A file with any problem, or whose preview `accept` turns down, changes nothing. A sound one goes in by
    turns, so that the portal keeps working. If it is cut short, a second run adds the rest.
    """
    preview = preview_of(file, most_rows)
    if preview.problems or not accept(preview):
        return preview, False
    waiting = deque(preview.new)
    while waiting:
        _enter_batch(waiting, by, lambda: progress(len(preview.new) - len(waiting), len(preview.new)))
        sleep(PAUSE_S if waiting else 0)
    if preview.new:
        records, deemed = counted(len(preview.new), "record"), len(preview.deemed)
        OfficeChange.objects.create(
            by=by, text=f"Imported {records}, of which {deemed:,} were deemed approved."
        )
    return preview, True
