"""Every change to a checklist, each with its audit event."""

from checklists.errors import ChecklistError
from checklists.services.sources import install_bundled, resolve_checklist

__all__ = ["ChecklistError", "install_bundled", "resolve_checklist"]
