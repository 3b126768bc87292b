"""The configuration of the project's own app."""

from django.apps import AppConfig

from casework.discovery import autodiscover


class SomersetConfig(AppConfig):
    name = "somerset"
    label = "portal"  # its tables and migrations are stored under this

    def ready(self) -> None:
        # The API and the demo need every act to be declared first, and importing `wsgi` sets up a server.
        autodiscover(self.name, skip=("api", "demo", "wsgi"))
