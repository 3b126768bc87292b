"""What the letters and notices about an appeal tell."""

from appeals.models import Appeal
from casework.letters.facts import STAYS_TRUE, Fact
from casework.letters.upgrades import READINGS
from casework.words import day

STAYS_TRUE.told_by("appeal_receipt hearing_notice review_decision appeal_decision appeal_effect")

MORE_TIME = Fact[Appeal](
    "more_time", lambda appeal, about: appeal.is_more_time_wanted and appeal.offered_until
).told_by("extension_request")
STANDING = Fact[Appeal]("appeal_standing", lambda appeal, about: appeal.state)

READINGS["extension_request"] = lambda appeal, text: (
    MORE_TIME(),
    bool(appeal.is_more_time_wanted) and f"until {day(appeal.offered_until)}" in text,
)
