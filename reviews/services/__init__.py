"""Every change goes through here, with its permission check and its audit event."""
