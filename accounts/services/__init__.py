"""Changes to users, invitations and the team's settings, each with its audit event."""
