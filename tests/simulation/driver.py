"""Plays one seed through the model and the product, and compares them after every step."""

from collections import Counter
from contextlib import contextmanager
from copy import deepcopy
from datetime import UTC
from random import Random
from zoneinfo import ZoneInfo

from django.db import transaction

from casework.deadlines.sweep import sweep
from casework.exceptions import Refused
from casework.localtime import as_of
from tests.simulation import chance
from tests.simulation.facts import expected, observed
from tests.simulation.model import Case
from tests.simulation.portal import Portal

STEPS = 24


class Disagreement(AssertionError):
    pass


@contextmanager
def rolled_back():
    """Roll back whatever the block writes."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def at(moment):
    """Set the clock to this moment in the Village.

    It is given in UTC, as the server has it, so that the product must find the Village's date itself.
    """
    return as_of(moment.replace(tzinfo=ZoneInfo("America/Chicago")).astimezone(UTC))


class Run:
    def __init__(self, people, seed):
        self.people, self.seed, self.random = people, seed, Random(seed)
        self.log, self.seen = [], Counter()

    def play(self):
        """Play the seed, and return a count of the steps, days, states and acts that it reached."""
        now, strict, arrived = chance.opening(self.random)
        with rolled_back():
            self.open(start := now, strict, arrived)
            for _ in range(STEPS):
                now = chance.jump(self.random, self.model, now)
                self.step(now, *self.choose(now.date()), swept=self.random.random() < 0.4)
                if self.model.outcome == "withdrawn" and self.random.random() < 0.4:
                    break
        self.seen["days"] = (now - start).days
        return self.seen

    def choose(self, today):
        """Return a random act, and its arguments, on which the readings have a position."""
        while True:
            name, arguments = chance.act(self.random, self.model, today)
            if name == "wait" or getattr(deepcopy(self.model), name)(today, *arguments) is not None:
                return name, arguments

    def open(self, now, strict, arrived):
        parts = ", ".join(f"{part} {on}" for part, on in arrived.items())
        self.log.append(
            f"{now:%a %F %T} entered under the {'strict' if strict else 'usual'} reading: {parts}"
        )
        with at(now):
            self.model, self.portal = Case(strict, arrived), Portal(self.people, strict, arrived)
            self.compare(now.date())

    def step(self, now, name, arguments, swept=False):
        today = now.date()
        self.log.append(f"{now:%a %F %T} {'sweep, ' * swept}{name}({', '.join(map(str, arguments))})")
        self.seen["steps"] += 1
        with at(now):
            if swept and sweep().failed:
                self.fail("The sweep failed.")
            if name != "wait":
                self.try_act(today, name, arguments)
            self.compare(today)

    def try_act(self, today, name, arguments):
        allowed, refusal = getattr(self.model, name)(today, *arguments), None
        try:
            getattr(self.portal, name)(today, *arguments)
        except Refused as error:
            refusal = error
        except Exception as error:
            self.fail(f"The product raised {error!r}.")
        if allowed == bool(refusal):
            self.fail(
                f"The product refused it: {refusal}"
                if allowed
                else "The model refuses it, and the product did not."
            )
        self.log[-1] += "" if allowed else " refused"
        self.seen[name if allowed else f"{name} refused"] += 1

    def compare(self, today):
        # A page settles the clocks first. Undoing that leaves the next act to meet them unsettled.
        with rolled_back():
            if sweep(reminders=False).failed:
                self.fail("The clocks could not be settled.")
            product = observed(self.portal)
        model = expected(self.model, today)
        if wrong := [name for name in sorted(model | product) if model.get(name) != product.get(name)]:
            self.fail(*(f"{name}: model {model.get(name)}, product {product.get(name)}" for name in wrong))
        self.seen.update(filter(None, (model["state"], model.get("permit"))))
        reached = {
            "overdue": model.get("overdue"),
            "on day 90": today == model.get("last day to decide"),
            "strictly deemed": self.model.strict and model["state"] == "deemed",
            "remanded": self.model.remanded,
            "extended": self.model.extended,
            "ten days": any(map(self.model.comply_by, self.model.orders)),
            "late appeal": any(appeal.late for appeal in self.model.appeals),
        }
        self.seen.update(name for name, is_reached in reached.items() if is_reached)

    def fail(self, *problems):
        raise Disagreement("\n".join([f"Seed {self.seed}", *self.log, *problems]))
