"""Forms for writing a letter, recording its return, and setting the letterhead."""

from base64 import b64encode
from io import BytesIO

from django import forms
from PIL import Image

from casework.acts.forms import ActForm
from casework.documents.uploads import UploadField
from casework.forms import PastDayField, ProseField
from casework.village.models import Letterhead
from casework.words import day


class LetterForm(ActForm):
    button = "Issue the letter"
    name = forms.CharField(label="To", max_length=200)
    address = ProseField("Mailing address", rows=3, max_length=300)
    email = forms.EmailField(
        label="E-mail address",
        max_length=254,
        required=False,
        help_text="With none, the letter joins today's mail.",
    )
    heading = forms.CharField(label="Subject", max_length=120)
    text = ProseField("The letter", rows=10, wording="finding")
    enclosure = UploadField("Enclosure", required=False)

    def prepare(self) -> None:
        self.initial = self.subject.addressee._asdict()


class ReturnForm(ActForm):
    button = "Record it"
    on = PastDayField("Day it came back")
    why = forms.CharField(label="What does the envelope say?", max_length=200)
    post_to = ProseField(
        "Name and address to try now",
        rows=4,
        max_length=400,
        required=False,
        help_text="Put the name on the first line. Leave it empty to send nothing more.",
    )

    def prepare(self) -> None:
        letter = self.pick(self.subject.case.letters.filter(voided_on=None))
        self.about, self.chosen = f"{letter}, {day(letter.dated)}", {"letter": letter}

    def clean_post_to(self) -> str:
        post_to: str = self.cleaned_data["post_to"]
        if len(post_to.splitlines()) == 1:
            raise forms.ValidationError("Put the name on the first line, and the address below it.")
        return post_to


LOGO_PX, MOST_PIXELS = 260, 25_000_000


class LetterheadForm(forms.ModelForm):
    picture = UploadField(
        "Logo",
        types=("png", "jpg", "jpeg"),
        most_mb=5,
        required=False,
        help_text="PNG or JPEG, up to 5 MB. It also stands at the top of every page.",
    )
    no_logo = forms.BooleanField(label="Print no logo", required=False)
    field_order = ["line", "picture", "no_logo"]

    class Meta:
        model = Letterhead
        fields = ["line", "signer", "signer_title"]

    def clean_picture(self) -> str:
        """Return the logo, made small, as a data URL. It is blank if none was uploaded."""
        if not (document := self.cleaned_data["picture"]):
            return ""
        try:
            with document.file.open("rb") as file, Image.open(file) as picture:
                if picture.width * picture.height > MOST_PIXELS:
                    raise forms.ValidationError("Use a picture of under 25 million pixels.")
                logo = picture.convert("RGBA")
        except (OSError, Image.DecompressionBombError):
            raise forms.ValidationError("That picture could not be read. Save it again as PNG.") from None
        logo.thumbnail((LOGO_PX, LOGO_PX))
        logo.quantize().save(small := BytesIO(), "PNG", optimize=True)
        return f"data:image/png;base64,{b64encode(small.getvalue()).decode()}"
