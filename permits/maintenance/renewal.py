"""What runs with the land to a renewal: the signed agreement, its recordings and conditions set on appeal."""

from django.db.models import Q

from casework.acts.context import ActContext
from casework.acts.journal import Change
from casework.append_only import duplicate
from casework.cases.models import Audience
from permits.applications.models import Application
from permits.applications.state_machine import FILED
from permits.maintenance.agreements import filed_text, signed_agreement
from permits.maintenance.models import Agreement


def conditions_set_on_appeal(application: Application) -> list[str]:
    """Return the conditions from appeals and variances that any approval of this application must carry,
    beginning with those of the permits that it renews."""
    conditions = []
    for renewed in reversed(application.with_those_it_renews[1:]):
        if (approval := renewed.decision) and approval.on_appeal:  # in place of a disapproval
            conditions += approval.special_conditions
        conditions += renewed.appeal_conditions
    return list(dict.fromkeys([*conditions, *application.appeal_conditions]))


def filed_renewals(application: Application) -> list[Application]:
    """Return its renewals, each followed by its own. A draft stores no findings, so it is left out."""
    renewals = []
    for renewal in application.renewals.filter(state__in=FILED).select_related("case").order_by("id"):
        renewals += [renewal, *filed_renewals(renewal)]
    return renewals


def carry_over(earlier: Application, renewal: Application) -> None:
    """Copy the signed agreement and the recordings to a renewal. It never replaces what the renewal has of
    its own, so it can be repeated."""
    text = filed_text(renewal)
    rewritten = text and not earlier.case.documents.filter(sha256=text.sha256).exists()
    agreement = signed_agreement(earlier)
    if agreement and not (rewritten or signed_agreement(renewal)):
        document = duplicate(agreement.document, case=renewal.case, audience=Audience.RECORD)
        duplicate(agreement, application=renewal, document=document)
    signed = signed_agreement(earlier)
    for recording in earlier.recordings.filter(~Q(easement="") | Q(agreement=None) | Q(agreement=signed)):
        copy = renewal.recordings.filter(easement=recording.easement).last()
        copy = copy or renewal.recordings.create(easement=recording.easement)
        if not copy.recorded_on and (recording.easement or not rewritten):
            copy.document_number, copy.recorded_on = recording.document_number, recording.recorded_on
            copy.agreement = None if recording.easement else signed_agreement(renewal)
            copy.save()


def put_away_copied_agreement(ctx: ActContext, renewal: Application) -> None:
    """Hide from all but the office the file that `carry_over` copied for a permit that has been struck."""
    assert ctx.struck is not None
    changes = (Change(*stored) for stored in ctx.struck.changes)
    made = (change.after for change in changes if change.model == Agreement._meta.label and not change.before)
    copies = ctx.case.documents.filter(pk__in=[row["document_id"] for row in made if row])
    copies.update(struck_on=ctx.today, audience=Audience.OFFICE)
