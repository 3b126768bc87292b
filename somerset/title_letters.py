"""What a title company asks about a parcel, answered in one letter that is kept."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django import forms
from django.core.files.base import ContentFile
from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import COUNTER, User
from casework.cases.fields import PARCEL
from casework.cases.models import COMPLAINT, Audience, Case, Parcel, Site
from casework.cases.state_machine import STRUCK
from casework.documents.uploads import store
from casework.documents.views import download
from casework.forms import ProseField
from casework.ledger.ledgers import all_ledgers
from casework.letters.issuing import Addressee, print_pdf
from casework.localtime import today
from casework.pages import Refused, page_of
from casework.village.settings import setting
from casework.words import day, money
from enforcement.models import Violation, on_the_roll
from permits.applications.models import Application
from permits.construction.models import Lot
from permits.inspections.models import CorrectiveAction
from permits.land.models import Layer, mapped
from permits.maintenance.responsibility import authority_over, keepers
from somerset.models import TitleLetter


def _with_its_parents(parcel: str) -> QuerySet[Parcel]:
    """Return the parcel and any that it was split from, since what binds that land binds the lot."""
    parents = Lot.objects.filter(parcel__number=parcel).values("split_from")
    return Parcel.objects.filter(Q(number=parcel) | Q(pk__in=parents))


def cases_on(parcel: str) -> QuerySet[Case]:
    """Return the filed cases that bind a parcel, other than complaints and struck cases."""
    sites = Site.objects.filter(parcels__in=_with_its_parents(parcel))
    return Case.objects.filter(site__in=sites, number__isnull=False).exclude(
        Q(state=STRUCK) | Q(kind=COMPLAINT)
    )


def _permits(application: Application) -> Iterator[str]:
    if application.is_listed:
        return
    permits = "".join(
        f" A permit was granted on {day(permit.issued_on)}, to run through {day(permit.valid_through)}."
        for permit in application.permits.filter(voided_on=None)
    )
    yield f"{application.case}. Its status today: {application.case.status.lower()}.{permits}"


def _recordings(application: Application) -> Iterator[str]:
    number = application.case.number
    for recording in application.recordings.all():
        if recording.recorded_on:
            yield f"{recording}: document {recording.document_number}, recorded {day(recording.recorded_on)} ({number})."
        else:
            yield f"{recording} is required, and the Village has no record that it was recorded ({number})."
    if application.is_listed and (authority := authority_over(application)).binds:
        yield f"Its practices are kept under {authority} ({number})."


def _responsible_parties(application: Application) -> Iterator[str]:
    number = application.case.number
    if party := application.responsibilities.last():
        yield f"{party.name}, since {day(party.since)} ({number})."
    elif application.is_listed:
        yield f"The Village does not know who maintains {application.case}."
    for keeper, practices in keepers(application).items():
        yield f"{keeper.name}, for {', '.join(map(str, practices))} ({number})."


def _outstanding(cases: QuerySet[Case]) -> Iterator[str]:
    for violation in Violation.objects.filter(case__in=cases, state=Violation.State.OPEN):
        orders = "".join(f" {order}." for order in violation.in_force)
        yield f"Violation {violation.case.number}, since {day(violation.began_on)}.{orders}"
    open_actions = CorrectiveAction.objects.filter(inspection__application__case__in=cases, closed_on=None)
    numbers = open_actions.order_by().values_list("inspection__application__case__number", flat=True)
    for number in numbers.distinct():
        yield f"An inspection called for a corrective action that is not yet closed ({number})."


def _charges(parcel: str, cases: QuerySet[Case], applications: list[Application]) -> Iterator[str]:
    for application in applications:
        for ledger in (all_ledgers()["fee"], all_ledgers()["off_site"]):
            if (owed := ledger.balance(application)) > 0:
                yield f"{money(owed)} is unpaid for {ledger.toward} ({application.case.number})."
    for violation in Violation.objects.filter(case__in=cases):
        if violation.owed > 0:
            billed = f"billed on {day(violation.billed_on)}" if violation.billed_on else "not yet billed"
            yield (
                f"Pending: {money(violation.owed)} of the Village's costs, {billed}, which the Board may place on "
                f"the tax roll ({violation.case.number})."
            )
    for item in on_the_roll().filter(parcel__in=_with_its_parents(parcel)):
        if item.unpaid > 0:
            yield (
                f"{money(item.unpaid)} was placed on the {item.year} tax roll for parcel {item.parcel}. The "
                "tax bill shows whether it has been paid."
            )


def findings_on(parcel: str) -> dict[str, list[str]]:
    """Return what the records show of a parcel, as sentences under each heading of the letter."""
    cases = cases_on(parcel)
    applications = list(Application.objects.filter(case__in=cases).select_related("case").order_by("id"))
    return {
        "Applications and permits": [line for application in applications for line in _permits(application)],
        "Maintenance agreements and easements": [
            line for application in applications for line in _recordings(application)
        ],
        "Responsible for maintenance": [
            line for application in applications for line in _responsible_parties(application)
        ],
        "Open violations and corrective actions": list(_outstanding(cases)),
        "Unpaid and pending charges": list(_charges(parcel, cases, applications)),
    }


def _county_listing(parcel: str) -> str:
    """Return a sentence on what the county's file says of a parcel, or nothing if no file is loaded."""
    parcels = mapped(Layer.Kind.PARCELS)
    if listing := parcels.filter(name=parcel).first():
        return f"The county lists it as {listing.address or 'having no address'}, owned by {listing.owner}. "
    return "The county's file does not have it. " if parcels.exists() else ""


class TitleLetterForm(forms.Form):
    parcel = forms.CharField(label="Parcel number", max_length=40, help_text="Such as 181-1020-10-000.")
    asked_by = forms.CharField(label="Who is asking?", max_length=200)
    address = ProseField("Their mailing address", rows=3, max_length=300, required=False)
    reference = forms.CharField(label="Their file number", max_length=60, required=False)
    checked = forms.BooleanField(
        label="I have checked the parcel number", required=False, widget=forms.HiddenInput
    )

    def clean_parcel(self) -> str:
        if not (typed := PARCEL.fullmatch(self.cleaned_data["parcel"])):
            raise forms.ValidationError("Enter one parcel number. It has 12 digits, such as 181-1020-10-000.")
        return "-".join(typed.groups())

    def clean(self) -> None:
        """Ask staff to confirm a parcel that has no case. A wrong digit would otherwise get a clean bill."""
        parcel = self.cleaned_data.get("parcel")
        if parcel and not self.cleaned_data.get("checked") and not cases_on(parcel).exists():
            self.fields["checked"].widget = forms.CheckboxInput()
            self.add_error(
                "checked",
                f"No case is filed under {parcel}, so the letter will say that nothing is on record. "
                f"{_county_listing(parcel)}Check the number, and check this box to go on.",
            )


@setting("title-letter", "Title letters", by=COUNTER, form=TitleLetterForm, rows=TitleLetter.objects.all)
def write_title_letter(by: User, form: TitleLetterForm) -> str:
    answers: dict[str, Any] = form.cleaned_data
    parcel, asked_by = answers["parcel"], answers["asked_by"]
    if cases_on(parcel).exclude(pk__in=Case.objects.open_to_office(by)).exists():
        raise Refused("A case on this parcel names you, so another member of staff must write its letter.")
    context = answers | {
        "addressee": Addressee(asked_by, answers["address"], ""),
        "findings": findings_on(parcel),
        "signer": by,
        "signed_as": next(role.label for role in by.offices if role in COUNTER),
    }
    pdf = print_pdf("Storm water status of a parcel", "somerset/letters/title.html", context)
    document = store(ContentFile(pdf, f"Parcel {parcel} on {today()}.pdf"))
    document.audience = Audience.RECORD
    document.save()
    TitleLetter.objects.create(parcel=parcel, asked_by=asked_by, dated=today(), by=by, pdf=document)
    return f"The letter on parcel {parcel} is written and kept. Download it from the list below, and send it."


@allow(*COUNTER)
def title_letters(request: SignedInRequest) -> HttpResponse:
    """Show the form that writes a title letter, and the letters written so far."""
    prefilled = replace(
        write_title_letter, start=lambda: {"initial": {"parcel": request.GET.get("parcel", "")}}
    )
    letters = page_of(request, TitleLetter.objects.all(), 10)
    return prefilled.page(
        request,
        "title_letters",
        template="somerset/title_letters.html",
        button="Write the letter",
        page=letters,
    )


@allow(*COUNTER)
def title_letter(request: SignedInRequest, pk: int) -> FileResponse:
    """Send the PDF that was kept of a title letter."""
    return download(get_object_or_404(TitleLetter, pk=pk).pdf)
