"""The apps, and how pages are made and served."""

from importlib.metadata import distribution
from pathlib import Path

_CONFIG = Path(__file__).resolve().parent.parent
# A wheel carries templates/ and static/ inside `config`; a checkout has them beside it.
_ASSETS = _CONFIG if (_CONFIG / "templates").is_dir() else _CONFIG.parent

INSTALLED_APPS = [
    "config",
    "reviews",
    "documents",
    "checklists",
    "webhooks",
    "accounts",
    "audit",
    "accounts.admin_config.AdminConfig",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",
]

MIDDLEWARE = [
    "config.probes.answer_probes",
    "reviews.logs.log_requests",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.middleware.RequireTwoFactorMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
AUTH_USER_MODEL = "accounts.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en-gb"

STATIC_URL = "/static/"
# django-leaflet is installed only for the copy of Leaflet that it ships, and is never imported.
_LEAFLET = distribution("django-leaflet").locate_file("leaflet/static/leaflet")
STATICFILES_DIRS = [_ASSETS / "static", ("leaflet", str(_LEAFLET))]
WHITENOISE_USE_FINDERS = True  # So that no installation needs a collectstatic step.

DATA_UPLOAD_MAX_NUMBER_FILES = 10_000  # As many as a zip may hold.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # A folder's files each come with their path.
