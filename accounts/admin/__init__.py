from accounts.admin import invitations, team, trail

__all__ = ["invitations", "team", "trail"]
