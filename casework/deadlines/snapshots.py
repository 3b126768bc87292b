"""Where a case stands, in a few lines that can be compared before and after a change."""

from collections.abc import Iterator
from datetime import date

from casework.cases.kinds import KINDS, subject_of
from casework.cases.models import Case
from casework.deadlines.models import Deadline, countdowns
from casework.localtime import today
from casework.words import day, money


class CaseSnapshot:
    """A case's status, deadlines, balances and letters at one moment."""

    def __init__(self, case: Case) -> None:
        subject = subject_of(case)
        self.status = case.status
        open_or_unsent = countdowns(case=case, state__in=(*Deadline.OPEN, Deadline.State.UNSENT))
        self.deadlines = {
            deadline.number: (deadline.title.rstrip("."), deadline.due_on) for deadline in open_or_unsent
        }
        self.unsent = dict(case.letters.uninformed().values_list("pk", "title"))
        self.balances = {title: balance(subject) for title, balance in KINDS[case.kind].balances.items()}
        self.letters = dict(case.letters.filter(voided_on=None).values_list("pk", "title"))

    def _deadlines_not_in(self, other: "CaseSnapshot") -> set[tuple[str, date]]:
        """Return the title and day of each deadline that the other lacks. One that is only reworded has not
        changed."""
        days = {(pk, due_on) for pk, (_, due_on) in other.deadlines.items()}
        return {(title, due_on) for pk, (title, due_on) in self.deadlines.items() if (pk, due_on) not in days}

    def days_moved_from(self, before: "CaseSnapshot") -> Iterator[str]:
        """Yield a sentence with the former day of each deadline that has moved."""
        now = dict(self._deadlines_not_in(before))
        for title, due_on in sorted(before._deadlines_not_in(self)):
            if now.get(title, due_on) != due_on:
                yield f'Until now, "{title}" was {day(due_on)}.'

    def changes_from(self, before: "CaseSnapshot") -> Iterator[str]:
        """Yield a sentence for each difference from the earlier snapshot."""
        if self.status != before.status:
            yield f'The status changes from "{before.status}" to "{self.status}".'
        for title, balance in self.balances.items():
            if balance != before.balances[title]:
                yield f"{title} changes from {money(before.balances[title])} to {money(balance)}."
        now, was = self._deadlines_not_in(before), before._deadlines_not_in(self)
        for title, due_on in sorted(now - was):
            yield f"{'Overdue since' if due_on < today() else 'Due by'} {day(due_on)}: {title}."
        for title in sorted(dict(was).keys() - dict(self.deadlines.values()).keys()):
            yield f"No longer due: {title}."
        for pk in sorted(self.letters.keys() - before.letters.keys()):
            yield f'The letter "{self.letters[pk]}" is issued.'
        for pk in sorted((self.unsent.keys() - before.unsent.keys()) & before.letters.keys()):
            yield f'The letter "{self.unsent[pk]}" must still be sent.'
        for pk in sorted(before.letters.keys() - self.letters.keys()):
            yield f'The letter "{before.letters[pk]}" is void.'
