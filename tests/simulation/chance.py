"""Random acts and jumps of time. They are drawn from the model alone, so a seed always plays the same."""

from datetime import date, datetime, time
from decimal import Decimal
from typing import NamedTuple

from tests.simulation.days import DAY, business_days, rolled
from tests.simulation.model import PARTS
from tests.simulation.money import OTHER

TIMES = (time(0), time(0, 0, 1), time(10), time(18, 30), time(23, 30), time(23, 59, 59))
# The acts that move a case on are likelier, but any act may be tried in any state.
LIKELY = {
    "incomplete": {"receive": 60},
    "review": {"ask": 18, "decide": 14, "wait": 5},
    "asked": {"answer": 24, "ask": 6, "decide": 6, "wait": 6},
    "approved": {"decide": 30, "withdraw": 2},
    "disapproved": {"appeal": 40},
    "issued": {"ask_extension": 10, "order": 8, "finish": 2, "wait": 5},
    "deemed": {"ask_extension": 10, "order": 7, "finish": 2, "wait": 4, "decide": 4, "ask": 3},
    "withdrawn": {},
}
ANY = dict.fromkeys(("ask", "answer", "decide", "ask_extension", "extend", "wait"), 1)
RARE = dict.fromkeys(("withdraw", "finish", "order"), 0.5)
METHODS, OFFICE = ("check", "check", "cash"), ("inspector", "engineer", "clerk")
SLIPS_OF_DAYS = (-60, -10, -1, 0, 1, 3, 30)


class Opening(NamedTuple):
    now: datetime
    strict: bool
    arrived: dict
    imported: bool  # or else it came on paper
    email: str
    mail_server: bool

    def __str__(self):
        return (
            f"{self.now:%a %F %T} {'imported' if self.imported else 'on paper'}, under the "
            f"{'strict' if self.strict else 'usual'} reading, with {self.email or 'no e-mail address'} and "
            f"{'a' if self.mail_server else 'no'} mail server: "
        ) + ", ".join(f"{part} {on}" for part, on in self.arrived.items())


def opening(random):
    today = date(2026, 1, 1) + random.randrange(12 * 365) * DAY
    parts = [part for part in PARTS if part == "form" or random.random() < 0.8]
    arrived = {part: today - random.choice((0, 0, 1, 3, 20, random.randrange(160))) * DAY for part in parts}
    if imported := random.random() < 0.2:
        arrived = dict.fromkeys(PARTS, arrived["form"])
    email = random.choice(("", "paper@example.org"))
    now = datetime.combine(today, time(9))
    return Opening(now, random.random() < 0.35, arrived, imported, email, random.random() < 0.4)


def deadlines(model, today):
    days = [model.valid_through(today), *map(model.comply_by, model.orders)]
    if model.review(today) in ("review", "asked"):
        days += [model.last_day_to_decide(), model.first_day_90(), model.day_30()]
    if model.outcome == "disapproved":
        days.append(rolled(model.decided + 30 * DAY))
    days += [rolled(order.made + 30 * DAY) for order in model.orders if not order.lifted]
    for appeal in model.appeals:
        days += [appeal.hearing, appeal.due]
    return sorted(day for day in days if day and day >= today)


def jump(random, model, now):
    today, draw = now.date(), random.random()
    unset = any(a.route == "appeal" and not a.hearing and a.due >= today + 10 * DAY for a in model.appeals)
    if model.review(today) in ("review", "asked") and random.random() < 0.4:
        day = today + random.randrange(25) * DAY  # or nearly every case would be deemed approved
    elif draw < 0.35 or (unset and draw < 0.9):
        day = today + random.choice((0, 0, 1, 2)) * DAY
    elif draw < 0.8 and (ahead := deadlines(model, today)):
        day = random.choice((ahead[0], random.choice(ahead))) + random.choice((-1, 0, 0, 1)) * DAY
    else:
        day = today + random.randrange(400 if draw > 0.98 else 30) * DAY
    return max(now, datetime.combine(day, random.choice(TIMES)))


def act(random, model, today):
    pick, state = random.choice, model.review(today)

    def around(*days):
        """Mostly a plausible true date, and sometimes one on either side of a limit."""
        limits = [day + pick((-1, 0, 0, 1)) * DAY for day in (today, *days) if day]
        return pick((today, today, today - random.randrange(20) * DAY, pick(limits), pick(limits)))

    def index(items, wanted):
        likely = [n for n, item in enumerate(items) if wanted(item)]
        return pick(likely) if likely and random.random() < 0.9 else random.randrange(len(items))

    def appeal():
        order = None if state == "disapproved" or not model.orders else random.randrange(len(model.orders))
        made = (model.decided or today) if order is None else model.orders[order].made
        learned = made + pick((-1, 0, 0, 0, 0, 1, 3)) * DAY
        return order, pick(("appeal", "appeal", "review")), learned, around(rolled(learned + 30 * DAY))

    def stage(appeal):
        return (
            "rule"
            if appeal.heard or appeal.route == "review"
            else "hear"
            if appeal.hearing
            else "set_hearing"
        )

    def at_stage(name):
        return index(model.appeals, lambda filed: stage(filed) == name and not filed.further)

    review = (model.complete(), model.last_day_to_decide(), model.last_day_to_decide())
    last = model.valid_through(today)
    outcomes = (
        "approved",
        "issued",
        "disapproved",
        *["issued" if state == "approved" else "disapproved"] * 2,
    )
    arguments = {
        "wait": lambda: (),
        "receive": lambda: (pick(PARTS), pick((around(), today - business_days(today, 90) + today))),
        "ask": lambda: (pick((None, around(*review))),),
        "answer": lambda: (around(*model.requests, model.remanded),),
        "decide": lambda: (pick(outcomes), pick((None, None, around(*review, model.decided)))),
        "withdraw": lambda: (around(*review),),
        "ask_extension": lambda: (around(last, last, model.issue_date(today)),),
        "extend": lambda: ((last or today) + pick((0, 1, 30, 90, 180)) * DAY, random.random() < 0.85),
        "finish": lambda: (),
        "order": lambda: (pick(("stop", "stop", "cease", "suspend", "revoke")), random.random() < 0.8),
        "serve": lambda: (
            n := index(model.orders, unserved),
            pick(("posted", "mailed")),
            around(model.orders[n].made),
        ),
        "retract": lambda: (index(model.orders, lambda order: not order.lifted),),
        "appeal": appeal,
        "set_hearing": lambda: (at_stage("set_hearing"), today + pick((9, 10, 10, 10, 11, 13, 15, 16)) * DAY),
        "hear": lambda: (at_stage("hear"),),
        "rule": lambda: (at_stage("rule"), pick(("affirm", "reverse", "reverse", "remand", "remand"))),
    }

    def unserved(order):
        return order.kind in ("stop", "cease") and not (order.lifted or model.comply_by(order))

    weights = ANY | RARE | LIKELY[state]
    if model.extension_asked and model.live(today):
        weights |= {"extend": 20, "ask_extension": 1}
    if any(not order.lifted for order in model.orders):
        weights = {"retract": 5, "appeal": 6, "serve": 20 * any(map(unserved, model.orders))} | weights
    if model.appeals:
        weights |= dict.fromkeys(("set_hearing", "hear", "rule"), 0.5)
    for filed in model.appeals:
        if not filed.further and (stage(filed) != "set_hearing" or filed.due >= today + 10 * DAY):
            weights |= {stage(filed): 40, "appeal": 3}
    (name,) = random.choices(list(weights), list(weights.values()))
    return name, arguments[name]()


def office_act(random, model, today):
    """Return an act on money, a correction, an absence or the day's mail."""
    pick = random.choice
    name = pick(("fee", "fee", "costs")) if model.spent else "fee"
    account = model.accounts[name]
    balance = account.balance()
    other_owes = model.accounts[OTHER[name]].balance() > 0
    standing = [index for index, payment in enumerate(account.payments) if not payment.fate]

    def lately():
        return today - pick((-1, 0, 0, 0, 0, 1, 3, random.randrange(45))) * DAY

    def dollars():
        return Decimal(random.randrange(100, 90000)) / 100

    def about(amount):
        return pick((amount, amount, amount * 2, amount + 150, dollars())) if amount > 0 else dollars()

    def corrected():
        payment = account.payments[index := pick(standing)]
        return index, pick((payment.amount, about(payment.amount))), pick((payment.on, payment.on, lately()))

    def part_of(amount):
        return pick((amount, amount, min(amount, dollars()), about(amount))) if amount > 0 else dollars()

    choices = {
        "pay": (
            12 if balance > 0 else 0.5,
            lambda: (name, (about if name == "fee" else part_of)(balance), lately(), pick(METHODS)),
        ),
        "refund": (16 if balance < 0 else 0.3, lambda: (name, part_of(-balance))),
        "cancel": (2 * bool(standing), lambda: (name, pick(standing))),
        "correct_payment": (4 * bool(standing and name == "fee"), corrected),
        "bounce": (
            (3 if name == "fee" else 12) * bool(standing),
            lambda: (name, pick(standing), lately()),
        ),
        "move": (
            (16 if other_owes else 1) * bool(standing and model.spent),
            lambda: (name, pick((None, pick(standing)))),
        ),
        "correct_acres": (
            14 if model.fee.refunds else 3,
            lambda: (Decimal(pick(("2", "4.5", "6", "6.0101", "9", "12", "12"))),),
        ),
        "correct_date": (
            3,
            lambda: (part := pick(PARTS[:3]), model.parts.get(part, today) + pick(SLIPS_OF_DAYS) * DAY),
        ),
        "spend": (2 if model.spent else 4, lambda: (dollars() + pick((0, 600)),)),
        "reverse_cost": (2 * bool(model.spent), lambda: (random.randrange(len(model.spent)),)),
        "bill": (4 * bool(model.spent), lambda: ()),
        "leave": (2, lambda: (pick(("inspector", *OFFICE)), pick(OFFICE), pick((1, 14, 60, 150)))),
        "assign": (0.7, lambda: (pick((None, *OFFICE)),)),
        "mail": (2, lambda: ()),
    }
    (chosen,) = random.choices(list(choices), [weight for weight, _ in choices.values()])
    return chosen, choices[chosen][1]()
