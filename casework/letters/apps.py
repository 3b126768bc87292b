"""The letters app's configuration."""

from django.apps import AppConfig


class LettersConfig(AppConfig):
    name = "casework.letters"
    label = "notices"  # its tables and migrations are stored under this
