"""Settings. What an operator may change comes from the environment; see docs/running.md."""

import gc
import os
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.utils.functional import lazy

from casework import datadir
from somerset import mail_server

gc.set_threshold(20_000)  # by default Python looks for cycles dozens of times in one page
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's other threads would only spin

env = environ.Env()

DATA_DIR = datadir.location()
PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS: Path = PACKAGE if (PACKAGE / "templates").exists() else PACKAGE.parent

DEBUG = False
SECRET_KEY = env.str("SECRET_KEY", "") or lazy(datadir.secret_key, str)()
PORTAL_URL: str = env.str("SOMERSET_URL", "http://127.0.0.1:8000").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", urlsplit(PORTAL_URL).hostname]
CSRF_TRUSTED_ORIGINS = [PORTAL_URL]
CSRF_FAILURE_VIEW = "casework.accounts.resubmission.stale_page"
# The portal speaks no TLS itself, so an https address means that a proxy stands in front.
HTTPS = PORTAL_URL.startswith("https:")
PROXIES: int = env.int("SOMERSET_PROXIES", int(HTTPS))  # how many add to X-Forwarded-For
ALLAUTH_TRUSTED_PROXY_COUNT = PROXIES
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 365 * 86_400 * HTTPS
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if HTTPS else None
SECURE_REDIRECT_EXEMPT = ["^healthz$"]

MAP_TILES = {"url": env.str("SOMERSET_TILE_URL", ""), "credit": env.str("SOMERSET_TILE_CREDIT", "")}
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **{name: ["'none'"] for name in ("default-src", "base-uri", "frame-ancestors")},
        **{
            name: ["'self'"]
            for name in ("script-src", "style-src", "font-src", "connect-src", "manifest-src", "form-action")
        },
        "img-src": ["'self'", "data:"],
    }
}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_filters",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "casework",
    "casework.accounts",
    "casework.village",
    "casework.editions",
    "casework.jobs",
    "casework.cases",
    "casework.deadlines",
    "casework.letters",
    "casework.people",
    "casework.mail",
    "casework.inbox",
    "casework.ledger",
    "casework.payments",
    "permits",
    "enforcement",
    "appeals",
    "somerset",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "somerset.demo.making.wait_for_the_cases",
    "permits.land.background.PolicyWithBackground",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "casework.accounts.access.AccessMiddleware",
    "casework.accounts.views.first_account.SetUpFirstMiddleware",
    "casework.accounts.second_factor.SecondFactorMiddleware",
    "somerset.middleware.FullDiskMiddleware",
    "casework.deadlines.sweep.settle_first",
]
ROOT_URLCONF = "somerset.urls"
WSGI_APPLICATION = "somerset.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "casework.templatetags.words",
                "casework.templatetags.editions",
                "casework.templatetags.paging",
                "casework.templatetags.payments",
                "permits.templatetags.land",
                "permits.templatetags.review",
                "permits.templatetags.sheets",
                "appeals.templatetags.appeals",
                "somerset.templatetags.demo",
                "somerset.templatetags.help",
                "django.contrib.humanize.templatetags.humanize",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "somerset.context_processors.page_frame",
            ],
        },
    }
]
FORM_RENDERER = "casework.forms.Renderer"
DATA_UPLOAD_MAX_MEMORY_SIZE = 6 * 2**20  # plan data of 5 MB can be one field among others
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # a request for information can tick every finding of a large plan

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db_url() | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "somerset.sqlite3"}}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # SQLite cannot lock a row, so every transaction takes the write lock at its start.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL: str = env.str("REDIS_URL", "")
# Only limits on attempts are cached. In the database, all processes share them and Redis may be down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "attempts",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 30, "socket_connect_timeout": 10}
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # due work lives in rows, so the next sweep makes up for a lost task
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
SWEEP_SECONDS: int = env.int("SOMERSET_SWEEP_SECONDS", 60)
CELERY_BEAT_SCHEDULE = {
    "run clocks": {"task": "run_clocks", "schedule": SWEEP_SECONDS},
    "send digests": {"task": "send_digests", "schedule": 5 * SWEEP_SECONDS},
    "watch backups": {"task": "watch_backups", "schedule": SWEEP_SECONDS},
    "read the mailbox": {"task": "read_mailbox", "schedule": SWEEP_SECONDS},
    "run jobs": {"task": "run_jobs", "schedule": SWEEP_SECONDS},
    "run long jobs": {"task": "run_long_jobs", "schedule": SWEEP_SECONDS},
}

EMAIL_FILE_PATH = DATA_DIR / "mail"
EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
EMAIL_TIMEOUT = 10 * 60  # RFC 5321, 4.5.3.2.6. A shorter wait sends duplicates
EMAIL_LOCK_PATH = DATA_DIR / "mail.lock"
if env.str("EMAIL_URL", ""):
    globals().update(mail_server.settings_for(env.str("EMAIL_URL")))
DEFAULT_FROM_EMAIL = env.str("SOMERSET_FROM_EMAIL", "")  # blank: the Village's own address
# For the mailbox that is set up under Office, which takes the place of all the above.
MICROSOFT_SIGN_IN_URL = "https://login.microsoftonline.com"
MAIL_SERVERS = {
    "microsoft": {"smtp": ("smtp.office365.com", 587), "imap": ("outlook.office365.com", 993)},
    "google": {"smtp": ("smtp.gmail.com", 587), "imap": ("imap.gmail.com", 993)},
}

STRIPE_API_URL = "https://api.stripe.com"  # its key is entered under Office
STRIPE_TIMEOUT = (3, 10)  # seconds to connect, and to answer

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "casework.accounts.adapter.AccountAdapter"
ACCOUNT_SIGNUP_FORM_CLASS = "casework.accounts.signup.SignupForm"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "mandatory"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_RATE_LIMITS = {
    "public_form": "20/h/ip",
    "owner_page": "60/d/key",  # sendings about one site, from anywhere
    "signup": "20/h/ip",
    "reset_password": "20/h/ip,5/h/key",
    "login_failed": "10/m/ip,5/5m/key",
}
STAFF_SECOND_FACTOR: bool = env.bool("SOMERSET_SECOND_FACTOR", True)
ACCOUNT_REAUTHENTICATION_METHODS = {"password", "mfa"}
MFA_TOTP_ISSUER = "Storm water permits"
MFA_TOTP_TOLERANCE = 1  # a code that changed while it was being typed
ACCOUNT_SESSION_REMEMBER = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["somerset.api.authentication.BearerTokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "somerset.api.parsers.BoundedJSONParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "somerset.api.pagination.UncountedPagination",
    "DEFAULT_SCHEMA_CLASS": "somerset.api.schema.Schema",
    "DEFAULT_THROTTLE_RATES": {"check_plan": "60/hour", "screening": "600/hour", "public_form": "20/hour"},
    "EXCEPTION_HANDLER": "somerset.api.errors.handle_exception",
    "NUM_PROXIES": PROXIES,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Storm water permits",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": ["somerset.api.schema.add_plan", "somerset.api.description.fill_in_figures"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {
        "docExpansion": "none",
        "filter": True,
        "validatorUrl": None,
        "defaultModelsExpandDepth": -1,
    },
}

LANGUAGE_CODE = "en-us"
USE_I18N = False
TIME_ZONE = "America/Chicago"
USE_TZ = True
FORMAT_MODULE_PATH = "casework.formats"

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_DIR / "files"
STORAGES = {
    "default": {"BACKEND": "casework.documents.uploads.AtomicFileStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_HANDLERS = ["casework.documents.uploads.BoundedUploadHandler"]
MOST_UPLOAD_BYTES = 200 * 1024 * 1024

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "level": "WARNING"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"waitress.queue": {"level": "ERROR"}},
}
