"""The application, its contacts and its pre-application meeting."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from django.db import models
from django.utils.timezone import localdate

from casework.accounts.models import Role
from casework.append_only import AppendOnlyModel, last_of
from casework.cases.models import Task
from casework.cases.subjects import Subject
from casework.editions.history import edition_named
from casework.ledger.models import LedgerEntry
from casework.letters.issuing import Addressee
from casework.people.models import Details, Person
from casework.query_cache import cached
from permits.fees.rates import FeeRate
from standards.questions.subjects import SUBJECTS

if TYPE_CHECKING:
    from permits.decisions.models import Decision, Permit
    from permits.maintenance.models import Practice
    from permits.plans.models import PlanVersion
    from permits.review.models import InformationRequest

KIND = "application"
FEE, OFF_SITE = "fee", "off_site"  # its accounts in the ledger
# The kind of case whose site has practices and no permit. It keeps the same rows of upkeep.
LISTING = "listing"
ADOPTED = ("accepted", "approved")  # the rulings that make a modification part of the approved plan


class State(models.TextChoices):
    DRAFT = "draft"
    DISCARDED = "discarded"
    INCOMPLETE = "incomplete", "Filed, not yet complete"
    UNDER_REVIEW = "under_review", "Under review"
    AWAITING_INFORMATION = "awaiting_information", "Waiting for information"
    APPROVED = "approved", "Approved, permit not yet issued"
    PERMITTED = "permitted", "Permit issued"
    DEEMED_APPROVED = "deemed_approved", "Deemed approved"
    DISAPPROVED = "disapproved"
    WITHDRAWN = "withdrawn"
    STRUCK = "struck", "Entered in error"
    LISTED = "listed", "In the inventory"


class Application(Subject):
    """An application for a permit, from its draft to the upkeep of what was built. A site that is only listed
    in the inventory has one too, in the state `LISTED`."""

    state = models.CharField(max_length=24, choices=State, default=State.DRAFT, db_index=True)
    description = models.TextField(blank=True)
    applicant = models.ForeignKey(Person, models.PROTECT, null=True, related_name="applications")
    filed_by = models.CharField(max_length=200, blank=True)  # set once the permit has passed to another
    working_data = models.JSONField(null=True)  # plan data that the applicant has not yet sent
    shown_on = models.JSONField(default=dict)  # each pond's or device's document and sheet, by its name
    stamp_places = models.JSONField(default=dict)  # staff's choices, for "every" sheet or a "document sheet"
    screening = models.JSONField(default=dict)  # the answers to "Do I need a permit?"
    on_paper = models.BooleanField(default=False)
    imported = models.BooleanField(default=False)  # from the old register, with no plan, fee or meeting
    copied_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="copies")
    renews = models.ForeignKey("self", models.PROTECT, null=True, related_name="renewals")
    waived_items = models.JSONField(default=list)  # documents that the Village has excused, 15-8-9(b)
    alternative_submittals = models.TextField(blank=True)

    # When each part really arrived (15-8-8(b)(2)). The fee's date comes from the ledger.
    form_received_on = models.DateField(null=True)
    plan_received_on = models.DateField(null=True)
    agreement_received_on = models.DateField(null=True)
    complete_on = models.DateField(null=True)
    appeal_conditions = models.JSONField(default=list)  # set on appeal or with a variance, for any approval
    restraints = models.JSONField(default=dict)  # the orders in force, which bind a later permit too
    remanded_on = models.DateField(null=True)  # review starts afresh from this day

    # Fixed at filing.
    fee_edition_key = models.TextField(null=True)  # noqa: DJ001  # blank is the first edition; null, no fee
    strict_deemed_approval = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.case)

    @property
    def addressee(self) -> Addressee:
        return self.applicant.addressee if self.applicant else Addressee("", "", "")

    @property
    def applicant_name(self) -> str:
        return self.addressee.name

    @property
    def fee_rate(self) -> FeeRate | None:
        """Return the rate under which it was filed, if it was charged a fee."""
        return None if self.fee_edition_key is None else FeeRate.of(edition_named(self.fee_edition_key))

    @property
    def ledger(self) -> models.QuerySet[LedgerEntry]:
        """Return the entries in the fee's account."""
        return LedgerEntry.objects.filter(case=self.case_id, account=FEE)

    @property
    def charges(self) -> models.QuerySet[LedgerEntry]:
        """Return the entries in the account of off-site costs, which starts no clock."""
        return LedgerEntry.objects.filter(case=self.case_id, account=OFF_SITE)

    @property
    def is_filed(self) -> bool:
        return self.form_received_on is not None or self.is_listed

    @property
    def is_listed(self) -> bool:
        return self.state == State.LISTED

    @property
    def is_outside_the_chapter(self) -> bool:
        """Say whether this is a listed site that no agreement brings under the Chapter."""
        if not self.is_listed:
            return False
        authority = self.authorities.last()
        return authority is None or not authority.is_the_chapters

    @property
    def with_those_it_renews(self) -> list[Application]:
        """Return this application, then the one that it renews, and so on back to the first."""
        return [self, *(self.renews.with_those_it_renews if self.renews else ())]

    @property
    def subjects_left(self) -> set[str]:
        """Return the keys of the pages of plan data that need an answer, and have none yet."""
        answered = self.working_data or {}
        return {key for key, subject in SUBJECTS.items() if not (subject.optional or key in answered)}

    @property
    @cached
    def meeting(self) -> Meeting | None:
        return self.meetings.last()

    @property
    @cached
    def has_met(self) -> bool:
        return self.meetings.filter(held_on__isnull=False).exists()

    @property
    @cached
    def plan(self) -> PlanVersion | None:
        """Return the latest plan version, whether or not it is approved."""
        return self.versions.last()

    @property
    def plan_to_build_on(self) -> PlanVersion | None:
        """Return the version that the next one changes. Under a permit, that is never one that was refused
        or that nobody will rule on."""
        return (self.permit and plan_to_rule_on(self)) or self.approved_plan or self.plan

    @property
    def changed_parts(self) -> set[str]:
        """Return where the working copy differs from the Village's version: the documents' items, and
        "data"."""
        if (plan := self.plan_to_build_on) is None:
            return set()
        files = self.plan_documents.values_list("item", "document", "engineer_name", "license_number")
        differing = set(files.filter(version=None)) ^ set(files.filter(version=plan))
        parts = {item for item, *_ in differing}
        if self.working_data != plan.data:
            parts.add("data")
        return parts

    @property
    def differs_from_plan(self) -> bool:
        """Say whether the working copy holds a change, or an answer to a comment, that has not been sent."""
        unsent_answers = self.comments.filter(replies__from_applicant=True, replies__sent_on=None)
        return self.plan is not None and (bool(self.changed_parts) or unsent_answers.exists())

    @property
    def has_changes_to_send(self) -> bool:
        """Say whether the applicant has unsent changes, and may still send them. An application that came on
        paper has no working copy until someone starts one."""
        may_send = (
            self.permit.is_open if self.permit else not (self.decision or self.state == State.WITHDRAWN)
        )
        is_started = self.working_data is not None or self.plan_documents.filter(version=None).exists()
        return may_send and is_started and self.differs_from_plan

    @property
    @cached
    def every_request(self) -> list[InformationRequest]:
        return list(self.requests.select_related("answer"))

    @property
    def open_request(self) -> InformationRequest | None:
        """Return the latest request for information that has been neither answered nor ended by a remand."""
        return last_of(request for request in self.every_request if not (request.answer_id or request.lapsed))

    @property
    @cached
    def decision(self) -> Decision | None:
        """Return the decision that stands, which is the latest that is not void."""
        return self.decisions.filter(voided_on=None).last()

    @property
    @cached
    def permit(self) -> Permit | None:
        """Return the latest permit that is not void, even if it has expired or ended."""
        return self.permits.filter(voided_on=None).select_related("decision").last()

    @property
    @cached
    def has_as_built(self) -> bool:
        return self.as_builts.exists()

    @property
    def current_practices(self) -> models.QuerySet[Practice]:
        return self.practices.filter(retired_on=None)

    @property
    def still_to_record(self) -> models.QuerySet[Task]:
        """Return the applicant's open duties to record a document with the Register of Deeds."""
        return Task.targets.filter(
            case=self.case, clock="recording", role=Role.APPLICANT, state__in=Task.OPEN
        )

    @property
    def maintained_since(self) -> date | None:
        """Return the day on which reports and inspections began to recur. An imported site counts from no
        earlier than its import, because the old register does not say which were made, nor always that a
        permit ended."""
        if self.is_listed:
            return localdate(self.case.opened_at)
        if (permit := self.permit) is None or not self.imported:
            return permit.ended_on if permit else None
        if permit.ended_on or (permit.expired and self.responsibilities.exists()):
            return max(permit.ended_on or permit.valid_through, localdate(self.case.opened_at))
        return None

    @property
    @cached
    def modified_plans(self) -> list[PlanVersion]:
        """Return the plan versions that were sent as modifications, whatever the ruling on them."""
        return list(self.versions.exclude(modification=None).select_related("modification").defer("data"))

    @property
    @cached
    def approved_plan(self) -> PlanVersion | None:
        """Return the version that may be built: the last adopted modification, or else the one that the
        permit was issued on."""
        modified = last_of(plan for plan in self.modified_plans if plan.modification.outcome in ADOPTED)
        return modified or (self.decision.version if self.permit and self.decision else None)


def plan_to_rule_on(application: Application) -> PlanVersion | None:
    """Return the modification that awaits the Building Inspector's ruling, with no query of its own."""
    plans = application.modified_plans
    return last_of(plan for plan in plans if plan.modification.outcome in plan.modification.OPEN)


class Contact(models.Model):
    """One of the five contacts that a plan must name (15-8-9(a)(1))."""

    class Part(models.TextChoices):
        LANDOWNER = "landowner"
        DEVELOPER = "developer"
        ENGINEER = "engineer", "Project engineer"
        INSTALLER = "installer", "Responsible for installation"
        MAINTAINER = "maintainer", "Responsible for maintenance"

    application = models.ForeignKey(Application, models.PROTECT, related_name="contacts")
    part = models.CharField(max_length=12, choices=Part)
    person = models.ForeignKey(Person, models.PROTECT, related_name="contacts")
    # A buyer is not one of the case's parties, who may read only their name and mailing address.
    is_a_buyer = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["application", "part"], name="one_contact_a_part")]

    @property
    def details(self) -> Details:
        """What the case's parties may read of them."""
        details = self.person.details
        return Details(details.name, details.address) if self.is_a_buyer else details


class FormerPermittee(AppendOnlyModel):
    """Someone who held the permit until it passed to another."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="former_permittees")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    passed_on = models.DateField()  # the first day on which it was another's

    class Meta:
        ordering = ["id"]


def contacts_in_order(application: Application) -> list[tuple[Contact.Part, Contact | None]]:
    """Return each of the five parts with its contact, or with None if it has none yet."""
    contacts = {contact.part: contact for contact in application.contacts.select_related("person")}
    return [(part, contacts.get(part)) for part in Contact.Part]


class Meeting(models.Model):
    """The pre-application meeting, as it is requested, scheduled and held (15-8-7(c)(1)a)."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="meetings")
    requested_on = models.DateField(null=True)
    request = models.TextField(blank=True)
    phone = models.CharField(max_length=40, blank=True)
    scheduled_for = models.DateTimeField(null=True)
    place = models.CharField(max_length=200, blank=True)
    held_on = models.DateField(null=True)
    attendees = models.TextField(blank=True)
    notes = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
