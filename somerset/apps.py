from django.apps import AppConfig

from casework.discovery import autodiscover


class SomersetConfig(AppConfig):
    name = "somerset"
    label = "portal"  # its tables and migrations are stored under this

    def ready(self) -> None:
        autodiscover(self.name, skip=("api", "demo", "wsgi"))  # these use what is declared, and start things
