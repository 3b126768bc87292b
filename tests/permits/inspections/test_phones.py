"""What a phone keeps from the field, whatever the browser or the portal does with it."""

from base64 import b64encode
from uuid import uuid4

import pytest
from django.conf import settings
from PIL import Image
from playwright.sync_api import expect

from casework.cases.models import FormDraft
from permits.inspections.rounds import make_round
from tests.permits.inspections.test_rounds import NAMES, three_ponds
from tests.support import answers_on, letter_text, on_case

pytestmark = pytest.mark.django_db(transaction=True)

AS_THE_LAST_RELEASE_KEPT_IT = """async ([form, photograph]) => {
    const opening = indexedDB.open("field work");
    opening.onupgradeneeded = () => opening.result.createObjectStore("forms", { keyPath: "once" });
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const bytes = Uint8Array.from(atob(photograph), (letter) => letter.charCodeAt(0));
    form.answers.push(["photographs", new File([bytes], "outlet.jpg", { type: "image/jpeg" })]);
    const transaction = opening.result.transaction("forms", "readwrite");
    transaction.objectStore("forms").put({ ...form, keptAt: Date.now() });
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    localStorage.setItem("field work", form.user);
}"""
FILES_HELD = """async () => {
    const opening = indexedDB.open("field forms");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const reading = opening.result.transaction("bytes").objectStore("bytes").getAll();
    await new Promise((resolve) => (reading.onsuccess = resolve));
    return reading.result.map((bytes) => bytes.constructor.name);
}"""


@pytest.fixture
def photograph(tmp_path):
    Image.effect_noise((400, 300), 40).save(path := tmp_path / "outlet.jpg")
    return path


@pytest.fixture
def ponds(people):
    return three_ponds(people)


@pytest.fixture
def round_(people, ponds):
    return make_round(people["inspector"], [pond.case_id for pond in ponds])


@pytest.fixture
def sign_in(as_):
    name = settings.SESSION_COOKIE_NAME
    return {"name": name, "value": as_("inspector").cookies[name].value}


@pytest.fixture
def phone(browser, live_server, sign_in):
    context = browser.new_context(base_url=live_server.url, viewport={"width": 360, "height": 740})
    context.add_cookies([sign_in | {"url": live_server.url}])
    return context.new_page()


def stop_at(pond, round_):
    return f"{on_case(pond.case, 'record_inspection')}?field=round&back={round_.get_absolute_url()}"


def visit(phone, url, *photographs):
    phone.goto(url)
    phone.wait_for_selector("form[data-ready]")
    phone.fill("[name=others]", "Mend the gate")
    phone.locator("[name=photographs]").set_input_files(photographs)
    with phone.expect_navigation():
        phone.get_by_role("button", name="Finish this stop").click()


def answer_with(phone, status):
    """Have something in front of the portal answer each form. Return the list of those that were sent."""
    sent = []

    def answer(route):
        if route.request.method != "POST":
            return route.fallback()
        sent.append(route.request.url)
        return route.fulfill(status=status) if status else route.abort()

    phone.add_init_script("delete Navigator.prototype.serviceWorker")  # whose requests cannot be answered so
    phone.route("**/acts/record_inspection/**", answer)
    return sent


def test_a_round_with_no_signal_in_webkit(webkit, signal, round_, ponds, sign_in, photograph):
    webkit.go(f"{signal.url}/")
    webkit.send("/cookie", cookie=sign_in)
    webkit.go(signal.url + round_.get_absolute_url())
    webkit.shows("work with no signal")

    signal.cut()
    line = "//form[@data-ready]//*[@class='clause'][contains(., 'The outlet')]"
    for name in NAMES:
        webkit.click(f"//a[@data-field-form][. = '{name}']")
        webkit.click(f"{line}//label[contains(., 'Needs corrective action')]")
        webkit.type(f"{line}//*[starts-with(@name, 'note-')]", f"Clear the outlet of {name}")
        webkit.click(f"{line}//summary")
        webkit.type(f"{line}//*[@type='file']", photograph)
        webkit.shows("Remove it")
        webkit.click("//button[contains(., 'Finish this stop')]")
        webkit.shows(f"{name}. This phone keeps it")
    assert not FormDraft.objects.exists()

    signal.is_on = True
    webkit.go(signal.url + round_.get_absolute_url())
    webkit.click("//*[count(//*[@data-awaited][. != 'Sent']) = 0]/a[contains(., 'Review it')]")
    webkit.click("//button[contains(., 'Record 3 inspections')]")
    webkit.shows("3 inspections recorded")
    for pond, name in zip(ponds, NAMES, strict=True):
        assert pond.inspections.get().photographs.get().file.read() == photograph.read_bytes()
        assert f"Clear the outlet of {name}" in letter_text(pond.case, "inspection_report")


def test_what_the_last_release_kept_is_still_sent(phone, round_, ponds, people, as_, photograph):
    phone.goto("/")
    for pond, state in zip(ponds, ("waiting", "draft"), strict=False):
        url = stop_at(pond, round_)
        answers = answers_on(as_("inspector").get(url)) | {"others": "Mend the gate"}
        del answers["csrfmiddlewaretoken"]
        form = {"once": uuid4().hex, "url": url, "state": state, "title": pond.case.title}
        form |= {"user": str(people["inspector"].pk), "answers": [*map(list, answers.items())]}
        phone.evaluate(AS_THE_LAST_RELEASE_KEPT_IT, [form, b64encode(photograph.read_bytes()).decode()])
    phone.reload()
    expect(phone.locator("#field-work")).to_contain_text("Sent from this phone: North pond", timeout=15_000)
    phone.locator("#field-work").get_by_role("link", name="Mill pond").click()
    phone.wait_for_selector("form[data-ready]")
    phone.get_by_role("button", name="Finish this stop").click()
    expect(phone.locator("[data-awaited]", has_text="Sent").filter(has_not_text="Not")).to_have_count(
        1, timeout=15_000
    )
    assert [draft.documents.get().file.read() for draft in FormDraft.objects.all()] == [
        photograph.read_bytes()
    ] * 2
    assert phone.evaluate(FILES_HELD) == []


def test_a_refusal_is_shown_as_one_and_waits_for_a_person(phone, round_, ponds, photograph):
    sent = answer_with(phone, 413)
    visit(phone, stop_at(ponds[0], round_), photograph)
    for _ in range(2):
        expect(phone.locator("#field-work")).to_contain_text("Not sent: North pond. It is too large.")
        phone.reload()
    expect(phone.locator("#field-work")).not_to_contain_text("signal")
    assert (len(sent), phone.evaluate(FILES_HELD)) == (1, ["ArrayBuffer"])

    phone.unroute_all()
    phone.get_by_role("button", name="Try again").click()
    expect(phone.locator("#field-work")).to_be_empty()
    expect(phone.locator("[data-awaited]").filter(has_text="Sent").filter(has_not_text="Not")).to_have_count(
        1
    )
    assert FormDraft.objects.get().documents.get().file.read() == photograph.read_bytes()


@pytest.mark.parametrize(("status", "why"), [(507, "disk is full"), (0, "the sending broke off")])
def test_a_failure_is_tried_again_but_not_for_ever(phone, round_, ponds, photograph, status, why):
    phone.clock.install()
    sent = answer_with(phone, status)
    visit(phone, stop_at(ponds[0], round_), photograph)
    expect(phone.locator("#field-work")).to_contain_text(why)
    for _ in range(5):
        with phone.expect_request("**/acts/record_inspection/**"):
            phone.clock.fast_forward("02:00:00")
        phone.evaluate("navigator.locks.request('field work', () => {})")  # that try has ended
    expect(phone.locator("#field-work")).to_contain_text("This phone tried 6 times.")
    phone.clock.fast_forward("02:00:00")
    phone.reload()
    expect(phone.locator("#field-work")).to_contain_text("has stopped trying")
    assert len(sent) == 6


def test_a_photograph_that_cannot_be_opened_stays_on_the_phone(phone, round_, ponds, photograph, tmp_path):
    (broken := tmp_path / "broken.jpg").write_bytes(photograph.read_bytes()[:100])
    visit(phone, stop_at(ponds[0], round_), photograph, broken)
    expect(phone.locator("#field-work")).to_contain_text("reached the portal. broken.jpg is not a photograph")
    expect(phone.get_by_role("link", name="Correct it")).to_have_count(0)  # it would outlast the review
    phone.get_by_role("button", name="Dismiss").click()
    expect(phone.get_by_role("button", name="Dismiss")).to_have_count(0)
    phone.reload()
    with phone.expect_download() as saving:
        phone.get_by_role("button", name="Save broken.jpg").click()
    assert saving.value.path().read_bytes() == broken.read_bytes()
    assert len(phone.evaluate(FILES_HELD)) == 1
    phone.once("dialog", lambda dialog: dialog.accept())
    phone.get_by_role("button", name="Erase it").click()
    expect(phone.locator("#field-work")).to_be_empty()
    assert phone.evaluate(FILES_HELD) == []


@pytest.mark.parametrize("is_granted", [True, False])
def test_a_browser_that_will_not_promise_to_keep_the_work_says_so(phone, round_, is_granted):
    phone.add_init_script(
        f"""let isKept = false;
        navigator.storage.persist = async () => (isKept = {str(is_granted).lower()});
        navigator.storage.persisted = async () => isKept;"""
    )
    phone.goto(round_.get_absolute_url())
    expect(phone.locator("#kept-offline")).to_contain_text("work with no signal", timeout=30_000)
    expect(phone.get_by_text("add the portal to your Home Screen")).to_have_count(0 if is_granted else 1)
    manifest = phone.context.new_cdp_session(phone).send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["display"]) == ([], "kStandalone")
    assert all(phone.request.get(icon["url"]).ok for icon in manifest["manifest"]["icons"])
