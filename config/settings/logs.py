"""Logs go to standard error, each line with the id of the review that it concerns."""

from django.core.exceptions import ImproperlyConfigured

from config.settings.environment import env

_level = env.str("ASSAY_LOG_LEVEL", "").strip().upper() or "INFO"
if _level not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("ASSAY_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"review": {"()": "reviews.logs.ReviewFilter"}},
    "formatters": {
        "line": {"format": "%(asctime)s %(levelname)s %(name)s review=%(review)s %(message)s"}
    },
    "handlers": {
        "console": {"class": "logging.StreamHandler", "filters": ["review"], "formatter": "line"}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "reviews": {"level": _level},
        "waitress.queue": {"level": "ERROR"},  # It warns whenever a request has to wait.
    },
}
