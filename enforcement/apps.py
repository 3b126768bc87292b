"""Register the complaint and the violation as kinds of case."""

from django.apps import AppConfig

from casework.discovery import autodiscover


class EnforcementConfig(AppConfig):
    name = "enforcement"

    def ready(self) -> None:
        from casework.cases.kinds import register_kind
        from enforcement.kinds import COMPLAINT_KIND, VIOLATION_KIND, extend_lower_kinds

        autodiscover(self.name)
        register_kind(COMPLAINT_KIND)
        register_kind(VIOLATION_KIND)
        extend_lower_kinds()
