"""What goes in a case's archive for a records request: the full version and the public one."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import date
from html import escape, unescape
from tempfile import SpooledTemporaryFile

from django.core.files.base import ContentFile, File
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from casework.accounts.models import OFFICE, User
from casework.cases.kinds import subject_of
from casework.cases.models import Audience, Case, Site, audiences
from casework.cases.state_machine import STRUCK
from casework.contacts import WITHHELD
from casework.letters.archive import Member, case_members, file_name
from casework.letters.issuing import print_pdf
from casework.letters.models import Letter
from casework.letters.pdf import render_pdf
from enforcement.models import Order
from ordinance.names import NAMES
from permits.applications.models import KIND
from permits.decisions.overruling import DECISION_LETTERS

PUBLIC_LETTERS = (
    *DECISION_LETTERS,
    *("extension", "modification", "transfer", "final_notice", "hearing_notice", "appeal_decision"),
)
PUBLIC_EVENTS = ("change_permittee", "rule_on_modification", "decide_extension", "give_final_notice")
ADDRESS_UNDER_A_NAME = re.compile(
    r'((?:<p class="addressee[^>]*>|>Issued to</th>\s*<td>)[^<]*<br>)(?:[^<]|<br>)*(?=</p>|</td>)'
)
MOST_JSON_BYTES_IN_MEMORY = 4 * 2**20
NOT_REDACTED_WARNING = f"""NOT REDACTED. Do not release this archive as it is.

It holds all that the Village has on this case and on its violations and appeals. That includes telephone
numbers, e-mail addresses, financial instruments, staff notes and every uploaded file, and it may name a
complainant. Read it, and withhold what the law protects, before you give it to anyone. If you are unsure,
ask the {NAMES.attorney}.

The public version of the archive, on the same page of the portal, leaves those things out.
"""


def _json_file(rows: Iterable[object]) -> File:
    """Write the rows as a JSON list, one at a time. A long list goes to disk, to keep memory bounded."""
    file = File(SpooledTemporaryFile(MOST_JSON_BYTES_IN_MEMORY))  # noqa: SIM115 (the archive closes it)
    file.write(b"[")
    for number, row in enumerate(rows):
        file.write((b"," if number else b"") + json.dumps(row, cls=DjangoJSONEncoder, indent=1).encode())
    file.write(b"]")
    return file


def _case_and_data(case: Case) -> Iterator[Member]:
    """Yield one case's letters, files and data. An applicant's unsent working copy is not the Village's, and
    is left out."""
    office_audiences, details = audiences(set(OFFICE)), vars(subject_of(case))
    yield from case_members(case, office_audiences)
    data: dict[str, Iterable[object]] = {
        "events": case.events.filter(audience__in=office_audiences).values().iterator(),
        "messages": (
            {
                "by__name": message.by.name_at(message.sent_at),
                "sent_at": message.sent_at,
                "text": message.text,
            }
            for message in case.messages.select_related("by")
        ),
        "details": [
            {name: details[name] for name in details if name not in ("_state", "working_data", "token")}
        ],
    }
    if case.kind == KIND:
        application = case.application
        data["contacts"] = (
            {"id": contact.pk, "part": contact.part, **contact.details._asdict()}
            for contact in application.contacts.select_related("person")
        )
        data["comments"] = application.comments.values()
        data["erosion_log"] = application.log_entries.values()
        data["plans"] = (
            {
                "version": version.number,
                "data": version.data,
                "findings": [finding.as_data() for finding in version.findings],
            }
            for version in application.versions.iterator(1)
        )
    for name, rows in data.items():
        yield f"{file_name(case.number or '')}/data/{name}.json", _json_file(rows)


def full_members(case: Case, user: User) -> Iterator[Member]:
    """Yield the unredacted archive: a warning, the case, and its violations and appeals that this user may
    read."""
    yield "000 READ FIRST - NOT REDACTED.txt", ContentFile(NOT_REDACTED_WARNING.encode())
    yield from _case_and_data(case)
    readable = Case.objects.open_to_office(user).order_by("pk")
    violations = readable.filter(violation__application__case=case)
    for other in (*violations, *readable.filter(appeal__source__in=[case, *violations])):
        yield from _case_and_data(other)


def _redacted(html: str, site: Site) -> str:
    """Return a letter's HTML as the public sees it. The letterhead stays, since its contacts are the
    Village's own."""
    letterhead, end, rest = html.rpartition("</header>")
    rest = re.sub(r"(?<=>)[^<]+", lambda text: escape(site.in_public(unescape(text[0]))), rest)
    return letterhead + end + rest


def _without_mailing_addresses(html: str) -> str:
    """Take the address out from under each name, in a letter's window and on a permit."""
    return ADDRESS_UNDER_A_NAME.sub(rf"\1 {WITHHELD}", html)


def as_published(letter: Letter, case: Case) -> str:
    """Return a letter's HTML without addresses or contacts, and in any wording that staff chose.

    A renewal's letters quote what was decided on earlier permits, so their rewording applies too."""
    renewed = case.application.with_those_it_renews[1:] if case.kind == KIND else []
    html = _without_mailing_addresses(letter.html)
    for site in (case.site, *(earlier.case.site for earlier in renewed)):
        html = _redacted(html, site)
    return html


def _restraining_orders(case: Case) -> QuerySet[Order]:
    orders = Order.objects.filter(violation__application__case=case, kind__in=Order.RESTRAINING)
    return orders.exclude(violation__state=STRUCK)


def _since_the_decision(case: Case) -> Iterator[tuple[date, str]]:
    """Yield the day and words of each ruling, order, transfer and appeal that followed the decision."""
    for event in case.events.of(*PUBLIC_EVENTS).filter(audience=Audience.RECORD):
        yield event.happened_on, event.text.partition("\n")[0]
    for order in _restraining_orders(case):
        yield order.issued_on, f"{order.get_kind_display()}."
        if order.retracted_on:
            yield order.retracted_on, f"Lifted: {order}."
    for appeal in case.appeals.exclude(outcome="").select_related("case"):
        ruling = f"{appeal.get_kind_display()} {appeal.case.number}, about {appeal.contests}"
        yield appeal.decided_on or appeal.filed_on, f"{ruling}: {appeal.get_outcome_display().lower()}."


def public_members(case: Case) -> Iterator[Member]:
    """Yield the public archive: a summary of the case, and its public letters, redacted.

    An uploaded file can hold anything, so it is counted and left for a person to read first."""
    cases = [case, *Case.objects.filter(appeal__source=case).exclude(public_text="")]
    letters = Letter.objects.filter(case__in=cases, kind__in=PUBLIC_LETTERS)
    letters |= Letter.objects.filter(
        pk__in=_restraining_orders(case).filter(kind__in=Order.AGAINST_PERMIT).values("letter")
    )
    context = {
        "listed": case,
        "subject": subject_of(case),
        "since": sorted(_since_the_decision(case), key=lambda entry: entry[0]),
        "uploads": case.documents.filter(audience=Audience.RECORD, letter=None).count(),
    }
    yield (
        "000 Public record.pdf",
        ContentFile(print_pdf("Public record", "somerset/letters/public_record.html", context)),
    )
    for number, letter in enumerate(letters.filter(audience=Audience.RECORD, voided_on=None), 1):
        pdf = render_pdf(as_published(letter, case))
        yield f"{number:03} {file_name(letter.title)}.pdf", ContentFile(pdf)
