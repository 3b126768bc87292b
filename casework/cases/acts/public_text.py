"""Staff see what the public sees of a case, and can word it otherwise. The record itself does not change."""

from collections.abc import Iterator

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import corrected
from casework.acts.wrapper import act
from casework.cases.forms import PublicTextForm
from casework.cases.kinds import subject_of
from casework.cases.models import Audience, Case, Reworded, Site
from casework.cases.queries import public_parts
from casework.cases.status import public_text_of
from casework.cases.subjects import Subject
from casework.contacts import without_contacts
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.exceptions import Refused
from ordinance.names import section

CHECK = duty(
    "check_public_text",
    "Check the public text, since what it stands for has changed",
    section("8(c)(7)"),
    owed_by=Role.CLERK,
    act="edit_public_text",
    days=5,
    business=True,
    reminders=(),
    target=True,
)


def _reworded(case: Case) -> dict[str, Reworded]:
    """Return staff's public wording of this case, by the name of each part."""
    own = f"{case.pk} "
    wording = case.site.public_wording
    return {
        key.removeprefix(own): Reworded(*stored) for key, stored in wording.items() if key.startswith(own)
    }


def _keep(case: Case, reworded: dict[str, Reworded]) -> None:
    """Store this case's public wording on its site, beside that of the site's other cases."""
    site = Site.objects.select_for_update().get(pk=case.site_id)
    others = {key: stored for key, stored in site.public_wording.items() if not key.startswith(f"{case.pk} ")}
    case.site.public_wording = others | {f"{case.pk} {name}": wording for name, wording in reworded.items()}
    case.site.save(update_fields=["public_wording"])


def keep_what_was_hidden_hidden(ctx: ActContext, subject: Subject) -> None:
    """Carry staff's public wording over to a text that was corrected, so that what they took out does not
    come back."""
    if reworded := _reworded(ctx.case):
        now = {name: text for name, (_, text) in public_parts(subject).items()}
        changed = {
            name: Reworded(now[name], wording.public, outdated=True)
            for name, wording in reworded.items()
            if now.get(name, wording.original) != wording.original
        }
        if changed:
            _keep(ctx.case, reworded | changed)


@derives(CHECK)
def duty_to_check_public_text(subject: Subject) -> Iterator[Due]:
    if any(wording.outdated for wording in _reworded(subject.case).values()):
        yield Due(CHECK, "the text changed")


@act(
    "See and edit the public text",
    on=Subject,
    by=COUNTER,
    cites=section("8(c)(7)"),
    form=PublicTextForm,
    when=lambda subject: subject.case.public_text,
    place="",
    tab="letters",
    undo=corrected("edit_public_text"),
)
def edit_public_text(ctx: ActContext, subject: Subject, **wording: str) -> None:
    """This is what anyone can read in the public register. The portal hides the telephone numbers and e-mail
    addresses that it recognizes. Change anything else that should not be there, or empty a box to go back to
    the record's own words. The record and its letters do not change."""
    parts, before = public_parts(subject), _reworded(ctx.case)
    reworded = {name: earlier for name, earlier in before.items() if name not in wording}
    for name in wording.keys() & parts.keys():
        (label, text), public = parts[name], wording[name]
        if name not in before and public == ctx.case.site.in_public(text):
            continue
        if public and public != without_contacts(text):
            reworded[name] = Reworded(text, public)
        if public != without_contacts(public):
            ctx.effects.append(
                f'"{label}" will show what looks like a telephone number or an e-mail address.'
            )
    if reworded == before:
        raise Refused("Nothing was changed.")
    _keep(ctx.case, reworded)
    said = [f"{parts[name][0]}: {rewording.public}" for name, rewording in reworded.items() if name in parts]
    ctx.record("\n".join(["The public text was changed.", *said]), audience=Audience.OFFICE)
    for other in ctx.case.site.cases.exclude(pk=ctx.case.pk).exclude(public_text=""):
        other.site = ctx.case.site
        Case.objects.filter(pk=other.pk).update(public_text=public_text_of(subject_of(other)))
