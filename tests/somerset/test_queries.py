"""Each page's number of queries, which must not grow with the number of cases."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from somerset.demo.dispute_story import AppealStory, ViolationStory

QUERIES = {
    "/work/": 21,
    "/queues/payments/": 10,
    "/applications/": 12,
    "/docket/": 13,
    "/mine/": 8,
    "/search/?q=main": 13,
    "/parcels/181-9001-00-000/": 27,
    "/map/": 11,
    "/register/": 6,
    "/register/inspections/": 6,
    "/permits/SW-2027-0001/": 17,
    "/reports/permits/": 9,
    "/cases/{permit}/": 33,
    "/cases/{violation}/": 27,
    "/cases/{appeal}/": 22,
    "/api/v1/applications/": 4,
    "/api/v1/plan-versions/": 3,
    "/api/v1/permits/": 3,
    "/api/v1/deadlines/": 3,
    "/api/v1/tasks/": 12,
    "/api/v1/agreements/": 3,
    "/api/v1/guarantees/": 5,
    "/api/v1/inspections/": 4,
    "/api/v1/violations/": 4,
    "/api/v1/appeals/": 3,
}


def test_each_page_makes_exactly_these_queries(permitted, people, as_, api):
    browser, program, case = as_("inspector"), api("inspector"), permitted.application.case

    def counts():
        by_page = {}
        for page in QUERIES:
            client, url = program if "/api/" in page else browser, page.format(**ids)
            client.get(url)  # a token's first use is recorded
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            by_page[page] = len(queries)
        return by_page

    def add_cases():
        (story := ViolationStory(people, "Mud.", permit_number=case.number, confirmed=True)).notice()
        return {
            "violation": story.violation.case_id,
            "appeal": AppealStory(people, case, confirmed=True).appeal.case_id,
        }

    permitted.guarantee().inspect("construction", "Reset the fence.")
    ids = add_cases() | {"permit": case.pk}
    assert counts() == QUERIES
    add_cases()
    assert counts() == QUERIES
