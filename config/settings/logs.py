"""Logs go to standard error, each line with the id of the review that it concerns."""

from config.settings.environment import env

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
    "loggers": {"reviews": {"level": env.str("ASSAY_LOG_LEVEL", "") or "INFO"}},
}
