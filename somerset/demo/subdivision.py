"""The demo's subdivision, which has five kinds of practice and waits for the Village Engineer."""

from django.core.files.base import ContentFile

from casework.documents.uploads import store
from permits.maintenance.acts.drafting import draft_agreement
from permits.maintenance.acts.practices import start_inventory
from permits.plans.acts.documents import add_document
from permits.plans.acts.imports import import_report
from somerset.demo.land import site_on
from somerset.demo.site_story import TERMS
from somerset.demo.story import People, Steps, Story
from somerset.demo.subdivision_plan import REPORT, TITLE, subdivision_plan

LOT = 26
# The plan data says where the other two are, since they are infiltration devices.
LOCATIONS = {
    "Wet pond": "Outlot 1, beside the county ditch",
    "Grass swale": "The rear easement of lots 4 to 8",
    "Separator": "Under the street, in front of lot 12",
}


def subdivision(people: People) -> Steps:
    yield 19
    story = Story.start(people, site_on(LOT, TITLE, "Twelve house lots on a new street")).meet()
    yield 7
    application, applicant = story.fill_in(agreement=False).application, story.applicant
    report = store(ContentFile(REPORT.read_bytes(), "Sample HydroCAD report.txt"))
    add_document(
        application,
        applicant,
        document=report,
        items=["post_computations"],
        engineer_name="Sample project engineer",
        license_number="E-99999",
    )
    import_report(application, applicant, plan=subdivision_plan())
    start_inventory(application, applicant)
    for name, location in LOCATIONS.items():
        application.practices.filter(name=name).update(location=location)
    draft_agreement(application, applicant, **TERMS)
    story.file().pay()
