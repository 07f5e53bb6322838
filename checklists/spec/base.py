from typing import Any

from pydantic import BaseModel, ConfigDict, Field


def omissible(default: Any, description: str = "") -> Any:
    """A setting that is written only where it is set, so that stored digests stay valid."""
    return Field(default, description=description, exclude_if=lambda value: value == default)


class Spec(BaseModel):
    """A part of a checklist. A misspelt key is refused, since it would drop a rule unseen."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
        validate_default=True,
    )
