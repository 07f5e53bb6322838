from pydantic import BaseModel, ConfigDict


class Spec(BaseModel):
    """A part of a checklist. A misspelt key is refused, since it would drop a rule unseen."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
        validate_default=True,
    )
