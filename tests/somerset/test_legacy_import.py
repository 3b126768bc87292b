"""Importing the old register and its sites."""

import csv
import io
import shutil
import subprocess
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from openpyxl import Workbook

from casework.cases.models import Case, Event
from casework.deadlines.sweep import sweep
from casework.letters.models import Letter, OutboxMessage
from permits.applications.models import Application
from permits.decisions.acts.decisions import approve
from permits.guarantees.ledger import held
from permits.off_site.models import Facility
from somerset.demo.story import sample_plan
from somerset.legacy_import import importer
from somerset.legacy_import.importer import import_file
from somerset.legacy_import.preview import preview_of
from somerset.verification import faults
from standards.importers.number_formats import as_shown
from standards.importers.workbook import open_workbook
from standards.importers.workbook_writer import write_workbook
from tests.support import DATA, REGISTER, answers_on, body_of, on_case, owed, text_of

CLEAN = (DATA / "register.csv").read_text()
ROWS = list(csv.reader(io.StringIO(CLEAN)))
SITES = (DATA / "sites.csv").read_text()


@pytest.fixture(autouse=True)
def _today(people, at):
    at("2026-12-01")


def bring_in(text):
    return import_file(io.BytesIO(text.encode()))[0]


def case(number):
    return Case.objects.get(number=number)


def saved(rows, encoding="utf-8", **options):
    csv.writer(out := io.StringIO(), **options).writerows(rows)
    return out.getvalue().encode(encoding)


def redated(write):
    return [[write(date.fromisoformat(cell)) if cell[:2] == "20" else cell for cell in row] for row in ROWS]


def workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_clocks_resume_from_the_true_dates_and_nobody_is_told():
    preview = bring_in(CLEAN)
    sweep()
    assert dict(Case.objects.values_list("number", "status")) == {
        "SW-2019-004": "Passed final inspection",
        "SW-2022-001": "Permit expired",
        "SW-2023-006": "Disapproved",
        "SW-2025-002": "Permit expired",
        "SW-2026-003": "Waiting for information",
    }
    assert preview.deemed == ["Row 5, SW-2025-002: deemed approved from June 11, 2025."]
    assert case("SW-2025-002").application.permit.issued_on == date(2025, 6, 11)
    assert case("SW-2026-003").deadlines.get(clock="first_period").due_on == date(2026, 12, 23)
    assert (OutboxMessage.objects.count(), Letter.objects.count(), list(faults())) == (0, 0, [])


def test_an_imported_application_can_be_decided(people):
    bring_in(CLEAN)
    approve(application := case("SW-2026-003").application, people["inspector"], version=1)
    assert (application.state, Letter.objects.get().kind) == ("permitted", "permit")


def test_importing_again_changes_nothing_and_a_changed_row_is_named():
    bring_in(CLEAN)
    events = Event.objects.count()
    assert (bring_in(CLEAN).unchanged, Event.objects.count()) == (5, events)
    (problem,) = bring_in(CLEAN.replace("2019-05-20", "2019-05-21")).problems
    assert problem.path == 'Row 2, column "Issued"'


@pytest.mark.parametrize(
    "content",
    [
        saved([["Permit register, 2019 to date"], [], *ROWS[:3], [""] * 14, *ROWS[3:]]),
        saved([[cell.upper() for cell in ROWS[0]], *ROWS[1:]], "utf-8-sig", delimiter=";"),
        saved([row[::-1] for row in ROWS], "cp1252"),
        saved(ROWS, "utf-16", delimiter="\t"),
        saved(redated(lambda on: f"{on.month}/{on.day}/{on.year}")),
        saved(redated(lambda on: f"{on:%B} {on.day}, {on.year}")),
        workbook([["Register"], *redated(lambda on: datetime.combine(on, datetime.min.time()))]),
    ],
    ids=["title", "semicolons", "windows", "unicode", "slashes", "words", "excel"],
)
def test_a_file_as_clerks_save_it_gives_the_same_result(content):
    clean, preview = preview_of(io.BytesIO(CLEAN.encode())), preview_of(io.BytesIO(content))
    assert (preview.problems, [item.stored for item in preview.new]) == (
        [],
        [item.stored for item in clean.new],
    )


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("2022-01-18", "18/1/2022", 'Row 3, column "Received": 18/1/2022 seems to have the day first'),
        ("2022-01-18", "44579", "spreadsheet's number for a date"),
        ("2019-05-20", "2019-04-01", 'Row 2, column "Issued": It is before "Received"'),
        ("2026-09-14", "2027-09-14", "has not come yet"),
        ("SW-2022-001", "SW-2019-004", "Row 2 has this application of SW-2019-004 too"),
        ("Sample Homes Inc", "Sample Homes, Inc", 'Row 3, column "Email"'),
        (",Issued,", ",Approved,", 'The column "Issued" is missing'),
        ("Land Use", "Acres", "there twice"),
        (",3.2,", ',"3,2",', 'Row 2, column "Acres"'),
        (CLEAN, "", "empty"),
        ("2022-01-18", "", 'Row 3, column "Received": It is empty.'),
        ("Ball fields", '"12 in pipe', "quotation mark that is never closed"),
        (CLEAN, CLEAN + "Total,,,,,,50.25,,,,,,,", "looks like a total"),
    ],
    ids=range(13),
)
def test_one_problem_keeps_the_whole_file_out(tmp_path, old, new, says):
    (path := tmp_path / "register.csv").write_text(CLEAN.replace(old, new))
    assert says in "".join(map(str, bring_in(path.read_text()).problems))
    assert not Case.objects.exists()


def test_a_csv_file_with_no_headings_is_not_spoken_of_as_a_sheet():
    (problem,) = bring_in("Name,Town\nSample,Somerset\n").problems
    assert problem.message.startswith("No rows were found")
    assert problem.message.endswith("Compare the file with the template.")


def test_the_command_previews_imports_and_exports(tmp_path):
    def run(*arguments):
        call_command(*arguments, stdout=(out := io.StringIO()))
        return out.getvalue()

    assert "deemed approved from June 11, 2025" in run("import_records", DATA / "register.csv", "--dry-run")
    assert not Case.objects.exists()
    with pytest.raises(CommandError, match="cannot be read"):
        run("import_records", tmp_path / "none.csv")
    with pytest.raises(CommandError, match=r"(?s)Nothing was imported.*June 11, 2025.*--confirm-deemed"):
        run("import_records", DATA / "register.csv")
    assert not Case.objects.exists()
    run("import_records", DATA / "register.csv", "--confirm-deemed")
    assert "0 records imported" in run("import_records", DATA / "register.csv")  # nothing is left to confirm
    rows = list(csv.DictReader(io.StringIO(run("export_permits"))))
    assert [row["StatusCurrentMapped"] for row in rows] == [
        "Permit Finaled",
        "Permit Issued",
        "Permit Cancelled",
        "Permit Issued",
        "In Review",
    ]
    assert list(rows[0].values())[:6] == [
        "SW-2019-004",
        "Storage buildings",
        "2019-04-08",
        "2019-05-20",
        "2019-11-16",
        "2019-10-14",
    ]
    assert rows[0]["PIN"] == "181-0000-01-000"


def test_the_clerk_confirms_deemed_approvals_on_the_page(as_):
    clerk = as_("clerk")
    page = clerk.post("/office/import/", {"file": SimpleUploadedFile("r.csv", CLEAN.encode())})
    form = answers_on(page) | {"import": page.context["shown"]}
    assert "Confirm these" in text_of(clerk.post("/office/import/", form))
    assert not Case.objects.exists()
    assert "5 records imported" in text_of(
        clerk.post("/office/import/", form | {"confirmed": "on"}, follow=True)
    )
    for imported in Case.objects.all():
        assert (
            clerk.get(imported.get_absolute_url()).status_code
            == clerk.get(f"/permits/{imported.number}/").status_code
            == 200
        )


def test_ponds_agreements_and_guarantees(as_):
    assert "Import the register first" in str(bring_in(SITES).problems[0])
    bring_in(CLEAN)
    assert bring_in(SITES).problems == []
    application = case("SW-2019-004").application
    assert ([str(practice) for practice in application.practices.all()], held(application)) == (
        ["East pond", "West pond"],
        2500,
    )
    assert owed(application.case)["owners_report"] == "2027-06-01"
    assert "2027-02-01" in owed(application.case).values()
    assert (bring_in(SITES).unchanged, OutboxMessage.objects.count()) == (4, 0)
    assert as_("clerk").get(f"/cases/{application.case_id}/agreement/").status_code == 200
    assert set(SITES.split("\n")[0].split(",")) < set(
        body_of(as_("clerk").get("/office/import/sites.csv")).decode("utf-8-sig").strip().split(",")
    )


def test_a_new_number_skips_an_imported_one(new_draft):
    ready = new_draft().meet().fill_in()
    bring_in(CLEAN.replace("SW-2026-003", "SW-2027-0001"))
    assert ready.file().application.case.number == "SW-2027-0002"
    assert Application.objects.count() == 6


def test_a_withdrawn_application_is_not_deemed_approved():
    header, row = CLEAN.splitlines()[::4]
    assert bring_in(f"{header},Withdrawn\n{row},3/3/2025").deemed == []
    assert case("SW-2025-002").state == "withdrawn"


def test_upkeep_counts_from_the_import_where_the_register_is_silent():
    bring_in(CLEAN)
    assert owed(case("SW-2019-004"))["owners_report"] == "2027-12-01"
    bring_in(SITES.replace("2019-004", "2022-001"))
    assert owed(case("SW-2022-001"))["owners_report"] == "2027-06-01"
    assert {event.recorded_at.year for event in Event.objects.all()} == {2026}


def test_a_forgotten_final_inspection_is_added_by_importing_again():
    bring_in(CLEAN)
    assert len(bring_in(CLEAN.replace("2022-03-22,,", "2022-03-22,,2022-08-01")).new) == 1
    assert case("SW-2022-001").status == "Passed final inspection"


def test_an_import_does_not_silence_a_live_cases_deemed_approval(story, at):
    at("2027-07-08 00:00")
    assert import_file(BytesIO(f"Permit No,Practice\n{story.application.case.number},Pond Z\n".encode()))[1]
    assert story.application.case.letters.filter(kind="deemed_approval").count() == 1


def test_a_practice_on_a_denied_application_is_refused_within_one_workbook(people, at):
    at("2027-03-01")
    book = Workbook()
    book.active.append(REGISTER.split(","))
    book.active.append(["A1", "Shop", "Acme", "", "2027-01-04", "", "", "", "2027-02-01"])
    (sites := book.create_sheet("Sites")).append(["Permit No", "Practice"])
    sites.append(["A1", "Pond"])
    book.save(file := BytesIO())
    file.seek(0)
    assert "disapproved or withdrawn" in str(import_file(file)[0].problems)


def test_off_site_treatment_opens_on_an_imported_case_with_no_acres(people, at, as_):
    at("2027-03-01")
    import_file(BytesIO(f"{REGISTER}\nA1,Shop,Acme,,2027-01-04,,,,,,\n".encode()))
    Facility.objects.create(name="North pond", location="North", capacity_acres=80)
    assert as_("inspector").get(on_case(Case.objects.get(), "approve_off_site")).status_code == 200


def read(content):
    preview = preview_of(io.BytesIO(content))
    assert preview.problems == []
    return preview


@pytest.mark.parametrize(
    ("column", "typed", "name", "means"),
    [
        ("Address", "410½ Main St", "address", "410½ Main St"),
        ("Project", "Lots 1–3, 5 m²", "title", "Lots 1–3, 5 m²"),
        ("Received", "5/6/2018 2:30 PM", "received_on", date(2018, 5, 6)),
        ("Received", "Sunday, May 6, 2018", "received_on", date(2018, 5, 6)),
        ("Received", "2018-05-06T14:30:00", "received_on", date(2018, 5, 6)),
        ("Received", "Sun. 5/6/18 2:30:15 p.m.", "received_on", date(2018, 5, 6)),
        ("Acres", "1.377410468", "acres", Decimal("1.3774")),
        ("Acres", "３.２", "acres", Decimal("3.2")),
    ],
)
def test_a_cell_is_read_as_it_was_typed(column, typed, name, means):
    row = [typed if heading == column else cell for heading, cell in zip(*ROWS[:2], strict=True)]
    assert read(saved([ROWS[0], row])).new[0].values[name] == means


def test_a_permit_from_1998_is_imported(as_):
    bring_in(f"{REGISTER}\n98-1,Shop,Acme,,3/2/98,,,4/1/1998,,,\n")
    assert case("98-1").application.permit.valid_through == date(1998, 9, 28)
    assert "April 1, 1998" in text_of(as_("clerk").get(case("98-1").get_absolute_url()))


def formatted_register():
    book = Workbook()
    book.active.append([*REGISTER.split(","), "Parcel", "Acres"])
    for number, shown_as in ((2024.1, "0.00"), (7, '"SW-"000'), (8, r"\S\W\-000"), (12, "General")):
        book.active.append([number, "Shop", "Acme", "", date(2026, 11, 2), *[None] * 6, 181102010000, 1.377])
        first, *_, parcel, acres = book.active[book.active.max_row]
        first.number_format, parcel.number_format, acres.number_format = shown_as, "000-0000-00-000", "0.0"
    (old := book.create_sheet("Old")).sheet_state = "hidden"
    for row in ROWS:
        old.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_excels_numbers_name_things_as_shown_and_a_hidden_sheet_is_named():
    preview = read(formatted_register())
    assert [item.number for item in preview.new] == ["2024.10", "SW-007", "SW-008", "12"]
    assert (preview.new[0].values["parcels"], preview.new[0].values["acres"]) == (
        ["181-1020-10-000"],
        Decimal("1.377"),
    )
    assert preview.notes == ['The sheet "Old" is hidden, so it is left out. To import it, unhide it.']


@pytest.mark.parametrize(
    ("number", "number_format", "shown"),
    [
        ("1234.5", "#,##0.00", "1,234.50"),
        ("2024007", "0000\\-000", "2024-007"),
        ("12345", "00", "12345"),
        ("0.5", "#.##", ".5"),
        ("7", '[$-409]"No. "0_);[Red]\\(0\\)', "No. 7"),
        ("2.675", "0.00", "2.68"),
        ("7", "@", "7"),
        ("7", "0.00E+00", "7"),
    ],
)
def test_a_number_is_shown_as_excel_shows_it(number, number_format, shown):
    assert as_shown(Decimal(number), number_format) == shown


@pytest.mark.parametrize("name", ["Müller", "José", "O’Neil", "Peña", "Françoise", "García"])
def test_an_old_macs_file_is_never_misread_in_silence(name):
    text = CLEAN.replace("Sample Homes Inc", name)
    assert name in [item.values["applicant"] for item in read(text.encode("cp1252")).new]
    preview = preview_of(io.BytesIO(text.encode("mac_roman")))
    assert "Mac Roman" in " ".join(map(str, [*preview.problems, *preview.notes]))


def test_an_import_that_is_cut_short_is_finished_by_a_second_run(monkeypatch):
    def interrupt(done, of):
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(importer, "TURN_S", 0)
    with pytest.raises(KeyboardInterrupt):
        import_file(io.BytesIO(CLEAN.encode()), progress=interrupt)
    assert (Case.objects.count(), bring_in(CLEAN).unchanged, Case.objects.count()) == (2, 2, 5)
    assert list(faults()) == []


@pytest.mark.walk
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_register_and_a_workbook_that_libreoffice_saved_again_read_the_same(tmp_path):
    files = {"register.xlsx": formatted_register(), "plan.xlsx": write_workbook(sample_plan().as_data())}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "typed.csv").write_text(typed := CLEAN.replace("é", "e"))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        "again",
        *files,
        "typed.csv",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    again = {path.name: path.read_bytes() for path in (tmp_path / "again").iterdir()}
    for name, first in (("register.xlsx", files["register.xlsx"]), ("typed.xlsx", typed.encode())):
        assert [item.stored for item in read(again[name]).new] == [item.stored for item in read(first).new]
    workbook = open_workbook(BytesIO(again["plan.xlsx"]))
    assert (workbook.imported, workbook.as_downloaded) == ((sample_plan(), []), sample_plan().as_data())


def test_a_file_that_was_swapped_after_its_preview_is_shown_before_it_is_imported(as_):
    clerk = as_("clerk")
    page = clerk.post("/office/import/", {"file": SimpleUploadedFile("r.csv", CLEAN.encode())})
    assert "Row 2: the application of SW-2019-004" in text_of(page)
    other = SimpleUploadedFile("r.csv", CLEAN.replace("SW-2019-004", "SW-2019-005").encode())
    page = clerk.post("/office/import/", {"file": other, "import": page.context["shown"], "confirmed": "on"})
    assert "nothing was added yet" in text_of(page)
    assert not Case.objects.exists()
