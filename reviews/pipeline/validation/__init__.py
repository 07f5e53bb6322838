"""Pure functions from evidence and rules to findings. They see no document and call no model."""

from reviews.pipeline.validation.finding import validate
from reviews.pipeline.validation.submission import check_submission

__all__ = ["check_submission", "validate"]
