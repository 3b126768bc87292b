from importlib import import_module

from django.apps import AppConfig


class AppealsConfig(AppConfig):
    name = "appeals"

    def ready(self) -> None:
        for module in (
            "scheduling",
            "extensions",
            "hearings",
            "motions",
            "decisions",
            "filing",
            "exhibits",
            "duties",
            "linking",
            "figures",
            "upgrading",
            "kind",
        ):
            import_module(f"appeals.{module}")  # which registers its acts
