class AccountError(Exception):
    """A change to an account is refused. The message says why."""
