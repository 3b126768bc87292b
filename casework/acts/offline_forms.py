"""Receiving a form that a phone kept while it had no signal. It is stored as a draft before it is judged, so
a refusal loses nothing."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID

from django import forms
from django.contrib.staticfiles import finders
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.core.files import File
from django.db import transaction
from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.urls import resolve

from casework.accounts.access import PUBLIC, SignedInRequest, allow
from casework.acts.context import ActContext
from casework.acts.form_drafts import NEVER_KEPT
from casework.acts.forms import ActForm, NeedsConfirmation
from casework.acts.wrapper import ACTS, Act, AlreadyDone
from casework.cases.kinds import subject_of
from casework.cases.locks import lock_case
from casework.cases.models import Audience, Case, Document, FormDraft, IdempotencyKey
from casework.documents.photographs import PhotographsField
from casework.documents.uploads import NO_ROOM, UploadField, token_for
from casework.exceptions import Refused
from casework.localtime import now

GONE = "What it was about has changed or is gone."
LEFT_OUT = "left_out"  # among the answers, why each file that came with them could not be used


class RefusedFile(NamedTuple):
    """A file that came with a form, and that its box refused."""

    box: str
    place: int  # among that box's files
    why: str
    original: Document | None  # as it came, if it is a photograph that only could not be opened


def form_of(draft: FormDraft) -> ActForm:
    """Return the act's form, bound to the draft's answers. Raise `Refused` if what it was about is gone."""
    subject, item = subject_of(draft.case), resolve(draft.path).kwargs.get("item", "")
    try:
        return ACTS[draft.act].form(
            subject, item, draft.case.roles_of(draft.user), data=QueryDict(draft.answers)
        )
    except ObjectDoesNotExist:
        raise Refused(GONE) from None


def faults_in(form: ActForm) -> str:
    """Return a form's errors as one text, each after its field's label."""
    return " ".join(
        f"{form[name].label}: {error}" if name in form.fields else str(error)
        for name in form.errors
        for error in (form[name].errors if name in form.fields else form.errors[name])
    )


def record(draft: FormDraft, **instead: Any) -> str:
    """Do the draft's act and delete the draft. If that fails, keep the draft and return why."""
    try:
        if not (form := form_of(draft)).is_valid():
            return faults_in(form)
        ACTS[draft.act](form.subject, draft.user, **form.cleaned_data | instead)
    except AlreadyDone:
        pass
    except NeedsConfirmation as question:
        return f"{' '.join(question.effects)} Open it, to record it anyway or to discard it."
    except Refused as why:
        return str(why)
    except PermissionDenied:
        return "It is no longer yours to record."
    draft.delete()
    return ""


def left_out_of(draft: FormDraft) -> list[str]:
    """Return why each file that came with the draft could not be used."""
    return QueryDict(draft.answers).getlist(LEFT_OUT)


def _as_it_came(field: UploadField, file: File) -> Document | None:
    """Store a file without opening it, if it passes the box's other checks."""
    with suppress(forms.ValidationError):
        return UploadField("", types=field.types, most_mb=field.most_mb).to_python(file)
    return None


def _store_files(request: SignedInRequest, answers: QueryDict) -> tuple[list[Document], list[RefusedFile]]:
    """Store the request's files, and put their tokens among the answers. Return those stored and those
    refused."""
    documents, unused = [], []
    for box, files in request.FILES.lists():
        field = PhotographsField() if box.startswith("photographs") else UploadField("")
        for place, file in enumerate(files):
            try:
                document = UploadField.to_python(field, file)
            except forms.ValidationError as error:
                unused.append(RefusedFile(box, place, " ".join(error.messages), _as_it_came(field, file)))
                continue
            assert document is not None
            documents.append(document)
            answers.appendlist(f"{box}_kept", token_for(document))
    answers.setlist(LEFT_OUT, [file.why for file in unused])
    return documents, unused


def _file_the_originals(ctx: ActContext, unused: list[RefusedFile]) -> None:
    """Put each photograph that could not be opened in the case file. It is not public, since it may say where
    it was taken."""
    audience = Audience.BOTH if ctx.by_party else Audience.OFFICE
    for file in unused:
        if file.original and not ctx.case.documents.filter(sha256=file.original.sha256).exists():
            ctx.attach(file.original, "Photograph from the field that could not be opened", audience)
            ctx.record(f"A photograph from the field is kept as it came. {file.why}", audience=audience)


def receive(request: SignedInRequest, case: Case, act: Act) -> HttpResponse:
    """Store a form from a phone, and record it unless it is a visit of a round, which waits for the desk. On
    anything but a 200 the phone keeps it all, and on a 200 it keeps the files that were left out."""
    if request.headers.get("X-Typed-By") != str(request.user.pk):
        return HttpResponse(status=409)
    try:
        token = UUID(request.POST.get("once", ""))
    except ValueError:
        return HttpResponse(status=400)
    answers = request.POST.copy()
    for name in NEVER_KEPT:
        answers.pop(name, None)
    documents, unused = _store_files(request, answers)
    if any(NO_ROOM in file.why for file in unused):
        return HttpResponse(status=507)
    outcome = {"problem": "", "url": "", LEFT_OUT: [(file.box, file.place) for file in unused]}
    with transaction.atomic():
        ctx = ActContext(lock_case(case.pk), "from_the_field", actor=request.user)
        if case.number and case.roles_of(request.user) & set(act.by):
            _file_the_originals(ctx, unused)
        if IdempotencyKey.objects.filter(token=token).exists():
            return JsonResponse(outcome)
        details = {
            "act": act.name,
            "path": request.path[:300],
            "title": act.title,
            "answers": answers.urlencode(),
            "typed_at": now(),
        }
        draft, _ = FormDraft.objects.update_or_create(
            token=token, case=case, user=request.user, defaults=details | {"is_finished": True}
        )
        draft.documents.set(documents)
    problem = " ".join(left_out_of(draft))
    if request.GET.get("field") == "round":  # its review records it, so the phone has nothing to correct
        return JsonResponse(outcome | {"problem": problem})
    url, problem = draft.get_absolute_url(), problem or record(draft)
    return JsonResponse(outcome | {"problem": problem, "url": url if problem else ""})


@allow(PUBLIC)
def worker(request: HttpRequest) -> FileResponse:
    """Serve the service worker, which must come from the root to answer for every page."""
    return FileResponse(
        Path(str(finders.find("field/worker.js"))).open("rb"),
        content_type="text/javascript",
        headers={"Cache-Control": "no-cache"},
    )
