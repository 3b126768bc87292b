"""Looking up an application's plan versions and their files."""

from permits.applications.models import Application
from permits.plans.models import PlanVersion
from permits.plans.submittal import PlanFile, Submittal


def latest_version(application: Application) -> PlanVersion:
    """Return the latest plan version of an application that has been filed, and so has one."""
    version = application.plan
    assert version is not None
    return version


def files_up_to(version: PlanVersion) -> list[PlanFile]:
    """Return every file that this version or an earlier one has had."""
    rows = version.application.plan_documents.filter(version__number__lte=version.number)
    return Submittal(rows.in_order_of_arrival()).files
