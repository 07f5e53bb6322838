"""Fields: the typed values that a requirement can ask for."""

from enum import StrEnum
from pathlib import Path

from pydantic import Field, TypeAdapter

from checklists.spec.base import Spec, omissible


class FieldType(StrEnum):
    DATE = "date"
    NUMBER = "number"
    PERCENTAGE = "percentage"
    YEARS = "years"
    AREA = "area"
    NAME = "name"
    IDENTIFIER = "identifier"
    VERSION = "version"
    TEXT = "text"


class FieldRole(StrEnum):
    """What a field stands for, where a rule or a pack relates it to something else."""

    NONE = "none"
    LAND_HOLDER = "land_holder"  # Compared with the holders on each land title.
    LAND_AREA = "land_area"  # Also measured from boundary files.
    TENURE = "tenure"  # Its first option means that the land is owned, its second leased.
    PROJECT_ID = "project_id"
    PROJECT_START = "project_start"
    CREDITING_START = "crediting_start"  # Also implied by the dates of the crediting period.
    CREDITING_LENGTH = "crediting_length"
    BUFFER_SHARE = "buffer_share"  # Shares in several pools count as their sum.
    YIELD_FALL = "yield_fall"  # A change of -14% is a fall of 14%.
    EXTENT = "extent"  # Measured from nought, as a depth is: "0-30 cm" is 30 cm.
    STANDARD_VERSION = "standard_version"  # Compared with the checklist's own version.
    # These make up a claim for credits, as it is charted, sealed and followed through the years.
    PERIOD_START = "period_start"
    PERIOD_END = "period_end"
    STOCK = "stock"
    GAIN = "gain"
    DEDUCTION = "deduction"
    CREDITS = "credits"  # All that are claimed, with the buffer's.
    BUFFER_CREDITS = "buffer_credits"


class FieldSpec(Spec):
    name: str = Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=60)
    type: FieldType
    unit: str = Field("", description="Such as cm or stems per hectare. Others are converted.")
    description: str = Field("", description="What the value is, in a few plain words.")
    labels: list[str] = Field(default=[], description="Other names for it. None is needed.")
    options: list[str] = omissible(
        [], "For text: the possible answers, as “leased: tenancy, rented”. The nearest is chosen."
    )
    role: FieldRole = omissible(FieldRole.NONE, "What it stands for, if a rule needs to know.")
    previous_of: str = omissible(
        "", "In an issuance: the name of the field whose value in the period before this is."
    )
    same_in_every_period: bool = omissible(
        False, "In an issuance: whether earlier periods must give the same value."
    )

    @property
    def title(self) -> str:
        return self.labels[0] if self.labels else self.name.replace("_", " ")


_PRESETS = Path(__file__).with_name("presets.json").read_bytes()
BUILT_IN_FIELDS = {
    field.name: field for field in TypeAdapter(list[FieldSpec]).validate_json(_PRESETS)
}
