"""What is signed and recorded runs with the land, so a renewal need not do it again."""

from django.db.models import Q

from permits.applications.models import Application
from permits.maintenance.provisions import filed_text, signed_agreement
from somerset.core.cases.models import Audience
from somerset.core.records import duplicate


def carry_over(earlier: Application, renewal: Application) -> None:
    """It never replaces what the renewal has of its own, so it can be repeated."""
    text = filed_text(renewal)
    rewritten = text and not earlier.case.documents.filter(sha256=text.sha256).exists()
    agreement = signed_agreement(earlier)
    if agreement and not (rewritten or signed_agreement(renewal)):
        document = duplicate(agreement.document, case=renewal.case, audience=Audience.RECORD)
        duplicate(agreement, application=renewal, document=document)
    signed = signed_agreement(earlier)
    for each in earlier.recordings.filter(~Q(easement="") | Q(agreement=None) | Q(agreement=signed)):
        row = renewal.recordings.filter(easement=each.easement).last()
        row = row or renewal.recordings.create(easement=each.easement)
        if not row.recorded_on and (each.easement or not rewritten):
            row.document_number, row.recorded_on = each.document_number, each.recorded_on
            row.agreement = None if each.easement else signed_agreement(renewal)
            row.save()
