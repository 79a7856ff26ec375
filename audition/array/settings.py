"""What an installer may choose about the array."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from audition.array.layout import first_problem
from audition.errors import AuditionError
from audition.units import Degrees

Angle = Annotated[float, Field(ge=-360, le=360)]


class Pipeline(StrEnum):
    DEFAULT = "default"  # votes, WPE, cACGMM, MVDR
    TAKAHASHI = "takahashi"  # MUSIC, GSS, post-filter, soft masks
    GOMEZ = "gomez"  # MUSIC, GHDSS, late-reflection subtraction by distance and azimuth


class ArraySettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    pipeline: Pipeline = Pipeline.DEFAULT
    mounting_angle: Angle = 0.0  # where the array's own +x points, counter-clockwise from straight out of the screen
    sector: tuple[Angle, Angle] | None = None  # visitors stand counter-clockwise from the first angle to the second

    def admits(self, azimuth: Degrees) -> bool:
        if self.sector is None:
            return True
        first, last = self.sector
        return (azimuth - first) % 360 <= ((last - first) % 360 or 360)


def read_settings(values: Mapping[str, object], source: str) -> ArraySettings:
    try:
        return ArraySettings.model_validate(values)
    except ValidationError as error:
        raise AuditionError(f"{source}: {first_problem(error)}") from error
