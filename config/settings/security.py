"""Who may reach the site, and how they sign in."""

from urllib.parse import urlsplit

from config.settings.environment import ASSAY_URL

ALLOWED_HOSTS = [urlsplit(ASSAY_URL).hostname, "127.0.0.1", "localhost"]
LOGIN_URL = "/accounts/login/"
