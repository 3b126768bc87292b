"""Photographs. The original goes on the record; pages and letters show a smaller copy with no location
data."""

from base64 import b64encode
from io import BytesIO
from typing import IO, Any

from django import forms
from django.core.files import File
from django.core.files.base import ContentFile
from PIL import Image, ImageOps

from somerset.core.cases.models import Document
from somerset.core.cases.uploads import UploadsField, store

MOST_PIXELS, MOST_PHOTOGRAPHS = 64_000_000, 20
SHOWN_PX, PRINTED_PX = 1600, 640


def _redrawn(file: IO[bytes], longest_px: int) -> bytes:
    with Image.open(file, formats=("JPEG", "PNG", "WEBP")) as image:
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        image.thumbnail((longest_px, longest_px))
        upright = ImageOps.exif_transpose(image).convert("RGB")
    upright.info.clear()
    upright.save(saved := BytesIO(), "JPEG", quality=80)
    return saved.getvalue()


def store_photograph(file: File) -> Document:
    try:
        preview = _redrawn(file.open("rb"), SHOWN_PX)
    except Image.DecompressionBombError:
        raise forms.ValidationError(
            f"{file.name} has more than 64 megapixels. Send a smaller copy."
        ) from None
    except (OSError, ValueError, SyntaxError):
        raise forms.ValidationError(
            f"{file.name} is not a photograph that we can read. Use JPEG or PNG."
        ) from None
    document = store(file)
    document.preview.save("preview", ContentFile(preview))
    return document


def copy_without_location(document: Document) -> Document:
    """For another case, whose parties should learn neither where it was taken from nor its file's name."""
    with document.preview.open("rb") as file:
        return store_photograph(ContentFile(file.read(), "Photograph.jpg"))


def printed(document: Document) -> str:
    """As an address that a PDF can hold."""
    with document.preview.open("rb") as file:
        return f"data:image/jpeg;base64,{b64encode(_redrawn(file, PRINTED_PX)).decode()}"


class PhotographsField(UploadsField):
    def __init__(self, label: str = "Photographs") -> None:
        hint = f"Up to {MOST_PHOTOGRAPHS}, each up to 25 MB."
        super().__init__(
            label, types=("jpg", "jpeg", "png", "webp"), most_mb=25, required=False, help_text=hint
        )

    def clean(self, value: Any) -> list[Document]:
        batch = super().clean(value[:MOST_PHOTOGRAPHS])
        if len(value) > MOST_PHOTOGRAPHS:
            batch.refusals.append(
                f"Only the first {MOST_PHOTOGRAPHS} are kept. Send the form again to go on with those."
            )
        if batch.refusals:
            raise forms.ValidationError(batch.refusals)
        return batch.documents

    def take(self, file: File) -> Document:
        return store_photograph(file)
