"""What stands at the head and the foot of every letter."""

from base64 import b64encode
from io import BytesIO

from django import forms
from django.http import FileResponse, HttpResponse
from PIL import Image

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.documents.uploads import UploadField
from casework.letters.issuing import Addressee, pdf_download
from casework.village.models import Letterhead, OfficeChange
from casework.village.settings import setting

LOGO_PX, MOST_PIXELS = 260, 25_000_000


class LetterheadForm(forms.ModelForm):
    picture = UploadField(
        "Logo", types=("png", "jpg", "jpeg"), most_mb=5, required=False, help_text="PNG or JPEG, up to 5 MB."
    )
    no_logo = forms.BooleanField(label="Print no logo", required=False)
    field_order = ["line", "picture", "no_logo"]

    class Meta:
        model = Letterhead
        fields = ["line", "signer", "signer_title"]

    def clean_picture(self) -> str:
        if not (document := self.cleaned_data["picture"]):
            return ""
        try:
            with document.file.open("rb") as file, Image.open(file) as given:
                if given.width * given.height > MOST_PIXELS:
                    raise forms.ValidationError("Use a picture of under 25 million pixels.")
                logo = given.convert("RGBA")
        except (OSError, Image.DecompressionBombError):
            raise forms.ValidationError("That picture could not be read. Save it again as PNG.") from None
        logo.thumbnail((LOGO_PX, LOGO_PX))
        logo.quantize().save(small := BytesIO(), "PNG", optimize=True)
        return f"data:image/png;base64,{b64encode(small.getvalue()).decode()}"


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
