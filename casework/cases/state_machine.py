"""State machines: for each act, the states that allow it and the one that it leads to. Nothing else writes a
state."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from casework.cases.subjects import Subject
from casework.exceptions import Refused

STAYS = None
STRUCK = "struck"  # the state of a case that was opened in error, whatever its kind


@dataclass(frozen=True)
class StateMachine:
    table: Mapping[str, tuple[Collection[str], str | None]]  # name: (from these states, to this one)

    def allows(self, subject: Subject, name: str) -> bool:
        return subject.state in self.table[name][0]

    def move(self, subject: Subject, name: str) -> None:
        """Put the subject in the state that this act leads to, or refuse if its state does not allow the
        act."""
        if not self.allows(subject, name):
            state = subject.get_state_display().lower()
            raise Refused(f"That cannot be done now. The status of this case is: {state}.")
        _, to = self.table[name]
        if to not in (STAYS, subject.state):
            subject.state = to
            subject.save(update_fields=["state"])


MONEY_ACTS = "record_returned_check record_refund transfer_payment"
RECORDS_ACTS = "write_letter record_return seal_file seal_message lift_seal"
COMMON_ACTS = (
    "send_message close_messages add_note record_delivery pass_on_notices assign strike_entry "
    f"strike_photograph edit_public_text {RECORDS_ACTS}"
)


def staying(states: Collection[str], acts: str) -> dict[str, tuple[Collection[str], str | None]]:
    """Return the rows for acts that leave the state alone."""
    return dict.fromkeys(acts.split(), (states, STAYS))
