"""Two cases side by side, under editions that share no number, and every word that the portal gives each."""

import html
import json
import re
from datetime import time
from decimal import Decimal
from urllib.parse import urlencode

import pytest
from django.test import Client
from django.utils.html import strip_tags

from casework.deadlines.sweep import sweep
from casework.editions.history import todays_edition
from casework.localtime import today
from enforcement.acts.court import refer_to_attorney
from enforcement.acts.orders import direct_repair
from ordinance.edition import FIGURES, FIRST_EDITION
from permits.applications.acts.drafts import open_application, start_application
from permits.construction.acts.log import record_rain
from permits.guarantees.acts.releases import release_guarantee
from permits.guarantees.ledger import held
from permits.maintenance.acts.reports import pass_responsibility
from permits.review.acts.requests import answer_request, request_information
from somerset.demo.dispute_story import AppealStory, ViolationStory
from somerset.demo.site_story import SiteStory
from somerset.demo.story import SAMPLE_PLAN, sample_file, site
from tests.amending import amend
from tests.figures import NOT_THE_CHAPTERS, any_number_of, spellings
from tests.permits.applications.test_homeowner import SHED
from tests.support import fresh, squeeze, text_in_pdf

# Each is a number that the sample project has no other reason to show.
AMENDED = {
    "review": 113, "after_answer": 47, "permit_term": 419, "fee_per_acre": "61.17", "least_fee": "233.19",
    "maintenance_under_acres": "4.37", "platted_before": "2009-03-17", "home_lot_under_acres": "1.37",
    "disturbed_under_sf": 2347, "impervious_under_sf": 1171,
    "design_storms": [{"years": 3, "depth_in": "2.82"}, {"years": 17, "depth_in": "4.12"},
                      {"years": 137, "depth_in": "6.89"}],
    "storm_hours": 23, "moisture_condition": 3, "cropland_cn_a": 57, "cropland_cn_b": 73, "cropland_cn_c": 81,
    "cropland_cn_d": 87, "new_solids_pct": "77.13", "redevelopment_solids_pct": "43.13",
    "pretreatment_solids_pct": "79.13", "residential_annual_pct": "88.13", "residential_storm_pct": "27.13",
    "nonresidential_annual_pct": "63.13", "nonresidential_storm_pct": "11.13", "infiltration_storm": 3,
    "karst_upgradient_ft": 1117, "karst_downgradient_ft": 127, "separation_ft": "3.17",
    "traffic_separation_ft": "5.17", "community_well_ft": 1319, "private_well_ft": 131,
    "finer_soil_ft": "3.19", "finer_soil_fines_pct": "21.13", "coarser_soil_ft": "5.19",
    "coarser_soil_fines_pct": "12.13", "outstanding_water_ft": "76.17", "stream_ft": "51.17",
    "lake_ft": "52.17", "highly_susceptible_ft": "53.17", "less_susceptible_pct": "13.13",
    "less_susceptible_least_ft": "11.17", "less_susceptible_most_ft": "31.17", "channel_ft": "12.17",
    "channel_over_acres": 139, "channel_top_slope_pct": "14.13", "channel_top_run_ft": "54.17",
    "map_ft_an_inch": 149, "contour_ft": "2.17", "floodplain_storm": 151, "work_notice": 19,
    "completion_notice": 17, "log_interval": 11, "log_rain_in": "0.67", "log_rain_hours": 41,
    "in_effect_from": "2009-04-19", "to_cease": 13, "least_forfeiture": "17.19", "most_forfeiture": "317.19",
}  # fmt: skip
NEW_STORMS = {"2": "3", "10": "17", "100": "137"}
# Where one of the first edition's numbers stands for something that the Chapter does not set.
COINCIDENCES = (
    NOT_THE_CHAPTERS,
    r"1,200 , 80%",  # an example of a cell
    r"\d+ (business )?days left|expires in \d+ days",  # a countdown
    r"The period is \d+ days \((Wis|15-8-13\((d|i)\)|15-8-8\(c\)\(5\))",  # not set by the Chapter
    r"within 30 days(?= of receiving|, for it to be reviewed|\. The full order)",  # Wis. Stat. ch. 68
    r"10 days' notice",
    r"less than 3 feet deep",  # advice on dredging
    r"Provided: (CN 7[09]|24 hours|Type II, 24 hours, AMC 2)|Weir, 10 ft",  # the plan's own figures
    r"recomputes only a 24-hour[^.]*AMC 2|claims within 10%",  # the engine's limits
    r"20% more or less|\d0% at [\d.]+|engineered soil removes 80%",  # the average year's settings
)
# The State's standards have numbers of their own, many of which the Chapter once copied.
THE_STATES = re.compile(r"/design/|/answer_design/")
PRINTED = re.compile(r".*(\.zip|\.xlsx|\.png|\.jpg|\.json|\.csv|/letters/\d+.*|/documents/.*)")
FOR_OPERATORS = re.compile(r"/help/(api|backups|running|mailbox|swmm|hydrology|average-year|paying-online)/")


def words_in(markup):
    """Return what a person reads, with the hints and suggested answers that stand in attributes."""
    said = " ".join(re.findall(r'(?:placeholder|aria-label|alt|title)="([^"]*)"', markup))
    markup = re.sub(r"(?s)<(style|script)\b.*?</\1>", "", markup)
    return squeeze(html.unescape(f"{strip_tags(markup.replace('<', ' <'))} {said}"))


class Reader:
    """Collects all that the portal says about some cases, by where it was said."""

    def __init__(self, people, *cases):
        self.people, self.cases, self.texts, self.read_once = people, list(cases), {}, set()

    def look(self, *handles, also=()):
        """Follow every link that stays with the cases, or leads from them to Help or the Chapter."""
        own = re.compile("|".join([*(rf"/cases/{case.pk}/" for case in self.cases), "/deadlines/"]))
        for handle in handles:
            (client := Client()).force_login(self.people[handle])
            waiting, kinds = [*also, *(case.get_absolute_url() for case in self.cases)], set()
            while waiting:
                url = waiting.pop()
                is_general = url.startswith(("/help/", "/chapter/"))
                kind = url if url in also or is_general else re.sub(r"(?<=/acts/)(\w+)/.+|\?.*", r"\1", url)
                if kind in kinds or kind in self.read_once:
                    continue
                # A form's words are the same at every stage, and for everyone.
                (self.read_once if is_general or "/acts/" in url else kinds).add(kind)
                for link in self._read(client, url):
                    is_wanted = own.match(link) or link.startswith(("/help/", "/chapter/"))
                    if is_wanted and not (PRINTED.match(link) or FOR_OPERATORS.match(link)):
                        waiting.append(link)

    def _read(self, client, url):
        """Keep the words at an address, and return its links."""
        response = client.get(url)
        assert response.status_code < 500, url
        if response.status_code != 200:
            return []
        content, where = response.getvalue(), f"{url} #{len(self.texts)}"
        if "pdf" in response["Content-Type"]:
            self.texts[where] = text_in_pdf(content)
        elif url.startswith("/api/schema/"):
            posts = (path.get("post", {}) for path in json.loads(content)["paths"].values())
            self.texts[where] = " ".join(post.get("description", "") for post in posts)
        elif re.search("html|json", response["Content-Type"]):
            self.texts[where] = words_in(content.decode())
            page = re.sub(r"<a [^>]*>Read this page with today", "", content.decode())
            return [html.unescape(link) for link in re.findall(r'<a [^>]*href="(/[^"#]*)', page)]
        return []

    def take_the_record(self):
        for case in self.cases:
            for letter in case.letters.all():
                self.texts[f"letter {letter.pk}, {letter.title}"] = words_in(letter.html)
            for message in case.outbox_messages.all():
                self.texts[f"e-mail {message.pk}"] = squeeze(f"{message.subject} {message.body}")
            self.texts[f"tasks of {case}"] = " ".join(case.tasks.values_list("text", flat=True))
            self.texts[f"history of {case}"] = squeeze(" ".join(case.events.values_list("text", flat=True)))

    def quoting(self, pattern):
        """Return each passage that matches other than by coincidence, with one place where it stands."""
        texts = {
            where: re.sub("|".join(COINCIDENCES), "…", text)
            for where, text in self.texts.items()
            if not THE_STATES.search(where)
        }
        return {
            text[max(found.start() - 45, 0) : found.end() + 35]: where
            for where, text in texts.items()
            for found in re.finditer(pattern, text)
        }

    def figures_of(self, edition):
        everything = " ".join(set(self.texts.values()))
        return {name for name, pattern in spellings(edition) if re.search(pattern, everything)}


def plan_for_the_new_storms(**method):
    """Return the changes that have the sample plan model the amended Chapter's storms."""
    text = re.sub(r'"(2|10|100)":', lambda key: f'"{NEW_STORMS[key[1]]}":', SAMPLE_PLAN.read_text())
    plan = json.loads(text)
    return {"method": plan["method"] | method, "discharge_points": plan["discharge_points"]}


def review_and_permit(story, reader, revised=None):
    reader.look("engineer")
    request_information(story.application, story.inspector, version=1, text="Show the pond's outlet.")
    story.post_letters().upload(revised)
    reader.look("applicant")
    answer_request(story.application, story.applicant, note="It is on the third sheet.")
    reader.look("inspector")
    story.review().guarantee().permit()
    reader.look("applicant", also=[f"/permits/{story.application.case.number}/"])


def build(story, reader):
    story.begin_work().log(time(7))
    record_rain(story.application, story.applicant, inches=Decimal("1.9"), on=today(), at=time(8))
    reader.look("applicant", "inspector")


def finish(story, reader):
    story.complete().draft_agreement().record_agreement().sign_off()
    buyer = {"kind": "owner", "name": "Buyer", "address": "2 Road", "evidence": sample_file("deed")}
    pass_responsibility(story.application, story.inspector, on=today(), confirmed=True, **buyer)
    for portion in ("construction", "maintenance"):
        release_guarantee(
            story.application, story.inspector, portion=portion, on=today(), reason="Done", confirmed=True
        )
    assert held(story.application) == 0
    reader.look("clerk")


def enforce(story, reader):
    found = ViolationStory(reader.people, "Mud.", permit_number=story.application.case.number)
    found.notice()
    found.serve(found.stop())
    direct_repair(found.violation, found.inspector, damage="The ditch.", comply_by=today())
    refer_to_attorney(found.violation, found.inspector, request="Seek a forfeiture.")
    reader.cases += [found.violation.case, AppealStory(reader.people, found.violation.case).appeal.case]
    reader.look("inspector")


def let_one_lapse(people, reader, at):
    """Leave another application undecided until it is deemed approved, and its permit until it expires."""
    story = SiteStory.start(people, site("Dairy", "400 Main Street", "6", 3, "A dairy"))
    story.meet().fill_in(plan_for_the_new_storms()).file().pay()
    for on in ("2027-08-02", "2027-10-01", "2029-01-02"):
        at(on)
        assert sweep().failed == 0
    assert (fresh(story).state, story.application.permit.expired) == ("deemed_approved", True)
    reader.cases.append(story.application.case)


@pytest.mark.walk
def test_no_number_of_one_edition_reaches_a_case_of_the_other(story, people, at):
    assert set(AMENDED) == set(FIGURES)
    amend("2027-03-02", **AMENDED)
    at("2027-03-02")
    amended = todays_edition()
    assert set(amended.changes_from(FIRST_EDITION)) == set(FIGURES)

    newer = SiteStory.start(people, site("Bakery", "300 Main Street", "6", 2, "A bakery"))
    old, new = Reader(people, story.application.case), Reader(people, newer.application.case)
    screening = "/do-i-need-a-permit/?in_village=yes&work="
    general = [screening + work for work in ("other&acres=2", "maintenance", "new_home", "home_change")]
    shed = open_application(start_application, people["applicant"], title="Shed", screening=urlencode(SHED))
    general += [f"/do-i-need-a-permit/?{urlencode(SHED)}", shed.case.get_absolute_url()]
    new.look("applicant", also=general)
    new.texts["home page"] = words_in(Client().get("/").content.decode())
    new.look("clerk", also=["/reports/", "/api/schema/?format=json", "/office/village/", "/office/rain/"])
    newer.meet().fill_in(plan_for_the_new_storms())
    new.look("applicant")
    newer.file()
    new.look("clerk")
    newer.pay()

    review_and_permit(story, old)
    # The engine runs only the usual storm, so the first version had its results, and the second complies.
    review_and_permit(newer, new, plan_for_the_new_storms(duration_h=23, amc=3))
    build(story, old)
    build(newer, new)
    at("2027-03-22")
    sweep()
    finish(story, old)
    finish(newer, new)
    enforce(newer, new)
    let_one_lapse(people, new, at)
    old.take_the_record()
    new.take_the_record()

    assert new.quoting(any_number_of(FIRST_EDITION)) == {}
    assert old.quoting(any_number_of(amended)) == {}
    # The same search finds every number where it belongs, so it would have found one that strayed.
    assert old.figures_of(FIRST_EDITION) == new.figures_of(amended) == set(FIGURES)
