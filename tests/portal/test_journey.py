"""From sign-up to a downloaded permit, in a real browser against `serve --demo`."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from permits.plans.items import ITEMS
from somerset.portal.demo.people import PASSWORD
from somerset.portal.demo.story import SAMPLE_PLAN
from tests.support import text_in_pdf

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}


class Person:
    """Finds things by their visible words, on a phone-sized screen, and checks each kind of page once."""

    def __init__(self, browser, address, checked):
        self.page = browser.new_context(base_url=address, viewport={"width": 360, "height": 740}).new_page()
        self.checked, self.faults = checked, []
        self.page.on("response", lambda response: response.status >= 400 and self.faults.append(response.url))
        self.page.on("pageerror", lambda error: self.faults.append(error))

    def check(self):
        self.page.wait_for_load_state()
        assert self.faults == []
        if (title := self.page.title()) not in self.checked:
            self.checked.add(title)
            self.page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
            results = Axe().run(self.page, options=WCAG)
            assert not results.violations_count, f"{title}: {results.generate_report()}"
            assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), title
        return self

    def open(self, path):
        self.page.goto(path)
        return self.check()

    def follow(self, words):
        self.page.get_by_role("main").get_by_role("link", name=words).first.click()
        return self.check()

    def press(self, words):
        self.page.get_by_role("main").get_by_role("button", name=words).first.click()
        return self.check()

    def fill(self, answers):
        for label, value in answers.items():
            self.page.get_by_label(label).first.fill(value)
        return self

    def tick(self, *labels):
        for label in labels:
            self.page.locator("label", has_text=label).first.set_checked(True)
        return self

    def choose_file(self, path):
        self.page.locator("[type=file]").first.set_input_files(path)
        return self

    def sees(self, words):
        expect(self.page.get_by_role("main")).to_contain_text(words)
        return self

    def sign_in(self, handle):
        self.open("/account/sign-in/").fill({"Email": f"{handle}@example.org", "Password": PASSWORD})
        return self.press("Sign in")


def test_from_sign_up_to_a_downloaded_permit(browser, processes, tmp_path):
    address, checked = processes.serve("--demo"), set()
    assert f"password {PASSWORD} as:\n  applicant@example.org" in processes.log("serve")
    applicant, inspector, engineer = (Person(browser, address, checked) for _ in range(3))
    report = tmp_path / "Pond #2 50% (Müller).pdf"
    report.write_bytes(b"%PDF-1.4 sample")

    applicant.open("/").follow("Create an account")
    applicant.fill({"Full name": "New Person", "Email": "new@example.org", "Password": "a long quiet river"})
    applicant.press("Create the account").open("/demo/mail/?to=new@").follow("/account/confirm/").press(
        "Confirm"
    )
    applicant.follow("Start an application").fill({"Project name": "Corner store"}).press("Start the draft")
    applicant.follow("Request a pre-application meeting").press("Request").sees("There is a problem")
    applicant.fill({"Where is the site": "Main Street, next week", "Telephone": "715-555-0100"}).press(
        "Request"
    )

    inspector.sign_in("inspector").follow("Corner store").follow("Record the meeting as held")
    inspector.fill({"Who attended": "Everyone"}).press("Record")

    applicant.follow("The applicant").fill({"name": "Corner Store LLC", "mailing address": "1 Road"}).press(
        "Save"
    )
    applicant.follow("Site, parcels").fill(
        {
            "What will be built": "A store",
            "Site address": "1 Main Street",
            "Parcel numbers": "181102010000",
            "Area": "6 acres",
            "Legal description": "Lot 1",
        }
    ).press("Save")
    applicant.follow("Landowner").fill(
        {"Name": "Owner", "Mailing address": "1 Road", "Telephone": "7155550100"}
    ).press("Save")
    for part in (
        "Developer",
        "Project engineer",
        "Responsible for installation",
        "Responsible for maintenance",
    ):
        applicant.follow(part).page.get_by_label("Copy from").select_option("landowner")
        applicant.press("Save")
    applicant.follow("Upload plan data").choose_file(SAMPLE_PLAN).press("Upload").sees(
        "meets every standard"
    ).follow("Continue")
    applicant.follow("Site maps before").choose_file(report).tick(*(item.title for item in ITEMS.values()))
    applicant.fill({"Engineer who certified": "Project Engineer", "license number": "E-4242"}).press("Upload")
    applicant.follow("Check your answers").sees("$300.00").tick("I am the applicant").press(
        "File the application"
    )
    applicant.sees("Filed, not yet complete")

    inspector.open("/").follow("Corner store").follow("Record a payment").fill(
        {"Check number": "1001"}
    ).press("Record")
    engineer.sign_in("engineer").follow("Corner store").follow("Review the plan").press("Accept all")
    engineer.follow("Open the checklist").tick("Met").press("Save")
    engineer.follow("Add a comment").fill({"Comment": "Label the weir."}).press("Save")
    inspector.follow("Request information").press("Send the request")

    applicant.open("/").follow("Corner store").follow("Prepare your answer").follow("Answer comment 1")
    applicant.fill({"Your answer": "Labeled on sheet 4."}).press("Save").follow("Check what changed").press(
        "Send your answer"
    )
    engineer.open("/").follow("Corner store").follow("Review the plan").follow("Close comment 1").press(
        "Close"
    )
    engineer.follow("Make a recommendation").tick("Approve").press("Make").follow("Plan version 2")
    inspector.open("/").follow("Corner store").follow("How it was counted").follow("Back to").follow(
        "Approve"
    ).press("Approve")

    applicant.open("/").follow("Corner store").sees("Permit issued")
    with applicant.page.expect_download() as download:
        applicant.page.get_by_role("link", name="Download the storm water management permit").click()
    assert "Issued to Corner Store LLC" in text_in_pdf(download.value.path().read_bytes())

    clerk = Person(browser, address, checked).sign_in("clerk").follow("Enter a paper application")
    for page in (
        "Staff accounts",
        "The Village's details",
        "Fee rates",
        "Office calendar",
        "Undelivered mail",
    ):
        clerk.open("/office/").follow(page)
    assert processes.wait_for(lambda: list((processes.folder / "data/mail").glob("*")))
    assert "Traceback" not in processes.log("serve")
