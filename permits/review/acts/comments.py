"""The engineer's numbered comments. Each side sees the other's words only once they are sent."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import Prefetch, Q, QuerySet
from django.urls import reverse

from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import WORKING_COPY, struck
from casework.acts.wrapper import act
from casework.cases.models import Audience, Document
from casework.documents.uploads import UploadField
from casework.forms import PUBLIC_IN_A_DECISION, ProseField, public, set_choices
from permits.applications.models import Application, State
from permits.plans.versions import working_copy_page
from permits.review.acts.findings import CITES, ENGINEER, review_page
from permits.review.checklist import CLAUSES
from permits.review.findings import reviewed_findings
from permits.review.forms.places import MarkForm
from permits.review.models import Comment, Reply
from permits.review.places import by_sheet, mark_up, on_the_latest_plan

MOST_OFFERED = 100  # findings in one list, the worst first


def visible_comments(application: Application, roles: set[Role]) -> list[Comment]:
    comments = application.comments.select_related("document", "drawing", "by")
    seen = Q(sent_on__isnull=False)
    if roles & set(OFFICE):
        seen |= Q(from_applicant=False)
    else:
        comments = comments.filter(sent_on__isnull=False)
        if Role.APPLICANT in roles:
            seen |= Q(from_applicant=True)
    replies = Reply.objects.filter(seen).select_related("document", "by")
    return list(comments.prefetch_related(Prefetch("replies", replies)))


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


def mark_ups(comments: list[Comment]) -> list[Document]:
    """The engineer's files that a letter with these comments names, and so encloses."""
    follow_ups = (
        reply for comment in comments for reply in comment.replies.all() if not reply.from_applicant
    )
    files = [*(comment.document for comment in comments), *(reply.document for reply in follow_ups)]
    return [document for document in files if document]


def comments_for_a_letter(ctx: ActContext, application: Application) -> tuple[dict[str, Any], list[Document]]:
    """Sends them. Returns what the letter lists, and what it encloses."""
    comments = send_comments(ctx, application)
    places = on_the_latest_plan(application, comments)
    marked = mark_up(ctx, places)
    listed = {"comments": comments, "by_sheet": by_sheet(comments, places), "marked": marked}
    return listed, [*marked, *mark_ups(comments)]


def send_answers(ctx: ActContext, application: Application) -> None:
    _send(ctx, draft_answers(application))


class CommentForm(MarkForm):
    button = "Save the comment"
    text = public(ProseField("Comment", wording="finding"), PUBLIC_IN_A_DECISION)
    tied_to = forms.ChoiceField(label="Finding or clause that it is about", required=False)
    document = UploadField("Marked-up file", required=False)

    def prepare(self) -> None:
        findings = reviewed_findings(self.subject)
        self.topics = {each.key: (each.title, each.finding.citation) for each in findings}
        self.topics |= {name: (clause.title, clause.citation) for name, clause in CLAUSES.items()}
        if self.item:
            self.about = self.choose({key: title for key, (title, _) in self.topics.items()})
            del self.fields["tied_to"]
            return
        offered = [*(each.key for each in findings[:MOST_OFFERED]), *CLAUSES]
        set_choices(
            self, "tied_to", [("", "Nothing in particular"), *((key, self.topics[key][0]) for key in offered)]
        )

    def clean(self) -> dict[str, Any]:
        about, citation = self.topics.get(self.cleaned_data.pop("tied_to", self.item), ("", ""))
        place = self.take_place()
        if place:
            self.next_url = reverse("sheet", args=[place["drawing"].pk, place["sheet"]])
        return super().clean() | {"about": about, "citation": citation, "place": place}


def next_comment(ctx: ActContext, application: Application, **details: Any) -> Comment:
    last = application.comments.last()
    return application.comments.create(number=last.number + 1 if last else 1, by=ctx.by, **details)


@act(
    "Add a comment",
    on=Application,
    by=ENGINEER,
    cites=CITES,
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
    """The applicant sees it only when the Building Inspector sends it, with a request for information or
    a disapproval."""
    comment = next_comment(
        ctx, application, about=about, citation=citation, text=text, document=document, **place or {}
    )
    ctx.attach(document, f"Mark-up for comment {comment.number}", Audience.OFFICE)
    where = comment.sheet_name and f" on {comment.sheet_name}"
    ctx.record(
        f"Comment {comment.number} was added{where}. It has not been sent.\n{comment.in_full}",
        audience=Audience.OFFICE,
    )


class OpenCommentForm(ActForm[Application]):
    only_sent = False
    back_to = forms.CharField(widget=forms.HiddenInput, required=False)  # the sheet that it was sent from

    def clean(self) -> dict[str, Any]:
        back_to = self.cleaned_data.pop("back_to", "")
        self.next_url = back_to if re.fullmatch(r"/documents/[0-9]+/sheets/[0-9]+/", back_to) else ""
        return super().clean()

    def prepare(self) -> None:
        comments = self.subject.comments.filter(closed_on=None)
        self.comment = self.pick(comments.exclude(sent_on=None) if self.only_sent else comments)
        self.about, self.chosen = str(self.comment), {"comment": self.comment}


class FollowUpForm(OpenCommentForm):
    text = public(ProseField("Your follow-up"), PUBLIC_IN_A_DECISION)
    document = UploadField("Marked-up file", required=False)


@act(
    "Follow up on a comment",
    on=Application,
    by=ENGINEER,
    cites=CITES,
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
    cites=CITES,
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


class AnswerForm(OpenCommentForm):
    only_sent = True
    button = "Save the answer"
    text = public(
        ProseField("Your answer", help_text="Say what you changed and where, or why no change is needed."),
        PUBLIC_IN_A_DECISION,
    )
    document = UploadField("File", required=False)

    def prepare(self) -> None:
        super().prepare()
        for draft in self.comment.replies.filter(from_applicant=True, sent_on=None):
            self.about += f"\n\n{draft.by} has already answered, and that is kept too: {draft.text}"

    def clean(self) -> dict[str, Any]:
        answers = super().clean()
        if self.next_url:
            self.next_url += f"#comment-{self.comment.number}"
        return answers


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


def draft_answers(application: Application) -> QuerySet[Reply]:
    return Reply.objects.filter(comment__application=application, from_applicant=True, sent_on=None)


class ChangeAnswerForm(ActForm[Application]):
    guarded = True
    button = "Save the answer"
    text = public(
        ProseField("Your answer", required=False, help_text="Leave it empty to take this answer out."),
        PUBLIC_IN_A_DECISION,
    )
    document = UploadField("File", required=False)
    needed_sometimes = ("text",)

    def prepare(self) -> None:
        answer = self.pick(draft_answers(self.subject))
        self.about, self.chosen, self.initial["text"] = str(answer.comment), {"answer": answer}, answer.text
        self.fields["document"].widget.kept = answer.document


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
