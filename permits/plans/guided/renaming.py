"""Following a pond, or any other listed thing, that was renamed while its page was open or unsent."""

from collections.abc import Callable

from casework.acts.merging import Answers
from permits.plans.guided.matching import clear_best, in_common, is_replaced
from standards.questions.rows import Data

NAMING = ("name", "stage")  # what a key is made from
MOST_COMPARED = 20  # with more new ones than this, a whole model has been replaced


def apart_from_its_name(answers: Answers) -> Answers:
    return {name: values for name, values in answers.items() if name not in NAMING}


def key_after_renaming(
    items: dict[str, Data], listed_then: list[str], shown_then: Answers, shown_now: Callable[[str], Answers]
) -> str | None:
    """Return the key of the one thing that is new to the list and holds most of what the page showed.

    A key comes from a name, so after a renaming the page's address does not find the thing. One that was
    already listed is never taken, however alike."""
    new_keys, was = list(items.keys() - set(listed_then)), apart_from_its_name(shown_then)
    if not listed_then or "name" not in shown_then or len(new_keys) > MOST_COMPARED:
        return None
    pages = dict(enumerate(map(shown_now, new_keys)))
    best = clear_best({at: in_common(was, page) for at, page in pages.items() if not is_replaced(was, page)})
    return None if best is None else new_keys[best]
