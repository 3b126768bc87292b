"""How long a stack of 100 letters takes, from asking for it to its PDF, on a real `serve` with SQLite.

Usage: .venv/bin/python -m scripts.benchmark_mail"""

import time

from scripts.served import Served, served

LETTERS = 100


def stack(portal: Served) -> None:
    from django.core.files.base import ContentFile

    from casework.documents.uploads import store
    from casework.jobs.models import Job
    from casework.letters.acts import write_letter
    from casework.letters.pdf import render_pdf

    story = portal.story()
    for number in range(LETTERS):
        write_letter(
            story.application,
            story.clerk,
            name=f"Sample Owner {number}",
            address="1 Sample Road\nSomerset, WI 54025",
            heading="Your pond",
            text="A sample paragraph of ordinary length, about the upkeep of a pond. " * 12,
            enclosure=store(ContentFile(render_pdf(f"<html lang=en><title>Map</title>{number}"), "Map.pdf"))
            if number % 10 == 0
            else None,
        )
    secret, seen = "a" * 32, set()
    portal.headers |= {"Cookie": f"{portal.headers['Cookie']}; csrftoken={secret}", "X-CSRFToken": secret}
    with portal.watched() as peak:
        portal.post("/office/mail/stack/", {})
        job = Job.objects.get(name="print_the_stack")
        while not job.has_ended:
            time.sleep(0.2)
            job.refresh_from_db()
            seen.add(job.percent)
    assert job.result, job.problem
    print(
        f"{len(job.result['keys'])} letters, {job.result['pages']} pages, {len(seen)} steps of progress: "
        f"{peak}"
    )


if __name__ == "__main__":
    with served() as running_portal:
        stack(running_portal)
