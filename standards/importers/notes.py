"""What an import left out, and what it had to assume. Nothing is guessed without a note."""

from dataclasses import dataclass, field


@dataclass
class Notes:
    """What an import has to tell the applicant. Each note starts with what it is `about`."""

    about: str = ""
    skipped: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # the gaps of one node

    def on(self, about: str) -> "Notes":
        """Return notes about one thing, which add to the same lists."""
        return Notes(f"{about}: ", self.skipped, self.assumed, self.unread)

    def skip(self, what: str) -> None:
        self.skipped.append(f"{self.about}{what}.")

    def assume(self, what: str) -> None:
        self.assumed.append(f"{self.about}{what}.")

    def gap(self, what: str) -> None:
        """Note an input that was not understood. Its node is not recomputed without it."""
        self.skip(f"{what}. The portal will not recompute it until that is settled")
        self.unread.append(f"{what[0].upper()}{what[1:]}.")
