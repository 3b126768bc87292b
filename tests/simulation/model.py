"""The legal clocks, written from the readings of Chapter 15-8 and sharing no code with the product.

Each act takes today's date first. It returns True if it must be accepted, False if it must be refused, and
None where the readings do not say. Only True changes anything. `on` is the true date of a paper act.
"""

from types import SimpleNamespace

from tests.simulation.days import DAY, business_days, rolled

PARTS = ("form", "plan", "agreement", "fee")


class Case:
    def __init__(self, strict, arrived):
        self.strict, self.parts = strict, dict(arrived)
        self.remanded = self.answered = self.outcome = self.decided = None
        self.issued = self.extended = self.extension_asked = self.finished = None
        self.requests, self.orders, self.appeals = [], [], []

    def complete(self):
        return max(self.parts.values()) if len(self.parts) == len(PARTS) else None

    def first_day_90(self):
        return self.complete() and business_days(self.remanded or self.complete(), 90)

    def day_30(self):
        restart = self.answered or self.remanded
        return business_days(restart, 30) if restart and not self.requests else None

    def last_day_to_decide(self):
        if self.strict:
            return self.first_day_90()
        last = business_days(self.answered, 90) if self.answered else self.first_day_90()
        return None if self.requests and min(self.requests) <= last else last

    def deemed(self, today):
        last = None if self.outcome else self.last_day_to_decide()
        return last + DAY if last and today > last else None

    def issue_date(self, today):
        return self.issued or self.deemed(today)

    def valid_through(self, today):
        return self.issue_date(today) and (self.extended or self.issue_date(today) + 180 * DAY)

    def review(self, today):
        if self.outcome or self.deemed(today):
            return "issued" if self.issued else self.outcome or "deemed"
        return "incomplete" if not self.complete() else "asked" if self.requests else "review"

    def in_force(self, *kinds):
        return any(order.kind in kinds and not order.lifted for order in self.orders)

    def permit(self, today):
        if not self.issue_date(today):
            return None
        for state, kinds in (
            ("revoked", ["revoke"]),
            ("suspended", ["suspend"]),
            ("stopped", ["stop", "cease"]),
        ):
            if self.in_force(*kinds):
                return state
        return "finished" if self.finished else "expired" if today > self.valid_through(today) else "active"

    def receive(self, today, part, on):
        if self.outcome or part in self.parts:
            return None
        if on <= today:
            self.parts[part] = on
        return on <= today

    def in_time(self, today, on):
        """Return whether the application was open to a request, a decision or a withdrawal on that day."""
        if self.outcome or on > today or self.deemed(on):
            return False
        overtaken = self.extension_asked or self.extended or self.finished
        return None if overtaken or on < (self.answered or self.remanded or on) else True

    def ask(self, today, on=None):
        if (
            allowed := bool(self.complete())
            and (on or today) >= self.complete()
            and self.in_time(today, on or today)
        ):
            self.requests.append(on or today)
        return allowed

    def answer(self, today, on):
        if self.review(today) != "asked":
            return None if self.requests and self.deemed(today) else False
        if not min(self.requests) <= on <= today:
            return False
        self.requests, self.answered = [sent for sent in self.requests if sent > on], on
        return True

    def decide(self, today, outcome, on=None):
        day = on or today
        if self.outcome == "approved" and outcome == "issued":
            allowed = self.decided <= day <= today
        elif not self.complete() or day < self.complete():
            return None if outcome == "disapproved" else False
        elif allowed := self.in_time(today, day):
            self.outcome, self.decided = "approved" if outcome == "issued" else outcome, day
        if allowed and outcome == "issued":
            allowed, self.issued = not self.issued, self.issued or day
        return allowed

    def withdraw(self, today, on):
        waiting = self.review(today) == "approved" and on <= today
        if allowed := on >= self.parts["form"] and (waiting or self.in_time(today, on)):
            self.outcome = "withdrawn"
        return allowed

    def live(self, today):
        return bool(self.issue_date(today)) and not (self.finished or self.in_force("revoke"))

    def ask_extension(self, today, on):
        if not self.live(today) or self.extension_asked:
            return False
        if allowed := self.issue_date(today) <= on <= min(today, self.valid_through(today)):
            self.extension_asked = on
        return allowed

    def extend(self, today, through, progress):
        if not (self.extension_asked and self.live(today)) or (
            progress and through <= self.valid_through(today)
        ):
            return False
        self.extended, self.extension_asked = through if progress else self.extended, None
        return True

    def finish(self, today):
        if not self.live(today):
            return False
        if self.in_force("suspend", "stop", "cease"):
            return None
        self.finished = today
        return True

    def order(self, today, kind, warned):
        if kind in ("suspend", "revoke") and not (warned and self.live(today)):
            return False
        self.orders.append(SimpleNamespace(kind=kind, made=today, served={}, lifted=None))
        return True

    def serve(self, today, index, how, on):
        order = self.orders[index]
        if (
            how in order.served
            or order.kind not in ("stop", "cease")
            or (order.kind, how) == ("cease", "posted")
        ):
            return None
        if allowed := order.made <= on <= today:
            order.served[how] = on
        return allowed

    def comply_by(self, order):
        served = len(order.served) == (2 if order.kind == "stop" else 1)
        return max(order.served.values()) + 10 * DAY if served and not order.lifted else None

    def retract(self, today, index):
        if allowed := not self.orders[index].lifted:
            self.orders[index].lifted = today
        return allowed

    def appeal(self, today, index, route, learned, on):
        """File an appeal or a request for review of an order or, with no index, of the disapproval."""
        if index is None and self.outcome != "disapproved":
            return None
        if index is not None and self.orders[index].lifted:  # its unsent letter has been withdrawn
            return None
        if not (self.decided if index is None else self.orders[index].made) <= learned <= on <= today:
            return False
        last = rolled(learned + 30 * DAY)
        dates = {"last_day": last, "late": on > last, "due": on + 15 * DAY, "hearing": None, "further": None}
        self.appeals.append(SimpleNamespace(order=index, route=route, heard=False, stale=False, **dates))
        return True

    def set_hearing(self, today, index, day):
        appeal, first = self.appeals[index], today + 10 * DAY
        if appeal.route == "review" or appeal.heard or day < first:
            return False
        if day > appeal.due:
            return False if first <= appeal.due else None
        appeal.hearing = day
        return True

    def hear(self, today, index):
        appeal = self.appeals[index]
        if allowed := bool(appeal.hearing) and appeal.hearing <= today and not appeal.heard:
            appeal.heard, appeal.due = True, appeal.hearing + 20 * DAY
        return allowed

    def rule(self, today, index, result):
        appeal = self.appeals[index]
        if appeal.further or not (appeal.heard or (appeal.route == "review" and result != "remand")):
            return False
        last = today + 30 * DAY  # after a review, to appeal; after an appeal, for court, which is not rolled
        appeal.due, appeal.further = None, rolled(last) if appeal.route == "review" else last
        if appeal.order is not None:
            if result == "reverse":
                self.retract(today, appeal.order)
        elif result != "affirm" and not appeal.stale:
            for filed in self.appeals:
                filed.stale = True
            self.outcome, self.decided = "approved", today
            if result == "remand":
                self.outcome, self.answered, self.requests, self.remanded = None, None, [], today
        return True
