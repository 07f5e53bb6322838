from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        import_module("config.celery")  # Services send steps through Celery's default app.
