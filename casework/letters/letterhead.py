"""What stands at the head and the foot of every letter."""

from django.http import FileResponse, HttpResponse

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.letters.forms import LetterheadForm
from casework.letters.issuing import Addressee, pdf_download
from casework.village.models import Letterhead, OfficeChange
from casework.village.settings import setting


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
    return save_letterhead.page(request, "letterhead", template="casework/village/letterhead.html")


@allow(*save_letterhead.by)
def sample_letter(request: SignedInRequest) -> FileResponse:
    addressee = Addressee("Sample Addressee", "1 Sample Street\nSomerset, WI 54025", "")
    return pdf_download("Sample letter", "casework/letters/sample.html", {"addressee": addressee})
