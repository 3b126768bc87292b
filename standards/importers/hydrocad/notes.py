"""What an import left out, and what it had to assume. Nothing is guessed without a note."""

from dataclasses import dataclass, field


@dataclass
class Notes:
    about: str = ""
    skipped: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)

    def on(self, about: str) -> "Notes":
        return Notes(f"{about}: ", self.skipped, self.assumed)

    def skip(self, what: str) -> None:
        self.skipped.append(f"{self.about}{what}.")

    def assume(self, what: str) -> None:
        self.assumed.append(f"{self.about}{what}.")
