"""The engineer's numbered comments. Each side sees the other's words only once they are sent."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.journal import Change
from casework.acts.undo import WORKING_COPY, struck
from casework.acts.wrapper import act
from casework.cases.models import Audience, Document
from casework.exceptions import Refused
from permits.applications.models import Application, State
from permits.plans.versions import working_copy_page
from permits.review.acts.findings import ENGINEER, REVIEW_CITATION, review_page
from permits.review.forms.comments import (
    AnswerForm,
    ChangeAnswerForm,
    CommentForm,
    FollowUpForm,
    OpenCommentForm,
)
from permits.review.models import Comment, Reply
from permits.review.places import group_by_sheet, mark_up, place_on_latest_plan
from permits.review.queries import draft_answers, visible_comments


def _send(ctx: ActContext, unsent: QuerySet[Comment] | QuerySet[Reply]) -> None:
    for row in unsent:
        ctx.attach(row.document)
    unsent.update(sent_on=ctx.today)


def send_comments(ctx: ActContext, application: Application) -> list[Comment]:
    """Release every open comment to the applicant, with a letter."""
    comments = application.comments.filter(closed_on=None)
    _send(ctx, comments.filter(sent_on=None))
    _send(ctx, Reply.objects.filter(comment__in=comments, from_applicant=False, sent_on=None))
    return [comment for comment in visible_comments(application, set()) if not comment.closed_on]


def files_of_unsent_comments(application: Application, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the office's files that `send_comments` would show to the applicant."""
    comments = application.comments.filter(sent_on=None)
    replies = Reply.objects.filter(comment__application=application, from_applicant=False, sent_on=None)
    files = [*comments.values_list("document", flat=True), *replies.values_list("document", flat=True)]
    return [Document.objects.filter(pk__in=files)]


def refuse_if_sent_again(ctx: ActContext, application: Application) -> None:
    """Refuse to strike the entry that released comments, if a later letter to the applicant lists them."""
    assert ctx.struck is not None
    written = {Change(*stored).model for stored in ctx.struck.changes}
    later = ctx.case.events.not_struck().filter(
        undo_record__gt=ctx.struck.pk,
        name__in=("write_memorandum", "request_information", "disapprove"),
        audience=Audience.RECORD,
    )
    if written & {Comment._meta.label, Reply._meta.label} and later.exists():
        raise Refused(
            "A later letter carries the comments that it released. If that is wrong too, strike it first."
        )


def marked_up_files(comments: list[Comment]) -> list[Document]:
    """Return the engineer's files that a letter with these comments names, and so encloses."""
    follow_ups = (
        reply for comment in comments for reply in comment.replies.all() if not reply.from_applicant
    )
    files = [*(comment.document for comment in comments), *(reply.document for reply in follow_ups)]
    return [document for document in files if document]


def comments_for_a_letter(ctx: ActContext, application: Application) -> tuple[dict[str, Any], list[Document]]:
    """Release the open comments, and return the letter's context for them and the files that it encloses."""
    comments = send_comments(ctx, application)
    places = place_on_latest_plan(application, comments)
    marked = mark_up(ctx, places)
    context = {"comments": comments, "by_sheet": group_by_sheet(comments, places), "marked": marked}
    return context, [*marked, *marked_up_files(comments)]


def send_answers(ctx: ActContext, application: Application) -> None:
    """Release the applicant's draft answers to the Village."""
    _send(ctx, draft_answers(application))


def create_comment(ctx: ActContext, application: Application, **details: Any) -> Comment:
    """Create a comment with the next number."""
    last = application.comments.last()
    return application.comments.create(number=last.number + 1 if last else 1, by=ctx.by, **details)


@act(
    "Add a comment",
    on=Application,
    by=ENGINEER,
    cites=REVIEW_CITATION,
    form=CommentForm,
    place="",
    tab="plan",
    then=review_page,
    undo=struck("comments"),
)
def add_comment(
    ctx: ActContext,
    application: Application,
    *,
    text: str,
    about: str = "",
    document: Document | None = None,
    citation: str = "",
    place: Mapping[str, Any] | None = None,
) -> None:
    """The applicant sees it only when the {inspector} sends it, with a request for information or a
    disapproval."""
    comment = create_comment(
        ctx, application, about=about, citation=citation, text=text, document=document, **place or {}
    )
    ctx.attach(document, f"Mark-up for comment {comment.number}", Audience.OFFICE)
    where = comment.sheet_name and f" on {comment.sheet_name}"
    ctx.record(
        f"Comment {comment.number} was added{where}. It has not been sent.\n{comment.in_full}",
        audience=Audience.OFFICE,
    )


@act(
    "Follow up on a comment",
    on=Application,
    by=ENGINEER,
    cites=REVIEW_CITATION,
    form=FollowUpForm,
    place="",
    tab="plan",
    then=review_page,
    undo=struck("comments__replies"),
)
def follow_up_comment(
    ctx: ActContext,
    application: Application,
    *,
    comment: Comment,
    text: str,
    document: Document | None = None,
) -> None:
    """The comment stays open. The applicant sees this with the Village's next letter."""
    ctx.attach(document, f"Mark-up for comment {comment.number}", Audience.OFFICE)
    comment.replies.create(from_applicant=False, text=text, document=document, by=ctx.by)
    ctx.record(
        f"Comment {comment.number} has a follow-up. It has not been sent.\n{text}", audience=Audience.OFFICE
    )


@act(
    "Close this comment",
    on=Application,
    by=ENGINEER,
    cites=REVIEW_CITATION,
    form=OpenCommentForm,
    place="",
    tab="plan",
    then=review_page,
    undo=struck("comments"),
)
def close_comment(ctx: ActContext, application: Application, *, comment: Comment) -> None:
    """It is left out of later letters. If it was never sent, the applicant does not see it."""
    application.comments.filter(pk=comment.pk).update(closed_on=ctx.today)
    ctx.record(
        f"Comment {comment.number} was {'closed' if comment.sent_on else 'taken back before it was sent'}.",
        audience=Audience.RECORD if comment.sent_on else Audience.OFFICE,
    )


@act(
    "Answer a comment",
    on=Application,
    by=(Role.APPLICANT,),
    form=AnswerForm,
    when=lambda application: application.state != State.INCOMPLETE,
    place="",
    tab="plan",
    then=working_copy_page,
    undo=WORKING_COPY,
)
def answer_comment(
    ctx: ActContext,
    application: Application,
    *,
    comment: Comment,
    text: str,
    document: Document | None = None,
) -> None:
    """This is saved as a draft, beside any other answer from your side. The Village sees them when you send
    your whole answer."""
    ctx.attach(document, f"Answer to comment {comment.number}", Audience.PARTIES)
    answer = {"from_applicant": True, "sent_on": None, "text": text, "document": document}
    if not comment.replies.filter(**answer).exists():
        comment.replies.create(by=ctx.by, **answer)


@act(
    "Change an answer",
    on=Application,
    by=(Role.APPLICANT,),
    form=ChangeAnswerForm,
    when=draft_answers,
    place="",
    tab="plan",
    then=working_copy_page,
    undo=WORKING_COPY,
)
def change_answer(
    ctx: ActContext,
    application: Application,
    *,
    answer: Reply,
    text: str = "",
    document: Document | None = None,
) -> None:
    """It is still a draft. The Village sees it when you send your whole answer."""
    unsent = draft_answers(application).filter(pk=answer.pk)
    if not text:
        unsent.delete()
        return
    ctx.attach(document, f"Answer to comment {answer.comment.number}", Audience.PARTIES)
    unsent.update(text=text, document=document or answer.document)
