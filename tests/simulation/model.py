"""The legal clocks, written from the readings of Chapter 15-8 and sharing no code with the product.

Each act takes today's date first and returns whether the law allows it. A refused act changes nothing.
"""

from datetime import date, timedelta

DAY = timedelta(days=1)
PARTS = ("form", "plan", "agreement", "fee")


def nth(day, month, weekday, n):
    return (day.month, day.weekday(), (day.day + 6) // 7) == (month, weekday, n)


def shared_holiday(day):
    memorial = day.month == 5 and day.weekday() == 0 and day.day > 24
    return memorial or nth(day, 1, 0, 3) or nth(day, 9, 0, 1) or nth(day, 11, 3, 4)


def falls_on(day, *dates):
    """On one of these dates, or on the Monday after one that is a Sunday."""
    return any((d.month, d.day) in dates for d in ([day, day - DAY] if day.weekday() == 0 else [day]))


def office_open(day):
    eve = (day.month, day.day) in ((12, 24), (12, 31))
    return not (day.weekday() > 4 or eve or shared_holiday(day) or falls_on(day, (1, 1), (7, 4), (12, 25)))


def business_days(day, count):
    while count:
        day += DAY
        count -= office_open(day)
    return day


def rolled(day):
    election = day.year % 2 == 0 and (nth(day, 8, 1, 2) or nth(day - DAY, 11, 0, 1))
    fixed = falls_on(day, (1, 1), (6, 19), (7, 4), (11, 11), (12, 25))
    holiday = election or fixed or shared_holiday(day) or nth(day, 2, 0, 3) or nth(day, 10, 0, 2)
    return rolled(day + DAY) if day.weekday() > 4 or holiday else day


class Case:
    def __init__(self, strict, arrived):
        self.strict = strict
        self.parts = dict(arrived)
        self.remanded = self.asked = self.answered = self.outcome = self.decided = None
        self.issued = self.extended = self.extension_asked = self.finished = None
        self.orders = []
        self.appeals = []

    def complete(self):
        return max(self.parts.values()) if len(self.parts) == len(PARTS) else None

    def first_day_90(self):
        return self.complete() and business_days(self.remanded or self.complete(), 90)

    def decision_due(self):
        restart = self.answered or self.remanded
        return business_days(restart, 30) if restart else self.first_day_90()

    def last_day_to_decide(self):
        if self.strict:
            return self.first_day_90()
        if self.asked:
            return None
        return business_days(self.answered, 90) if self.answered else self.first_day_90()

    def deemed(self, today):
        last = None if self.outcome else self.last_day_to_decide()
        return last + DAY if last and today > last else None

    def issue_date(self, today):
        return self.issued or self.deemed(today)

    def valid_through(self, today):
        return self.issue_date(today) and (self.extended or self.issue_date(today) + 180 * DAY)

    def review(self, today):
        if self.outcome or self.deemed(today):
            return self.outcome or "deemed"
        return "incomplete" if not self.complete() else "asked" if self.asked else "review"

    def standing(self, kind):
        return any(order["kind"] == kind and not order["lifted"] for order in self.orders)

    def permit(self, today):
        if not self.issue_date(today):
            return None
        if self.standing("revocation"):
            return "revoked"
        if self.finished:
            return "finished"
        if today > self.valid_through(today):
            return "expired"
        return "suspended" if self.standing("suspension") else "active"

    def may_work(self, today):
        return self.permit(today) == "active" and not (self.standing("stop") or self.standing("cease"))

    def receive(self, today, part, on):
        if on > today or self.review(today) != "incomplete" or part in self.parts:
            return False
        self.parts[part] = on
        return True

    def ask(self, today):
        if self.review(today) not in ("review", "asked"):
            return False
        self.asked = self.asked or today
        return True

    def answer(self, today, on):
        if self.review(today) != "asked" or not self.asked <= on <= today:
            return False
        self.asked, self.answered = None, on
        return True

    def decide(self, today, outcome, issue=False):
        if self.review(today) not in ("review", "asked"):
            return False
        self.outcome, self.decided, self.asked = outcome, today, None
        self.issued = today if issue else None
        return True

    def issue(self, today):
        if self.outcome != "approved" or self.issued:
            return False
        self.issued = today
        return True

    def withdraw(self, today):
        if self.issue_date(today) or self.outcome in ("disapproved", "withdrawn"):
            return False
        self.outcome = "withdrawn"
        return True

    def ask_extension(self, today, on):
        if self.permit(today) in (None, "revoked", "finished") or self.extension_asked:
            return False
        if not self.issue_date(today) <= on <= min(today, self.valid_through(today)):
            return False
        self.extension_asked = on
        return True

    def extend(self, today, through):
        if not self.extension_asked or self.permit(today) in ("revoked", "finished"):
            return False
        if through <= self.valid_through(today):
            return False
        self.extended, self.extension_asked = through, None
        return True

    def finish(self, today):
        if self.permit(today) in (None, "revoked", "finished"):
            return False
        self.finished = today
        return True

    def order(self, today, kind):
        if kind == "suspension" and self.permit(today) != "active":
            return False
        if kind == "revocation" and self.permit(today) not in ("active", "suspended"):
            return False
        self.orders.append({"kind": kind, "made": today, "served": {}, "lifted": None})
        return True

    def serve(self, today, index, how, on):
        order = self.orders[index]
        if not order["made"] <= on <= today:
            return False
        order["served"][how] = min(on, order["served"].get(how, on))
        return True

    def comply_by(self, index):
        kind, served = self.orders[index]["kind"], self.orders[index]["served"]
        if kind == "stop" and "posted" in served and "mail" in served:
            return max(served["posted"], served["mail"]) + 10 * DAY
        days = [served[how] for how in ("mail", "hand") if how in served]
        return min(days) + 10 * DAY if kind == "cease" and days else None

    def retract(self, today, index):
        if self.orders[index]["lifted"]:
            return False
        self.orders[index]["lifted"] = today
        return True

    def appeal(self, today, index, on, review_first):
        """Against an order, or with no index against the disapproval."""
        notice = self.decided if index is None else self.orders[index]["made"]
        if not notice <= on <= today:
            return False
        late = on > rolled(notice + 30 * DAY)
        self.appeals.append({"order": index, "late": late, "due": on + 15 * DAY, "result": None})
        return True

    def rule(self, today, index, result):
        appeal = self.appeals[index]
        if appeal["result"]:
            return False
        appeal["result"] = result
        if appeal["order"] is not None:
            if result == "reversed":
                self.retract(today, appeal["order"])
        elif self.outcome == "disapproved" and result == "reversed":
            self.outcome = "approved"
        elif self.outcome == "disapproved" and result == "remanded":
            self.outcome, self.answered, self.remanded = None, None, today
        return True
