"""Where an array's microphones are, and which input channel each one is."""

from itertools import combinations
from math import dist
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, model_validator

from audition.errors import AuditionError
from audition.units import Channels, Signal

MAX_MICROPHONES = 16
MAX_CHANNELS = 64
MAX_FILE_BYTES = 100_000
NARROWEST_METRES = 0.002
WIDEST_METRES = 2.0

Channel = Annotated[int, Field(ge=0, lt=MAX_CHANNELS)]
Position = tuple[FiniteFloat, FiniteFloat, FiniteFloat]


class ArrayLayout(BaseModel):
    """An array file. Positions are in metres: x out of the screen, y to the screen's own left, z up."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    mics: Annotated[tuple[Position, ...], Field(min_length=1, max_length=MAX_MICROPHONES)]
    channels: tuple[Channel, ...] | None = None
    playback_channel: Channel | None = None
    device_channels: Annotated[int, Field(ge=1, le=MAX_CHANNELS)] | None = None
    description: str = ""

    @property
    def microphone_channels(self) -> tuple[int, ...]:
        return tuple(range(len(self.mics))) if self.channels is None else self.channels

    @property
    def channel_count(self) -> int:
        """How many channels to capture."""
        return self.device_channels or max(self._used_channels()) + 1

    def check_channels(self, count: int, source: str) -> None:
        # Unless the file says which channels are microphones, spare ones mean that it describes another array.
        spare_allowed = self.channels is not None and self.device_channels is None
        if count < self.channel_count or (count > self.channel_count and not spare_allowed):
            plural = "" if count == 1 else "s"
            raise AuditionError(f"{source} has {count} channel{plural}, but the array has {self.channel_count}")

    def split(self, block: Channels, source: str) -> tuple[Channels, Signal | None]:
        """The microphones of a captured block, in the order of `mics`, and its playback channel if there is one."""
        self.check_channels(block.shape[1], source)
        playback = None if self.playback_channel is None else block[:, self.playback_channel]
        return block[:, list(self.microphone_channels)], playback

    def _used_channels(self) -> list[int]:
        return [*self.microphone_channels, *([] if self.playback_channel is None else [self.playback_channel])]

    @model_validator(mode="after")
    def _check(self) -> Self:
        used = self._used_channels()
        if len(self.microphone_channels) != len(self.mics):
            raise ValueError(f"it has {len(self.mics)} mics but {len(self.microphone_channels)} channels")
        if twice := [channel for channel in used if used.count(channel) > 1]:
            raise ValueError(f"channel {twice[0]} is used twice")
        if max(used) >= self.channel_count:
            raise ValueError(f"there is no channel {max(used)} among {self.channel_count}; they count from 0")
        for (i, one), (j, other) in combinations(enumerate(self.mics), 2):
            if not NARROWEST_METRES <= dist(one, other) <= WIDEST_METRES:
                raise ValueError(
                    f"mics {i} and {j} are {dist(one, other):.3g} m apart; "
                    f"give positions in metres, {NARROWEST_METRES} to {WIDEST_METRES:g} apart"
                )
        return self


def load_layout(path: Path) -> ArrayLayout:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
        if len(text) > MAX_FILE_BYTES:
            raise AuditionError(f"{path}: an array file holds at most {MAX_FILE_BYTES} bytes")
        return ArrayLayout.model_validate_json(text)
    except OSError as error:
        raise AuditionError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise AuditionError(f"{path}: an array file is JSON, saved as UTF-8") from error
    except ValidationError as error:
        raise AuditionError(f"{path}: {first_problem(error)}") from error


def find_layout(name_or_file: str, presets: Path) -> ArrayLayout:
    """The preset of that name in the folder `presets`, or else the array file at that path."""
    known = {path.stem: path for path in sorted(presets.glob("*.json"))}
    path = known.get(name_or_file.lower(), Path(name_or_file))
    if not path.exists():
        raise AuditionError(f"{name_or_file} is neither an array file nor a preset ({', '.join(known)})")
    return load_layout(path)


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = "".join(f"[{part}]" if isinstance(part, int) else part for part in problem["loc"])
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause
