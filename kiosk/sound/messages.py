"""What passes between the engine and the sound process."""

from dataclasses import dataclass

import numpy as np

from audition.units import Channels, Signal

SILENT = "the microphone delivers only silence, as if it were muted"


@dataclass(frozen=True)
class Devices:
    """Which devices to open. None is the system's default."""

    microphone: str | None = None
    speaker: str | None = None
    channels: int = 1  # to capture; 0 leaves the microphone alone
    plays: bool = True
    gain: float = 1.0  # factors on what is captured and on what is played
    volume: float = 1.0


@dataclass(frozen=True)
class Look:
    """Try these devices, and close them again."""

    devices: Devices


@dataclass(frozen=True)
class Ready:
    """The answer to `Devices` or `Look`: why each device does not work, if it does not."""

    microphone_problem: str | None
    speaker_problem: str | None


@dataclass(frozen=True)
class Block:
    """The next stretch of the capture clock, at 16 kHz. It keeps coming also where there is no microphone."""

    captured: Channels | None
    playback: Signal  # what was handed to the loudspeaker meanwhile
    finished: int  # the number of the last clip that has been played to its end

    def __reduce__(self) -> tuple[object, ...]:
        """numpy's own pickling costs several times as much, fifty times a second."""
        captured = None if self.captured is None else self.captured.astype(np.float32, copy=False).tobytes()
        return _unpack, (captured, self.playback.astype(np.float32, copy=False).tobytes(), self.finished)


def _unpack(captured: bytes | None, playback: bytes, finished: int) -> Block:
    played = np.frombuffer(playback, np.float32)
    return Block(np.frombuffer(captured, np.float32).reshape(len(played), -1) if captured else None, played, finished)


@dataclass(frozen=True)
class Clip:
    signal: Signal
    rate: int


@dataclass(frozen=True)
class Play:
    """Queue a clip. Their numbers only ever rise."""

    number: int
    clip: Clip


@dataclass(frozen=True)
class Pause:
    paused: bool


@dataclass(frozen=True)
class Clear:
    pass


@dataclass(frozen=True)
class Gather:
    """Whether quiet blocks may be joined, which is only while there is no visit, no open input and no reply."""

    allowed: bool


@dataclass(frozen=True)
class Start:
    commands: tuple[Play | Pause | Gather, ...]  # that an earlier process had not finished with
