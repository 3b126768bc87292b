"""The portal's settings, and the two pages that it is measured against."""

from somerset.settings import *  # noqa: F403
from somerset.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "django.contrib.admin.apps.SimpleAdminConfig"]
ROOT_URLCONF = "scripts.benchmark.urls"
