"""The page of one sheet."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any
from urllib.parse import parse_qs, urlsplit

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import OFFICE, Role
from casework.cases.kinds import subject_of
from casework.cases.models import Audience, Document
from casework.cases.page.context import OpenActs, left_off
from casework.cases.views import visible_document
from casework.documents.sheets import DocumentSheet, SheetSet
from casework.pages import search_words
from drawings import rendering
from drawings.marks import outline
from drawings.sandbox import Unreadable, run_in_sandbox
from drawings.sheets import PICTURE_PX, TILE_PX, ZOOMS, Sheet
from drawings.stamping import box_at
from permits.applications.models import KIND, Application
from permits.applications.shortcuts import find_application
from permits.plans.approved_set import approval_of, is_still_good, plan_in_force
from permits.plans.forms.sheets import StampForm, sheet_showing
from permits.plans.models import Scale
from permits.plans.stamping import chosen_box
from permits.plans.submittal import Submittal, submittal_of, working_submittal
from permits.plans.views.pictures import TURNS, find_sheet, turn_of
from permits.review.findings import findings_context, findings_without_notes, reviewed_findings
from permits.review.forms.comments import AnswerForm, CommentForm
from permits.review.places import PlacedComment, original_places, place_comments, sheet_successors
from permits.review.queries import visible_comments

AROUND_A_HIT = 40  # characters
SCALE = forms.DecimalField(min_value=Decimal("0.001"), max_value=10**6)


def _hits(drawing: SheetSet, sheets: list[Sheet], words: str) -> Iterator[tuple[Sheet, str]]:
    for sheet in sheets:
        text = drawing.words(sheet.number)
        if (at := text.lower().find(words.lower())) >= 0:
            yield sheet, text[max(at - AROUND_A_HIT, 0) : at + len(words) + AROUND_A_HIT]


def _submittal_with(application: Application, document: Document, number: int) -> Submittal | None:
    """Return the latest version that has this sheet as a current one, or else the working copy if it has the
    file. A copy that the portal marked or stamped belongs to none."""
    rows = application.plan_documents.filter(document=document)
    versions = application.versions.filter(pk__in=rows.values("version")).defer("data").reverse()
    submittals = [submittal_of(version) for version in versions]
    if not submittals:
        return working_submittal(application) if rows.exists() else None
    submittals[0].reading()
    key = f"{document.pk} {number}"
    return next((submittal for submittal in submittals if not submittal.is_replaced(key)), submittals[0])


def _answer_form(application: Application, roles: set[Role], mark: PlacedComment) -> AnswerForm | None:
    if mark.comment.closed_on:
        return None
    pk, initial = mark.comment.pk, {"back_to": mark.on.get_absolute_url()}
    return AnswerForm(application, str(pk), roles, initial=initial, auto_id=f"id_{pk}_%s")


def _under_review(
    application: Application, roles: set[Role], document: Document, sheet: Sheet
) -> dict[str, Any]:
    """Return the context that a sheet of an application adds: its marks, findings and forms."""
    acts, on = OpenActs(application, roles), DocumentSheet(document, sheet)
    submittal, latest = _submittal_with(application, document, sheet.number), submittal_of(application.plan)
    comments = [
        comment
        for comment in visible_comments(application, roles)
        if comment.sent_on or not comment.closed_on  # not taken back
    ]
    is_markable = submittal and document in submittal.markable
    places = (
        place_comments(application, comments, submittal)
        if submittal and is_markable
        else original_places(comments)
    )
    marks = [mark for mark in places if mark.on.document == document]
    is_filed = is_markable and document.audience == Audience.RECORD
    is_old = is_filed and (document not in latest.markable or latest.is_replaced(on.key))
    in_force = submittal_of(plan_in_force(application)).sheet(on.key) if is_filed else None
    stamped = application.approved_sets.filter(document=document).first()
    here = {"drawing": document.pk, "sheet": sheet.number}
    findings = reviewed_findings(application) if roles & set(OFFICE) else []
    if application.plan and not findings:
        findings = findings_without_notes(application, application.plan.findings)
    context: dict[str, Any] = {
        "acts": acts,
        "is_old": is_old,
        "successor": is_old and sheet_successors(application, document, latest).get(sheet.number),
        "is_still_approved": is_old and in_force and in_force.is_current and approval_of(application),
        "is_no_longer_approved": stamped and not is_still_good(stamped),
        "is_in_doubt": stamped and stamped.in_doubt,
        "elsewhere": [mark for mark in marks if mark.on.sheet.number != sheet.number],
        "marks": [
            (mark, "answer_comment" in acts and _answer_form(application, roles, mark))
            for mark in marks
            if mark.on.sheet.number == sheet.number
        ],
        **findings_context(findings),
    }
    if is_filed and not is_old and "add_comment" in acts:
        context["comment_form"] = form = CommentForm(application, "", roles, initial=here)
        del form.fields["document"]
    if in_force and in_force.is_current and "place_stamp" in acts:
        context["stamp_form"] = StampForm(application, "", roles, initial=here, auto_id="id_stamp_%s")
        context["stamp"] = chosen_box(application.stamp_places, on)
    return context


def _for_the_script(
    request: SignedInRequest, drawing: SheetSet, sheet: Sheet, context: dict[str, Any]
) -> dict[str, Any]:
    """Return the data that the viewer's script reads."""
    own_scale = Scale.objects.filter(user=request.user, document=drawing.document, sheet=sheet.number).first()
    hit_boxes = []
    if any(hit.number == sheet.number for hit, _ in context["hits"]):
        with suppress(Unreadable):
            hit_boxes = run_in_sandbox(rendering.find, drawing.pdf, sheet.number, context["words"])
    left, top, right, bottom = box_at((0.5, 0.5), (sheet.width, sheet.height))
    return {
        "size": [sheet.width, sheet.height],
        "turn": turn_of(request),
        "picturePx": PICTURE_PX,
        "tilePx": TILE_PX,
        "zooms": ZOOMS,
        "scale": float(own_scale.feet_an_inch) if own_scale else sheet.stated_scale,
        "scaleIsStated": own_scale is None,
        "found": hit_boxes,
        "stamp": context.get("stamp"),
        "stampSize": [right - left, bottom - top],
        "marks": [
            {
                "number": mark.comment.number,
                "shape": mark.comment.shape,
                "points": mark.points,
                "closed": bool(mark.comment.closed_on),
            }
            for mark, _ in context.get("marks", ())
        ],
    }


def _without_a_script(sheet: Sheet, turn: int, marks: list[PlacedComment]) -> dict[str, Any]:
    """Return the marks to lay over the sheet's picture. They are rotated about its top left corner."""
    wide, high = sheet.width, sheet.height
    views = {
        0: (0, 0, wide, high),
        90: (-high, 0, high, wide),
        180: (-wide, -high, wide, high),
        270: (0, -wide, high, wide),
    }
    outlines = [
        (mark.comment.number, outline(mark.comment.shape, mark.points)) for mark in marks if mark.points
    ]
    return {"view": views[turn], "unit": views[turn][2] / 50, "marks": outlines}


def _turn_before(request: SignedInRequest) -> str:
    """Return the rotation of the page before, since a form on a rotated sheet leads to its plain address."""
    with suppress(ValueError, KeyError):
        came_from = urlsplit(request.headers["Referer"])
        if came_from.path == request.path and not request.GET:
            return parse_qs(came_from.query)["turn"][0]
    return ""


@allow(SIGNED_IN)
def sheet(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    document = visible_document(request, pk)
    if (turn := _turn_before(request)) in TURNS[1:]:
        return redirect(f"{request.path}?turn={turn}")
    assert document.case is not None
    case, drawing = document.case, SheetSet(document)
    context: dict[str, Any] = {"case": case, "document": document, "problem": drawing.problem}
    if drawing.problem:
        return render(request, "permits/plans/sheets/sheet.html", context)
    if not 0 < number <= len(drawing):
        raise Http404
    drawing.read([number])
    job, sheets, words = drawing.reading(), drawing.sheets(), " ".join(search_words(request).split())
    this_sheet, roles = sheets[number - 1], case.roles_of(request.user)
    context |= {
        "subject": subject_of(case),
        "sheet": this_sheet,
        "sheets": sheets,
        "problem": this_sheet.problem,
        "previous": sheets[number - 2] if number > 1 else None,
        "next": sheets[number] if number < len(sheets) else None,
        "job": job,
        "turn": turn_of(request),
        "next_turn": (turn_of(request) + 90) % 360,
        "words": words,
        "hits": list(_hits(drawing, sheets, words)) if words else [],
        "unsearched": sum(not other.has_text for other in sheets),
    }
    if case.kind == KIND and not this_sheet.problem:
        context["unsent_typing"] = left_off(case, request.user)
        context |= _under_review(context["subject"], roles, document, this_sheet)
    if not this_sheet.problem:
        context["script"] = _for_the_script(request, drawing, this_sheet, context)
        marks = [mark for mark, _ in context.get("marks", ())]
        context["still"] = _without_a_script(this_sheet, turn_of(request), marks)
    return render(request, "permits/plans/sheets/sheet.html", context)


@allow(SIGNED_IN)
@require_POST
def set_scale(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    try:
        document = find_sheet(request, pk, number).document
        feet = round(SCALE.clean(request.POST.get("feet")), 3)
    except (forms.ValidationError, Unreadable):
        return JsonResponse({"message": "Enter the feet that one inch stands for, such as 40."}, status=400)
    Scale.objects.update_or_create(
        user=request.user, document=document, sheet=number, defaults={"feet_an_inch": feet}
    )
    return JsonResponse({"scale": float(feet)})


@allow(SIGNED_IN)
def comment_place(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    """Redirect to a comment's place, on the latest version if it has been carried there."""
    application, roles = find_application(request, pk)
    comment = get_object_or_404(application.comments.exclude(drawing=None), number=number)
    if comment not in visible_comments(application, roles):
        raise Http404
    submittal = submittal_of(application.plan)
    submittal.reading()
    document, sheet = comment.drawing_id, comment.sheet
    if now := place_comments(application, [comment], submittal):
        document, sheet = now[0].on.document.pk, now[0].on.sheet.number
    return redirect(reverse("sheet", args=[document, sheet], fragment=f"comment-{number}"))


@allow(SIGNED_IN)
def showing(request: SignedInRequest, pk: int) -> HttpResponse:
    """Redirect to the sheet that the applicant says shows a pond or device."""
    application, roles = find_application(request, pk)
    is_party = Role.APPLICANT in roles
    submittal = working_submittal(application) if is_party else submittal_of(application.plan)
    submittal.reading()
    if on := sheet_showing(application, request.GET.get("name", ""), submittal):
        return redirect(on.get_absolute_url())
    messages.warning(request, "The sheet that the applicant named is not in this version of the plan.")
    return redirect(application.case)
