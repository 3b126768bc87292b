"""Typing a plan into its forms in a browser. Nothing is typed into a box that already holds its answer."""

from permits.plans.guided.blocks import box_name
from permits.plans.guided.editing import items_of
from standards.questions.base import PRACTICES, AnswerKind
from standards.questions.rows import row_of
from standards.questions.sections import sections_of
from standards.questions.subjects import SUBJECTS


def settle(person):
    person.page.locator("form[data-usual-cn]:not([aria-busy=true])").wait_for()


def _choose(person, question, control, value):
    """Choose from a list. Without a script, the questions of a kind or of another type take a button."""
    was = control.input_value()
    person.select(control, value)
    button = person.page.locator(f"[name=ask_again][formaction='#{control.get_attribute('id')}']")
    if (was or question.path == "kind") and button.is_visible():
        with person.page.expect_event("load"):
            person.activate(button)
    settle(person)


def _give(person, question, name, value):
    control = person.page.locator(f"[name='{name}']")
    if not control.count() or not control.first.evaluate("(element) => element.checkVisibility()"):
        return
    if control.first.get_attribute("type") in ("radio", "checkbox"):
        for choice in value if isinstance(value, list) else [value]:
            if not (box := person.page.locator(f"[name='{name}'][value='{choice}']")).is_checked():
                person.mark(box)
                settle(person)
    elif name.endswith("-cn"):
        assert control.input_value() in ("", str(value))  # these plans' are all the usual ones
    elif control.input_value() == str(value):
        return
    elif control.get_attribute("type") is None:
        _choose(person, question, control, str(value))
    else:
        person.type(control, f"{value:,}" if question.kind is AnswerKind.NUMBER else value)


def answer(person, prefix, questions, tables, row):
    page = person.page
    for question in questions:
        if row.answers[question.path] is not None and question.kind is not AnswerKind.STORM:
            _give(person, question, box_name(prefix, question.path), row.answers[question.path])
    for table in tables:
        name = box_name(prefix, table.path)
        if (
            row.answers.get(table.path) is False
            and not (none := page.locator(f"[name='{name}-none']")).is_checked()
        ):
            person.mark(none)
        for number, table_row in enumerate(row.tables[table.path]):
            remove = page.locator(f"[name=remove][value='{name}-{number}-']")
            if not remove.count():
                person.activate(page.locator(f"[name=add][value='{name}']"))
                remove.wait_for()
                page.wait_for_load_state()
                settle(person)
            answer(person, f"{name}-{number}-", table.questions, table.tables, table_row)


def _answer_the_page(person, holder, data, *, is_usual):
    if is_usual and (tick := person.page.locator("[name=usual]")).count():
        person.mark(tick)
    answer(person, "", holder.questions, holder.tables, row_of(data, holder.questions, holder.tables))


def _enter_row(person, subject, row):
    if subject.key == PRACTICES:
        _answer_the_page(person, sections_of(None)[0], row, is_usual=False)
    _answer_the_page(person, subject.tables[0], row, is_usual=False)
    if subject.key == PRACTICES:
        _answer_the_page(person, subject.tables[1], row, is_usual=row.get("karst") == row.get("wells") == [])


def enter_plan(person, data):
    """Go from the list of plan data to the findings, by "Save and go on". The plan's method is the usual."""
    person.follow("Site and land use")
    for subject in (subject for subject in SUBJECTS.values() if not subject.optional):
        rows = list(items_of(data, subject).values()) if subject.listed else []
        if not subject.listed:
            _answer_the_page(person, subject, data, is_usual=True)
            person.press("Save and go on").sees("Saved.")
        elif not rows:
            person.press("There are none")
        elif not person.page.locator("[name=name]").count():
            person.follow("Add ")
        for number, row in enumerate(rows[::-1] if subject.key == PRACTICES else rows, 1):
            _enter_row(person, subject, row)
            is_last_before = row.get("stage") == "pre" and rows[number]["stage"] == "post"
            goes_on = number == len(rows) or is_last_before
            person.press("Save and go on" if goes_on else "Save and add another").sees("Saved.")
