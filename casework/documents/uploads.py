"""Receiving, checking and storing users' files. Every upload goes through here."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from hashlib import file_digest
from pathlib import PurePath
from typing import Any, NamedTuple

import filetype
from django import forms
from django.conf import settings
from django.core import signing
from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http import HttpRequest

from casework.cases.models import PICTURES, Audience, Document
from casework.disk import is_disk_full
from casework.localtime import now

DOCUMENT_TYPES = (
    *("pdf", "doc", "docx", "odt", "rtf", "txt", "xls", "xlsx", "ods", "csv", "json", "eml", "msg"),
    *("jpg", "jpeg", "png", "heic", "tif", "tiff", "dwg", "dxf", "hcp", "inp", "p8c", "mdb", "zip"),
)

PROGRAM_SIGNATURES = (b"\x7fELF", b"#!/", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
NO_ROOM = (
    "could not be kept, because the portal's disk is full. Tell the Village office, and try again later."
)
KEPT_FOR = timedelta(days=7)


class BoundedUploadHandler(TemporaryFileUploadHandler):
    """Stops writing at the limit, or on a full disk, but reads on, so that the other answers still arrive."""

    def __init__(self, request: HttpRequest | None = None, most_bytes: int | None = None) -> None:
        super().__init__(request)
        self.most_bytes = most_bytes or settings.MOST_UPLOAD_BYTES

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        if start <= self.most_bytes and not self.file.closed:
            try:
                super().receive_data_chunk(raw_data, start)
                self.file.flush()
            except OSError:
                with suppress(OSError):
                    self.file.close()

    def file_complete(self, file_size: int) -> UploadedFile | None:
        return (
            UnwrittenFile(name=self.file_name, size=file_size)
            if self.file.closed
            else super().file_complete(file_size)
        )


class UnwrittenFile(UploadedFile):
    """A file for which there was no room."""

    def close(self) -> None:
        pass


class AtomicFileStorage(FileSystemStorage):
    """Storage that leaves no partial file behind when a write fails."""

    def _save(self, name: str, content: File) -> str:
        try:
            saved: str = super()._save(name, content)  # type: ignore[misc]
        except OSError:
            self.delete(name)
            raise
        return saved


def _mismatched_type(file: File, suffix: str) -> str:
    """Return what a file's content shows it to be, or "" if that fits its name. A damaged file passes."""
    start = file.open("rb").read(8192)
    if start.startswith(PROGRAM_SIGNATURES) or (start.startswith(b"MZ") and b"\0" in start):
        return "a program"
    guessed = filetype.guess(start)
    if suffix == "pdf" and guessed and guessed.extension != "pdf":
        return f"a .{guessed.extension} file"
    return (
        f"a .{guessed.extension} file"
        if suffix in PICTURES and guessed and not filetype.is_image(start)
        else ""
    )


def store(file: File) -> Document:
    """Save a file as a document that is on no case yet."""
    digest = file_digest(file.open("rb"), "sha256").hexdigest()
    document = Document(name=file.name or "", size=file.size, sha256=digest)
    document.file.save("upload", file)
    return document


def discard_unclaimed() -> None:
    """Delete the old uploads that no case, form draft, seal or e-mail has claimed."""
    unclaimed = Document.objects.filter(
        case=None, form_drafts=None, seals=None, attachments=None, emails=None
    ).filter(uploaded_at__lt=now() - KEPT_FOR)
    for document in unclaimed.exclude(audience=Audience.RECORD):
        discard(document)


def discard(document: Document) -> None:
    """Delete an upload, but no stored file that another row shares, as a copied draft's or an e-mail's do."""
    others = Document.objects.exclude(pk=document.pk)
    if not others.filter(file=document.file.name).exists():
        document.file.delete(save=False)
    if document.preview and not others.filter(preview=document.preview.name).exists():
        document.preview.delete(save=False)
    document.delete()


def token_for(document: Document) -> str:
    """Return the signed token by which a form names a file that it has already uploaded."""
    return signing.dumps(document.pk, salt="upload")


class UploadWidget(forms.FileInput):
    """A file input that shows a file that was already uploaded, and sends its token back."""

    template_name = "casework/forms/upload.html"
    kept: Document | None = None

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        return files.get(name) or data.get(f"{name}_kept")

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        token = self.kept and token_for(self.kept)
        return super().get_context(name, value, attrs) | {"kept": self.kept, "token": token}


class UploadField(forms.Field):
    """One file, cleaned to a stored Document, which the form keeps while its other answers are corrected."""

    widget = UploadWidget
    default_error_messages = {"required": "Choose a file."}

    def __init__(
        self, label: str, *, types: Collection[str] = DOCUMENT_TYPES, most_mb: int = 200, **kwargs: Any
    ) -> None:
        self.types, self.most_mb = types, most_mb
        kwargs.setdefault("help_text", "PDF is best. Up to 200 MB.")
        super().__init__(label=label, **kwargs)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {
            "accept": ",".join(f".{kind}" for kind in self.types),
            "data-most-mb": self.most_mb,
        }

    def to_python(self, value: Any) -> Document | None:
        if not value:
            return None
        self.widget.kept = self._document_for(value)
        return self.widget.kept

    def _document_for(self, value: File | str) -> Document:
        """Return the document for a new file, or for the token of one that was sent before."""
        if isinstance(value, str):
            return self._from_token(value)
        try:
            return self.save_file(self._check_file(value))
        except OSError as error:
            if not is_disk_full(error):
                raise
            raise forms.ValidationError(f"{value.name} {NO_ROOM}") from None

    def save_file(self, file: File) -> Document:
        """Store a file that has passed the checks."""
        return store(file)

    def _from_token(self, token: str) -> Document:
        try:
            document = Document.objects.get(pk=signing.loads(token, salt="upload"))
            signing.loads(token, salt="upload", max_age=None if document.form_drafts.exists() else KEPT_FOR)
            return document
        except (signing.BadSignature, Document.DoesNotExist):
            raise forms.ValidationError("Choose the file again. It was kept for 7 days.") from None

    def _check_file(self, file: File) -> File:
        suffix = PurePath(file.name or "").suffix.lower().removeprefix(".")
        if isinstance(file, UnwrittenFile):
            raise forms.ValidationError(f"{file.name} {NO_ROOM}")
        if suffix not in self.types:
            raise forms.ValidationError(
                f"{file.name} is not a kind of file that we take. Use one of: {', '.join(self.types)}."
            )
        if not file.size:
            raise forms.ValidationError(f"{file.name} is empty. Save it again, then choose it.")
        if file.size > min(self.most_mb * 2**20, settings.MOST_UPLOAD_BYTES):
            raise forms.ValidationError(
                f"{file.name} is larger than {self.most_mb} MB. Make it smaller, or split it."
            )
        if other := _mismatched_type(file, suffix):
            raise forms.ValidationError(
                f"{file.name} is really {other}, whatever its name says. Choose the right file, or save it "
                "again."
            )
        return file


class UploadsWidget(forms.FileInput):
    """An input for several files, which lists those already uploaded and sends their tokens back."""

    allow_multiple_selected = True
    template_name = "casework/forms/uploads.html"
    kept: Sequence[Document] = ()

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return [*data.getlist(f"{name}_kept"), *(files.getlist(name) if files else [])]

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        kept = [(document, token_for(document)) for document in self.kept]
        return super().get_context(name, value, attrs) | {"kept": kept}


class UploadBatch(NamedTuple):
    documents: list[Document]
    refusals: list[str]


class UploadsField(UploadField):
    """Several files. One that is refused does not cost the others."""

    widget = UploadsWidget  # type: ignore[assignment]

    def clean(self, value: list[File | str]) -> Any:
        batch = UploadBatch([], [])
        for file in value:
            try:
                batch.documents.append(self._document_for(file))
            except forms.ValidationError as error:
                batch.refusals.extend(error.messages)
        self.widget.kept = batch.documents
        if not batch.documents and (batch.refusals or self.required):
            raise forms.ValidationError(batch.refusals or "Choose at least one file.")
        return batch


class SketchField(UploadField):
    """A drawing by someone who is no engineer."""

    def __init__(self, label: str, required: bool = True) -> None:
        super().__init__(
            label,
            types=("pdf", "jpg", "jpeg", "png", "heic"),
            most_mb=20,
            required=required,
            help_text="A photo of a hand drawing is fine. Show the lot lines, the work and which way the "
            "ground slopes. Up to 20 MB.",
        )
