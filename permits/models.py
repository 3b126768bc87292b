"""Each subject keeps its own models. Django finds them here."""

import permits.applicability.models
import permits.applications.models
import permits.decisions.models
import permits.fees.models
import permits.hydrology.models
import permits.meetings.models
import permits.plans.models
import permits.review.models  # noqa: F401
