"""The WSGI application, for gunicorn."""

import os

from django.core.wsgi import get_wsgi_application

from casework.scratch import keep_temporary_files_in_the_data_folder

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "somerset.settings")
keep_temporary_files_in_the_data_folder()
application = get_wsgi_application()
