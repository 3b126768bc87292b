"""Each page's number of queries, which must not grow with the number of cases."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from somerset.portal.demo.dispute_story import AppealStory, ViolationStory

QUERIES = {
    "/work/": 0,
    "/queues/inspector/": 0,
    "/queues/payments/": 0,
    "/applications/": 0,
    "/docket/": 0,
    "/mine/": 0,
    "/search/?q=main": 0,
    "/parcels/181-9001-00-000/": 0,
    "/map/": 0,
    "/register/": 0,
    "/register/inspections/": 0,
    "/permits/SW-2027-0001/": 0,
    "/reports/permits/": 0,
    "/cases/{permit}/": 0,
    "/cases/{violation}/": 0,
    "/cases/{appeal}/": 0,
    "/api/v1/applications/": 0,
    "/api/v1/plan-versions/": 0,
    "/api/v1/permits/": 0,
    "/api/v1/deadlines/": 0,
    "/api/v1/agreements/": 0,
    "/api/v1/guarantees/": 0,
    "/api/v1/inspections/": 0,
    "/api/v1/violations/": 0,
    "/api/v1/appeals/": 0,
}


def test_each_page_makes_exactly_these_queries(permitted, people, as_, api):
    browser, program, case = as_("inspector"), api("inspector"), permitted.application.case

    def counts():
        found = {}
        for page in QUERIES:
            client, url = program if "/api/" in page else browser, page.format(**ids)
            client.get(url)  # a token's first use is recorded
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            found[page] = len(queries)
        return found

    def add_cases():
        (found := ViolationStory(people, "Mud.", permit_number=case.number)).notice()
        return {"violation": found.violation.case_id, "appeal": AppealStory(people, case).appeal.case_id}

    permitted.guarantee().inspect("construction", "Reset the fence.")
    ids = add_cases() | {"permit": case.pk}
    assert counts() == QUERIES
    add_cases()
    assert counts() == QUERIES
