"""Downloading a letter, and setting the letterhead."""

from io import BytesIO

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.cases.models import Case, audiences
from casework.documents.views import download
from casework.letters.forms import LetterheadForm
from casework.letters.issuing import Addressee, pdf_download, pdf_of, stamped_void
from casework.letters.models import Letter
from casework.village.models import Letterhead, OfficeChange
from casework.village.settings import setting
from ordinance.names import NAMES


@setting(
    "letterhead",
    "Letterhead",
    by=(Role.CLERK,),
    form=LetterheadForm,
    start=lambda: {"instance": Letterhead.current()},
)
def save_letterhead(by: User, form: LetterheadForm) -> str:
    answers = form.cleaned_data
    form.instance.logo = "" if answers["no_logo"] else answers["picture"] or form.instance.logo
    form.save()
    OfficeChange.objects.create(by=by, text="The letterhead was changed.")
    return "Saved. Letters from now on use it, and those already issued do not change."


@allow(*save_letterhead.by)
def letterhead(request: SignedInRequest) -> HttpResponse:
    return save_letterhead.page(request, "letterhead", template="casework/letters/letterhead.html")


@allow(*save_letterhead.by)
def sample_letter(request: SignedInRequest) -> FileResponse:
    """Download a sample on the letterhead, to try in a window envelope."""
    addressee = Addressee("Sample Addressee", f"1 Sample Street\n{NAMES.last_address_line}", "")
    return pdf_download("Sample letter", "casework/letters/sample.html", {"addressee": addressee})


@allow(SIGNED_IN)
def letter(request: SignedInRequest, pk: int) -> FileResponse:
    """Download a letter, for a user who is in its audience."""
    issued = get_object_or_404(Letter, pk=pk, case__in=Case.objects.visible_to(request.user))
    if issued.audience not in audiences(issued.case.roles_of(request.user)):
        raise Http404
    return letter_file(issued)


def letter_file(letter: Letter) -> FileResponse:
    """Serve a letter's PDF, which is stamped void if the letter was voided."""
    if letter.voided_on:
        return FileResponse(
            BytesIO(stamped_void(letter)),
            as_attachment=True,
            filename=f"VOID {letter.case.number} {letter}.pdf",
        )
    return download(pdf_of(letter))
