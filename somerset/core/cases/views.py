from typing import Any

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from somerset.core.accounts.access import SIGNED_IN, SignedInRequest, allow
from somerset.core.accounts.models import OFFICE, Role, User
from somerset.core.cases.acts import ACTS, Act
from somerset.core.cases.interests import barred_staff
from somerset.core.cases.kinds import KINDS, subject_of
from somerset.core.cases.models import Case, Document, audiences
from somerset.core.cases.typing import unsent
from somerset.core.clocks.deadlines import CLOCKS
from somerset.core.clocks.models import office_calendar
from somerset.core.reading import note_empty_relations, only_reading


def find_case(request: SignedInRequest, pk: int) -> tuple[Case, set[Role]]:
    case = get_object_or_404(Case.objects.visible_to(request.user).select_related("site"), pk=pk)
    return case, case.roles_of(request.user)


def open_acts(subject: Any, roles: set[Role]) -> dict[str, Act]:
    return {name: act for name, act in ACTS.items() if act.open_to(subject, roles)}


@allow(SIGNED_IN)
def case(request: SignedInRequest, pk: int) -> HttpResponse:
    with only_reading():
        found, _ = find_case(request, pk)
        return KINDS[found.kind].page(request, found)


def working_together(user: User, case: Case, roles: set[Role]) -> dict[str, Any]:
    in_touch = roles & {Role.APPLICANT, *OFFICE}
    return {
        "parties": case.parties.select_related("user")
        if in_touch and (case.number or Role.APPLICANT in roles)
        else [],
        "invitations": case.invitations.all() if Role.APPLICANT in roles else [],
        "case_messages": case.messages.select_related("by", "document") if in_touch else [],
        "unsent_typing": [
            each
            for each in unsent(case, user).exclude(title="")
            if case.state in KINDS[case.kind].life.table[each.act][0]
        ],
    }


def case_page(request: SignedInRequest, case: Case, template: str) -> HttpResponse:
    subject, roles = subject_of(case), case.roles_of(request.user)
    note_empty_relations(case, subject)
    may_see = audiences(roles)
    acts = open_acts(subject, roles)
    panels = [(panel, panel.context(subject, roles)) for panel in KINDS[case.kind].panels]
    deadlines = list(case.deadlines.filter(audience__in=may_see).exclude(state="stopped"))
    context = {
        "case": case,
        "subject": subject,
        "roles": roles,
        "calendar": office_calendar(),
        "barred": barred_staff(case) if request.user.offices else [],
        "acts": acts,
        **working_together(request.user, case, roles),
        "next_acts": [act for act in acts.values() if act.place_on(subject) == "next"],
        "more_acts": [act for act in acts.values() if act.place_on(subject) == "more"],
        "panels": [{"panel": panel, **shown} for panel, shown in panels if shown is not None],
        "duties": [
            (each, CLOCKS[each.clock].act) for each in deadlines if each.owed_by and each.state in each.OPEN
        ],
        "deadlines": [each for each in deadlines if not each.owed_by],
        "letters": case.letters.filter(audience__in=may_see).defer("html"),
        "documents": case.documents.filter(audience__in=may_see, letter=None, preview=""),
        "events": case.events.filter(audience__in=may_see).select_related("actor").reverse(),
    }
    return render(request, template, context)


def download(document: Document) -> FileResponse:
    """Always as an attachment of no known type, so that no browser runs a user's file as a page."""
    return FileResponse(
        document.file.open("rb"),
        as_attachment=True,
        filename=document.name,
        content_type="application/octet-stream",
    )


def _visible(request: SignedInRequest, pk: int) -> Document:
    found = get_object_or_404(Document, pk=pk, case__in=Case.objects.visible_to(request.user))
    if found.case is None or found.audience not in audiences(found.case.roles_of(request.user)):
        raise Http404
    return found


@allow(SIGNED_IN)
def document(request: SignedInRequest, pk: int) -> FileResponse:
    return download(_visible(request, pk))


def show_photograph(document: Document) -> FileResponse:
    """The portal drew this image itself, so it is safe to show in a page."""
    if not document.preview:
        raise Http404
    return FileResponse(document.preview.open("rb"), content_type="image/jpeg", filename="photograph.jpg")


@allow(SIGNED_IN)
def photograph(request: SignedInRequest, pk: int) -> FileResponse:
    return show_photograph(_visible(request, pk))
