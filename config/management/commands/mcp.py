from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from reviews.mcp.server import server_for
from reviews.mcp.site import Site, SiteError


class Command(BaseCommand):
    help = "Serve MCP tools on standard input and output, for ASSAY_URL and with ASSAY_TOKEN."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            site = Site(settings.ASSAY_URL, settings.ASSAY_TOKEN.get_secret_value())
        except SiteError as error:
            raise CommandError(str(error), returncode=2) from error
        server_for(site).run("stdio")
