from django.core.exceptions import PermissionDenied


class AccountError(Exception):
    """A change to an account is refused. The message says why."""


class UnreadableSecret(PermissionDenied):
    """A stored secret cannot be decrypted, so what it guards stays closed."""
