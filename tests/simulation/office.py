"""A permitted site with a guarantee, a violation and an appeal, and what a busy office might record on it.

Each action draws its arguments from its own seed, so that it plays the same wherever it falls in a run."""

from collections import Counter
from datetime import time, timedelta
from decimal import Decimal

from appeals.acts import extensions as more_time
from appeals.acts import filing, scheduling
from casework.cases.acts.office import record_delivery
from casework.ledger import acts
from casework.localtime import today
from enforcement.acts import compliance, costs, court, orders, service, tax_roll
from enforcement.acts.bills import bill_costs
from enforcement.acts.guarantees import take_from_guarantee
from enforcement.acts.payments import record_cost_payment
from enforcement.acts.reversals import reverse_cost
from permits.construction.acts import extensions, log, notices
from permits.guarantees.acts import posting, releases
from permits.maintenance.acts import reports as upkeep
from permits.maintenance.acts import takeovers, transfers
from permits.off_site.acts import charges
from somerset.demo.dispute_story import AppealStory, ViolationStory
from somerset.demo.story import sample_file

DAY = timedelta(days=1)


class NothingToDo(Exception):
    pass


def one_of(rows, random):
    if not (rows := list(rows)):
        raise NothingToDo
    return random.choice(rows)


def dollars(random):
    return Decimal(random.randrange(1, 90000)) / 100


class Office:
    def __init__(self, story, people):
        self.story, self.people, self.inspector = story, people, people["inspector"]
        self.site = story.guarantee(
            construction="900", yearly="40", expires_on=today() + 50 * DAY
        ).application
        story.begin_work()
        violation_story = ViolationStory(people, "Mud in the road.", permit_number=self.site.case.number)
        violation_story.notice()
        self.violation = violation_story.village_work("300").violation
        self.appeal = AppealStory(people, self.violation.case).appeal
        self.scan, self.opened_on = sample_file("scan"), today()
        # What the office knows has changed hands, kept apart from the portal's ledgers.
        self.till = Counter(received=Decimal(300), posted=Decimal(1100))

    def do(self, act, subject, by="inspector", **inputs):
        return act(subject, self.people[by], confirmed=True, **inputs)

    def recently(self, random):
        return max(self.opened_on, today() - random.randrange(4) * DAY)

    # Guarantees

    def post(self, random):
        amount, last_day = dollars(random), today() + random.randrange(5, 90) * DAY
        self.do(
            posting.post_guarantee,
            self.site,
            kind="bond",
            issuer="Surety",
            on=today(),
            construction=amount,
            expires_on=last_day,
        )
        self.till["posted"] += amount

    def renew(self, random):
        instrument = one_of(self.site.instruments.all(), random)
        self.do(
            posting.renew_instrument,
            self.site,
            instrument=instrument,
            expires_on=today() + random.randrange(200) * DAY,
        )

    def release(self, random):
        amount = dollars(random) / 4 // 1 + 1
        self.do(
            releases.release_guarantee,
            self.site,
            portion="construction",
            amount=amount,
            on=today(),
            reason="A stage.",
        )
        self.till["released"] += amount

    def warn(self, random):
        self.do(releases.give_notice_of_default, self.site, unmet="No pond.")

    def draw(self, random):
        amount = dollars(random) / 2 // 1 + 1
        self.do(
            releases.draw_on_guarantee,
            self.site,
            portion="construction",
            amount=amount,
            on=today(),
            reason="Work.",
        )

    def mail(self, random):
        subject = one_of(
            [
                candidate
                for candidate in (self.site, self.violation, self.appeal)
                if candidate.case.letters.uninformed()
            ],
            random,
        )
        letters = [str(letter.pk) for letter in subject.case.letters.uninformed()]
        self.do(record_delivery, subject, letters=letters, how="mailed", on=today())

    # Costs and other money

    def cost(self, random):
        self.do(
            costs.add_cost,
            self.violation,
            kind="labor",
            description="Crew",
            amount=dollars(random),
            on=self.recently(random),
        )

    def reverse_cost(self, random):
        spent = self.violation.costs.filter(kind__in=["labor", "guarantee", "tax_roll"], reversal=None)
        self.do(reverse_cost, self.violation, cost=one_of(spent, random), reason="Wrong.")

    def take(self, random):
        self.do(take_from_guarantee, self.violation)

    def bill(self, random):
        self.do(bill_costs, self.violation)

    def board(self, random):
        shares = {self.violation.case.site.parcels.first().number: self.violation.owed}
        inputs = {
            "on": today(),
            "resolution": "R-1",
            "kind": "charge",
            "year": today().year,
            "shares": shares,
        }
        self.do(tax_roll.record_board_action, self.violation, "clerk", **inputs)

    def pay_costs(self, random):
        amount = min(dollars(random), self.violation.payable)
        self.do(
            record_cost_payment,
            self.violation,
            amount=amount,
            on=self.recently(random),
            reference="Check",
        )
        self.till["received"] += amount

    def share(self, random):
        inputs = {
            "kind": "off_site",
            "work": "A pipe",
            "cost": dollars(random),
            "acres": Decimal(1),
            "of_acres": Decimal(1),
        }
        self.do(charges.charge_share, self.site, **inputs)

    def pay_share(self, random):
        amount = min(dollars(random), charges.owed(self.site))
        self.do(
            charges.record_charge_payment,
            self.site,
            amount=amount,
            on=self.recently(random),
            reference="Check",
        )
        self.till["received"] += amount

    def drop_share(self, random):
        entry = one_of(self.site.charges.filter(kind="off_site", reversal=None), random)
        self.do(charges.reverse_charge, self.site, entry=entry, reason="Not built.")

    def move(self, random):
        payment = one_of(self.site.charges.filter(kind="payment", reversal=None), random)
        inputs = {"payment": f"off_site-{payment.pk}", "to": self.violation.case.number, "toward": "costs"}
        self.do(acts.transfer_payment, self.site, reason="Wrong case.", **inputs)

    def refund(self, random):
        owed = [
            (holder, *item)
            for holder in (self.site, self.violation)
            for item in acts.surpluses(holder).items()
        ]
        subject, ledger, amount = one_of(owed, random)
        self.do(acts.record_refund, subject, ledger=ledger, amount=amount, on=today(), reference="Check")
        self.till["received"] -= amount

    # The land

    def split(self, random):
        parcel = self.site.case.site.parcels.last().number
        self.do(
            transfers.split_parcel,
            self.site,
            parcel=parcel,
            lots=[f"181-0{random.randrange(1000):03}-00-001 Lot"],
        )

    def sell(self, random):
        buyer = {"name": f"Buyer {random.randrange(99)}", "address": "1 Road", "on": today()}
        self.do(transfers.change_owner, self.site, takes_over=random.choice(["", "", "all", "none"]), **buyer)

    def take_over(self, random):
        sale, practice = (
            one_of(takeovers.unsettled_sales(self.site), random),
            one_of(self.site.practices.all(), random),
        )
        self.do(
            takeovers.record_takeover, self.site, sale=sale, takes_over="some", practices=[str(practice.pk)]
        )

    def hand_over(self, random):
        party = {"kind": "association", "name": f"Association {random.randrange(99)}", "address": "2 Road"}
        self.do(upkeep.pass_responsibility, self.site, on=today(), evidence=self.scan, **party)

    def log(self, random):
        entry = {"at": time(8), "inspector": "Foreman", "phase": "Grading", "findings": "Sound."}
        self.do(log.add_log_entry, self.site, on=self.recently(random), **entry)

    def rain(self, random):
        self.do(log.record_rain, self.site, inches=Decimal(1), on=self.recently(random), at=time(6))

    def complete(self, random):
        self.do(notices.notify_completion, self.site, completed_on=self.recently(random))

    def inspect(self, random):
        self.story.inspect("construction", random.choice(["", "Silt."]), confirmed=True)

    def ask_extension(self, random):
        self.do(extensions.request_extension, self.site, until=today() + 400 * DAY, progress="Half.")

    def extend(self, random):
        self.do(
            extensions.decide_extension,
            self.site,
            progress="yes",
            reasons="Seen.",
            until=today() + random.randrange(200, 400) * DAY,
        )

    # Orders and the appeal

    def stop(self, random):
        self.do(
            orders.stop_work,
            self.violation,
            kind="cease",
            activity="Grading.",
            issued_on=self.recently(random),
        )

    def serve(self, random):
        order = one_of(self.violation.in_force.filter(served_on=None), random)
        self.do(service.record_service, self.violation, order=order, served_how="hand", served_on=today())

    def retract(self, random):
        order = one_of(self.violation.in_force.filter(kind="cease"), random)
        self.do(orders.retract_order, self.violation, order=order, reasons="Put right.")

    def reinspect(self, random):
        self.do(
            compliance.record_reinspection,
            self.violation,
            on=today(),
            found=random.choice(["continues", "continues", "corrected"]),
            notes="Seen.",
        )

    def refer(self, random):
        self.do(court.refer_to_attorney, self.violation, request="A forfeiture.")

    def set_hearing(self, random):
        self.do(
            scheduling.set_hearing,
            self.appeal,
            "clerk",
            on=today() + 10 * DAY,
            at=time(18),
            place="Village Hall",
        )

    def serve_hearing(self, random):
        self.do(scheduling.serve_hearing_notice, self.appeal, how="mailed", on=today())

    def agree(self, random):
        self.do(
            more_time.agree_to_extension,
            self.appeal,
            until=today() + random.randrange(16, 60) * DAY,
            document=self.scan,
        )

    def withdraw(self, random):
        self.do(filing.withdraw_appeal, self.appeal, document=self.scan)


MONEY = (
    "post renew release warn draw mail cost reverse_cost take bill board pay_costs share pay_share "
    "drop_share move refund"
)
LAND = "split sell take_over hand_over log rain complete inspect ask_extension extend"
DISPUTES = "stop serve retract reinspect refer set_hearing serve_hearing agree withdraw"
ACTIONS = f"{MONEY} {MONEY} {LAND} {DISPUTES}".split()
# Facts with their own dates, none of which depends on another, so they may be entered in any order.
COMMUTING = ["post", "cost", "share", "log", "rain", "split", "inspect", "refer", "ask_extension", "agree"]
