"""From sign-up to a downloaded permit, in a real browser against `serve --demo`."""

from permits.plans.required_documents import ITEMS, ON_PAPER_ONLY
from somerset.demo.people import PASSWORD
from somerset.demo.story import SAMPLE_PLAN
from tests.people import Person
from tests.support import text_in_pdf

# The sample cases take long to make, and have their own test.
WITHOUT_CASES = """
from django.core.management import call_command
from somerset.demo.people import make_people
from somerset.database_mode import claim_database
call_command("migrate")
claim_database("demo")
make_people()
"""


def test_from_sign_up_to_a_downloaded_permit(browser, processes, tmp_path):
    assert processes.run("shell", "-c", WITHOUT_CASES).returncode == 0
    address = processes.serve("--demo")
    assert f"password {PASSWORD} as:\n  applicant@example.org" in processes.log("serve")
    applicant, inspector, engineer = (Person(browser, address) for _ in range(3))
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

    inspector.sign_in("inspector").open("/work/?only=week").follow("Corner store").follow(
        "Record the meeting as held"
    )
    inspector.fill({"Who attended": "Everyone"}).press("Record")

    applicant.follow("The applicant").fill({"name": "Corner Store LLC", "mailing address": "1 Road"})
    applicant.press("Save and go on").fill(
        {
            "What will be built": "A store",
            "Site address": "1 Main Street",
            "Parcel numbers": "181102010000",
            "Area": "6 acres",
            "Legal description": "Lot 1",
        }
    ).press("Save and go on")
    applicant.sees("Landowner").fill(
        {"Name": "Owner", "Mailing address": "1 Road", "Telephone": "7155550100"}
    )
    for part in (
        "Developer",
        "Project engineer",
        "Responsible for installation",
        "Responsible for maintenance",
    ):
        applicant.press("Save and go on").sees(part).page.locator("label", has_text="Owner, 1 Road").click()
    applicant.press("Save and go on").follow("Upload a workbook").choose_file(SAMPLE_PLAN).press(
        "Upload"
    ).sees("No finding needs attention").follow("Continue")
    applicant.follow("Site maps before").choose_file(report).tick(
        *(item.title for key, item in ITEMS.items() if key not in ON_PAPER_ONLY)
    )
    applicant.fill({"Engineer who certified": "Project Engineer", "license number": "E-4242"}).press("Upload")
    applicant.follow("Check your answers").sees("$300.00").tick("I am the applicant").press(
        "File the application"
    )
    applicant.sees("Filed, not yet complete")

    inspector.open("/search/?q=corner").follow("Corner store").follow("Record a payment").fill(
        {"Check or confirmation": "1001"}
    ).press("Record")
    engineer.sign_in("engineer").open("/work/").follow("Corner store").follow("Review the plan").press(
        "Accept all"
    )
    engineer.follow("Open the checklist").tick("Met").press("Save")
    engineer.follow("Add a comment").fill({"Comment": "Label the weir."}).press("Save")
    inspector.follow("Request information").press("Send the request")

    applicant.open("/").follow("Corner store").follow("Prepare your answer").follow("Answer comment 1")
    applicant.fill({"Your answer": "Labeled on sheet 4."}).press("Save").follow("Check what changed").press(
        "Send your answer"
    )
    engineer.open("/work/").follow("Corner store").follow("Review the plan").follow("Close comment 1").press(
        "Close"
    )
    engineer.follow("Make a recommendation").tick("Approve").press("Make").follow("Plan version 2")
    inspector.open("/search/?q=corner").follow("Corner store").follow("How it was counted").follow(
        "Back to"
    ).follow("Approve").press("Approve")

    applicant.open("/").follow("Corner store").sees("Permit issued")
    with applicant.page.expect_download() as download:
        applicant.page.get_by_role("link", name="Download the storm water management permit").click()
    assert "Issued to Corner Store LLC" in text_in_pdf(download.value.path().read_bytes())

    assert processes.wait_for(lambda: list((processes.folder / "data/mail").glob("*")))
    assert "Traceback" not in processes.log("serve")
