from django.apps import AppConfig

from casework.discovery import autodiscover


class PermitsConfig(AppConfig):
    name = "permits"

    def ready(self) -> None:
        from casework.cases.hooks import EVERY_KIND
        from casework.cases.kinds import register_kind
        from casework.people.ties import TIES
        from casework.tasks import CHORES
        from permits.applications.kind import APPLICATION_KIND
        from permits.inspections.late_rounds import tell_of_late_rounds
        from permits.maintenance.kind import LISTING_KIND
        from permits.maintenance.upgrades import note_plans_agreed_on
        from permits.people import PERMITS_TIES
        from permits.plans.upgrades.rereading import read_files_again
        from permits.screening.kind import DETERMINATION_KIND

        autodiscover(self.name)
        TIES.extend(PERMITS_TIES)
        register_kind(APPLICATION_KIND)
        register_kind(LISTING_KIND)
        register_kind(DETERMINATION_KIND)
        EVERY_KIND.upgrades.insert(0, read_files_again)  # before a seal replaces a file
        EVERY_KIND.upgrades.append(note_plans_agreed_on)  # a draft may have one too
        CHORES.append(tell_of_late_rounds)
