"""Photographs' previews, and files that are not what their names say."""

from io import BytesIO

import pytest
from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image
from pillow_heif import register_heif_opener

from casework.documents.photographs import PhotographsField
from casework.documents.uploads import UploadField

register_heif_opener()
pytestmark = pytest.mark.django_db


def saved(image, name, **options):
    image.save(file := BytesIO(), Image.registered_extensions()[name[name.index(".") :].lower()], **options)
    return SimpleUploadedFile(name, file.getvalue())


def shown(upload):
    [document] = PhotographsField().clean([upload])
    return Image.open(document.preview)


@pytest.mark.parametrize("name", ["IMG_0001.HEIC", "photo.jpg"])
def test_a_phones_photograph_is_shown_upright_and_without_its_location(name):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N"}
    preview = shown(saved(Image.new("RGB", (120, 60), "green"), name, exif=exif.tobytes()))
    assert (preview.format, preview.size, dict(preview.getexif())) == ("JPEG", (60, 120), {})


def test_a_64_megapixel_photograph_is_shown():
    assert shown(saved(Image.new("L", (9248, 6936), 128), "large.jpg")).size == (1600, 1200)


def test_a_larger_one_is_refused_before_it_is_opened():
    with pytest.raises(forms.ValidationError, match="more than 65 megapixels"):
        shown(saved(Image.new("P", (9000, 9000)), "huge.png"))


@pytest.mark.parametrize(("mode", "options"), [("RGBA", {}), ("LA", {}), ("P", {"transparency": 0})])
def test_what_is_transparent_is_shown_white(mode, options):
    assert shown(saved(Image.new(mode, (3300, 70)), "sketch.png", **options)).getpixel((5, 5)) == (255,) * 3


@pytest.mark.parametrize(
    ("name", "content", "really"),
    [
        ("plan.pdf", b"MZ\x90\0" + bytes(200), "a program"),
        ("plan.pdf", b"\x7fELF\x02\x01" + bytes(200), "a program"),
        ("notes.txt", b"#!/bin/sh\n", "a program"),
        ("plan.pdf", b"PK\x03\x04" + bytes(200), "a .zip file"),
        ("plan.jpg", b"%PDF-1.7\n", "a .pdf file"),
    ],
)
def test_a_file_that_is_not_what_its_name_says_is_refused(name, content, really):
    with pytest.raises(forms.ValidationError, match=f"is really {really}"):
        UploadField("File").clean(SimpleUploadedFile(name, content))


def test_text_that_only_starts_like_a_program_is_taken():
    assert UploadField("File").clean(SimpleUploadedFile("list.csv", b"MZ Builders,1\n")).size == 14
