"""Forms for the engineer's comments, and for the applicant's answers to them."""

import re
from typing import Any

from django import forms
from django.urls import reverse

from casework.acts.forms import ActForm
from casework.documents.uploads import UploadField
from casework.forms import PUBLIC_IN_A_DECISION, ProseField, public, set_choices
from permits.applications.models import Application
from permits.review.checklist import CLAUSES
from permits.review.findings import reviewed_findings
from permits.review.forms.places import MarkForm
from permits.review.queries import draft_answers

MOST_OFFERED = 100  # findings in one list, the worst first


class CommentForm(MarkForm):
    button = "Save the comment"
    text = public(ProseField("Comment", wording="finding design"), PUBLIC_IN_A_DECISION)
    tied_to = forms.ChoiceField(label="Finding or clause that it is about", required=False)
    document = UploadField("Marked-up file", required=False)

    def prepare(self) -> None:
        findings = reviewed_findings(self.subject)
        self.topics = {reviewed.key: (reviewed.title, reviewed.finding.citation) for reviewed in findings}
        self.topics |= {name: (clause.title, clause.citation) for name, clause in CLAUSES.items()}
        if self.item:
            self.about = self.choose({key: title for key, (title, _) in self.topics.items()})
            del self.fields["tied_to"]
            return
        offered = [*(reviewed.key for reviewed in findings[:MOST_OFFERED]), *CLAUSES]
        set_choices(
            self, "tied_to", [("", "Nothing in particular"), *((key, self.topics[key][0]) for key in offered)]
        )

    def clean(self) -> dict[str, Any]:
        about, citation = self.topics.get(self.cleaned_data.pop("tied_to", self.item), ("", ""))
        place = self.take_place()
        if place:
            self.next_url = reverse("sheet", args=[place["drawing"].pk, place["sheet"]])
        return super().clean() | {"about": about, "citation": citation, "place": place}


class OpenCommentForm(ActForm[Application]):
    """A form about one open comment, which can lead back to the sheet that it was opened from."""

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
