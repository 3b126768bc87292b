"""What waits to be posted, and recording that it went."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.timezone import localdate

from casework.accounts.models import User
from casework.cases.acts.office import pass_on_notices, record_delivery
from casework.cases.kinds import subject_of
from casework.cases.models import Case, free_to_work
from casework.deadlines.models import Deadline
from casework.deadlines.reminders import to_pass_on
from casework.letters.issuing import Addressee
from casework.letters.models import Letter, OutboxMessage
from casework.letters.outbox import has_mail_server
from casework.pages import Refused
from casework.words import day
from enforcement.acts.service import record_service
from enforcement.deadlines import SERVE
from enforcement.models import Order, Violation

MOST_OF_A_KIND = 200


class AlreadyMailed(Refused):
    pass


@dataclass
class Piece:
    """One envelope."""

    case: Case
    to: str  # a name, and then the lines of an address
    letter: Letter | None = None
    notices: list[OutboxMessage] = field(default_factory=list)  # that e-mail could not carry
    order: Order | None = None  # which this serves

    @property
    def is_readdressed(self) -> bool:
        return bool(self.notices and self.notices[0].post_to)

    @property
    def is_certified(self) -> bool:
        """An order is, also when it came back and goes to a new address."""
        return bool(self.order) or (self.is_readdressed and hasattr(self.letter, "order"))

    @property
    def key(self) -> str:
        if self.letter and not self.is_readdressed:
            return f"letter-{self.letter.pk}"
        return f"notice-{self.notices[0].pk}"

    @property
    def title(self) -> str:
        return self.letter.title if self.letter else self.notices[0].subject.removesuffix(f": {self.case}")

    @property
    def dated(self) -> date:
        return self.letter.dated if self.letter else localdate(self.notices[0].written_at)

    @property
    def name(self) -> str:
        return self.to.partition("\n")[0]

    @property
    def has_address(self) -> bool:
        return bool(self.to.partition("\n")[2].strip())

    def __str__(self) -> str:
        to = self.name and f", to {self.name}"
        return f"{self.title}{to} ({self.case.number or self.case.title}, {day(self.dated)})"

    def mark_mailed(self, by: User, on: date, tracking: str = "") -> None:
        subject = subject_of(self.case)
        if order := self.order:

            def is_unserved(violation: Violation) -> None:
                if not violation.orders.filter(pk=order.pk, served_on=None).exists():
                    raise AlreadyMailed("It has already been served.")

            how = Order.Service.CERTIFIED
            record_service(
                subject, by, guard=is_unserved, order=order, served_how=how, served_on=on, tracking=tracking
            )
        if self.letter and self.case.letters.uninformed().filter(pk=self.letter.pk).exists():
            record_delivery(subject, by, letters=[str(self.letter.pk)], how="mailed", on=on)
        if self.notices:
            notices = [str(each.pk) for each in self.notices]
            with suppress(Refused):  # they have gone since
                pass_on_notices(subject, by, notices=notices, how="mailed", tracking=tracking)


def _addressed(case: Case, letter: Letter | None = None) -> str:
    return Addressee(*(letter and letter.addressed_to) or subject_of(case).addressee).on_envelope


def _addressed_for(case: Case, notice: OutboxMessage) -> str:
    """The portal has a mailing address only for a letter's addressee and for the case's own party."""
    if notice.post_to or notice.letter:
        return notice.post_to or _addressed(case, notice.letter)
    subject = subject_of(case)
    own = {subject.addressee.email.lower(), *case.parties.values_list("user__email", flat=True)} - {""}
    # Once a site is maintained, a notice with no address may be for a later owner.
    is_own = notice.to in own if notice.to else not getattr(subject, "maintained_since", None)
    return _addressed(case) if is_own else notice.to


def _orders(user: User) -> QuerySet[Order]:
    orders = Order.objects.filter(free_to_work(user, "violation__case"), retracted_on=None)
    return orders.select_related("violation__case", "letter").defer("letter__html")


def _unserved(user: User) -> Iterator[Piece]:
    to_serve = Deadline.objects.filter(clock=SERVE.name, state__in=Deadline.OPEN).values("case")
    orders = _orders(user).filter(violation__case__in=to_serve, served_on=None, letter__voided_on=None)
    for order in orders[:MOST_OF_A_KIND]:
        case = order.violation.case
        yield Piece(case, _addressed(case, order.letter), order.letter, order=order)


def _uninformed(user: User) -> Iterator[Piece]:
    letters = Letter.objects.uninformed().filter(free_to_work(user, "case"), order=None)
    if has_mail_server():  # which is about to carry these
        on_its_way = OutboxMessage.objects.filter(
            letter=OuterRef("pk"), informs=True, try_at__isnull=False, error=""
        )
        letters = letters.exclude(Exists(on_its_way))
    for letter in letters.select_related("case")[:MOST_OF_A_KIND]:
        yield Piece(letter.case, _addressed(letter.case, letter), letter)


def waiting(user: User) -> dict[str, Piece]:
    """By their keys, oldest first, with the certified ones last."""
    pieces = {each.key: each for each in (*_uninformed(user), *_unserved(user))}
    stranded = to_pass_on(OutboxMessage.objects.filter(free_to_work(user, "case")))
    for notice in stranded.select_related("case", "letter__order").defer("letter__html")[:MOST_OF_A_KIND]:
        if case := notice.case:
            piece = Piece(case, _addressed_for(case, notice), notice.letter, [notice])
            if pieces.setdefault(piece.key, piece) is not piece:
                pieces[piece.key].notices.append(notice)
    return dict(sorted(pieces.items(), key=lambda each: each[1].is_certified))


def awaiting_receipts(user: User) -> QuerySet[Order]:
    return _orders(user).filter(
        served_how=Order.Service.CERTIFIED, delivered_on=None, violation__state=Violation.State.OPEN
    )[:MOST_OF_A_KIND]
