"""People at browsers, on phone-sized screens. They find things by their visible words."""

from django.conf import settings
from playwright.sync_api import expect

from somerset.demo.people import PASSWORD

TAB_GROUPS = {
    **dict.fromkeys(["Decision", "Construction", "Violations and appeals"], "Permit"),
    **dict.fromkeys(["Letters", "Messages", "Deadlines", "History"], "Letters and history"),
}


class Person:
    def __init__(self, browser, address, client=None, **options):
        context = browser.new_context(base_url=address, viewport={"width": 360, "height": 740}, **options)
        context.set_default_timeout(15_000)
        if client:
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": address}])
        self.page, self.faults = context.new_page(), []
        self.page.on("response", lambda response: response.status >= 400 and self.faults.append(response.url))
        self.page.on(
            "console",
            lambda message: "Content Security Policy" in message.text and self.faults.append(message.text),
        )
        self.page.on("pageerror", lambda error: self.faults.append(error))

    def check(self):
        """Wait for the page, and fail on any failed request, script error or blocked content."""
        self.page.wait_for_load_state()
        assert not self.faults, self.faults
        return self

    def open(self, path):
        self.page.goto(path)
        return self.check()

    def find(self, selector, words):
        return (
            self.page.locator(f"main {selector}:not([aria-hidden])", has_text=words)
            .locator("visible=true")
            .first
        )

    def activate(self, control):
        control.click()

    def follow(self, words):
        with self.page.expect_event("load"):
            self.activate(self.find("a", words))
        return self.check()

    def tab(self, title):
        """Open one of a case's tabs, by way of its group's tab if it shares one."""
        group = TAB_GROUPS.get(title)
        is_grouped = group and self.find(".tabs--case a", group).count()
        for row, words in (
            [(".tabs--case", group), (".parts", title)] if is_grouped else [(".tabs--case", title)]
        ):
            with self.page.expect_event("load"):
                self.activate(self.find(f"{row} a", words))
        return self.check()

    def more(self):
        self.activate(self.find("summary", "More actions"))
        return self

    def press(self, words):
        with self.page.expect_event("load"):
            self.activate(self.find("button", words))
        return self.check()

    def fill(self, answers):
        for label, value in answers.items():
            self.type(self.page.locator("#main").get_by_label(label).first, value)
        return self

    def type(self, control, text):
        control.fill(text)

    def select(self, control, value):
        control.select_option(value)

    def mark(self, control):
        self.page.locator(f"[for='{control.get_attribute('id')}']").click()

    def tick(self, *labels):
        for label in labels:
            if not (control := self.page.locator("#main").get_by_label(label).first).is_checked():
                self.mark(control)
        return self

    def choose_file(self, path):
        self.page.locator("[type=file]").first.set_input_files(path)
        return self

    def sees(self, words):
        expect(self.page.locator("#main")).to_contain_text(words, timeout=15_000)
        return self

    def sign_in(self, handle):
        self.open("/account/sign-in/").fill({"Email": f"{handle}@example.org", "Password": PASSWORD})
        return self.press("Sign in")


class Typist(Person):
    """A person who has no mouse, and reaches everything with Tab."""

    DIRECTION = """(target) => {
        const here = document.activeElement;
        if (here === target || (target.type === "radio" && here.name === target.name)) return null;
        return here.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING ? "Tab" : "Shift+Tab";
    }"""

    def reach(self, control):
        target = control.element_handle()
        for _ in range(200):
            if not (key := target.evaluate(self.DIRECTION)):
                return self.page.keyboard
            self.page.keyboard.press(key)
        raise AssertionError(f"The keyboard cannot reach {control}")

    def check(self):
        super().check()
        if self.page.evaluate("!location.hash && document.activeElement === document.body"):
            self.page.keyboard.press("Tab")
            self.page.keyboard.press("Enter")  # the link that skips to the main content
        return self

    def activate(self, control):
        self.reach(control).press("Enter")

    def type(self, control, text):
        self.reach(control).press("Control+a")
        self.page.keyboard.insert_text(text)

    def select(self, control, value):
        keyboard = self.reach(control)
        if control.input_value() not in ("", value):
            keyboard.press("Home")
        while control.input_value() != value:
            before = control.input_value()
            keyboard.press("ArrowDown")
            assert control.input_value() != before, f"{value} is not offered"

    def mark(self, control):
        keyboard = self.reach(control)
        keyboard.press("Space")
        while not control.is_checked():
            keyboard.press("ArrowDown")
