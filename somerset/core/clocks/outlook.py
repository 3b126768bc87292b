"""Where a case stands, in a few lines that can be compared before and after a change."""

from collections.abc import Iterator

from somerset.core.cases.kinds import KINDS, subject_of
from somerset.core.cases.models import Case
from somerset.core.clocks.models import Deadline
from somerset.core.words import day, money


class Outlook:
    def __init__(self, case: Case) -> None:
        subject = subject_of(case)
        self.status = case.status
        self.deadlines = {
            (each.clock, each.key): (each.title.rstrip("."), each.due_on)
            for each in case.deadlines.filter(state__in=(*Deadline.OPEN, Deadline.State.UNSENT))
        }
        self.balances = {title: balance(subject) for title, balance in KINDS[case.kind].balances.items()}
        self.letters = dict(case.letters.filter(voided_on=None).values_list("pk", "title"))

    def changes_from(self, before: "Outlook") -> Iterator[str]:
        if self.status != before.status:
            yield f'The status changes from "{before.status}" to "{self.status}".'
        for title, balance in self.balances.items():
            if balance != before.balances[title]:
                yield f"{title} changes from {money(before.balances[title])} to {money(balance)}."
        for key, (title, due_on) in self.deadlines.items():
            if key not in before.deadlines or before.deadlines[key][1] != due_on:
                yield f"{title}: {day(due_on)}."
        for key in sorted(before.deadlines.keys() - self.deadlines.keys()):
            yield f"No longer due: {before.deadlines[key][0]}."
        for pk in sorted(before.letters.keys() - self.letters.keys()):
            yield f'The letter "{before.letters[pk]}" is void.'
