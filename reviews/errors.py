"""Why a service said no. Each message is a sentence for the person who asked."""

from django.core.exceptions import PermissionDenied


class ReviewError(Exception):
    pass


class Refused(ReviewError, PermissionDenied):
    """This person may not do it."""


class Invalid(ReviewError):
    """What was given is wrong or incomplete."""


class Conflict(ReviewError):
    """The review is not, or is no longer, in a state that allows it."""
