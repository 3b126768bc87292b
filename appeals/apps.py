"""Register the appeal as a kind of case."""

from django.apps import AppConfig

from casework.discovery import autodiscover


class AppealsConfig(AppConfig):
    name = "appeals"

    def ready(self) -> None:
        from appeals.kind import APPEAL_KIND, extend_lower_kinds
        from casework.cases.kinds import register_kind

        autodiscover(self.name)
        register_kind(APPEAL_KIND)
        extend_lower_kinds()
