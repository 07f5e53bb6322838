from checklists.admin import parts, versions

__all__ = ["parts", "versions"]
