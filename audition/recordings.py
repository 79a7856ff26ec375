"""Recordings in any format, rate and channel count that soundfile reads, as 16 kHz samples."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile
import soxr

from audition.errors import AuditionError
from audition.units import RATE, Channels, Seconds, Signal

_LOUDEST = 1e3  # times full scale; a float file beyond this is not audio, and would overflow the spectra


@contextmanager
def open_recording(path: Path) -> Iterator[soundfile.SoundFile]:
    try:
        with path.open("rb") as file, soundfile.SoundFile(file.fileno(), closefd=False) as recording:
            yield recording
    except OSError as error:
        raise AuditionError(f"{path}: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        raise AuditionError(f"{path}: not a readable recording ({error.error_string.rstrip('.')})") from error


def read_blocks(path: Path, seconds: Seconds = 1.0) -> Iterator[Channels]:
    """Blocks of about this length, so that a long recording needs no more memory than a short one."""
    with open_recording(path) as recording:
        resampler = soxr.ResampleStream(recording.samplerate, RATE, recording.channels)
        size, ended = round(seconds * recording.samplerate), False
        while not ended:
            block = recording.read(size, dtype="float32", always_2d=True)
            ended = len(block) < size
            if not np.all(np.abs(block) < _LOUDEST):
                raise AuditionError(f"{path}: holds samples that are not numbers or far beyond full scale")
            if recording.samplerate != RATE:
                block = resampler.resample_chunk(block, last=ended)
            if len(block):
                yield block


def check_length(path: Path, longest: Seconds) -> None:
    with open_recording(path) as recording:
        if recording.frames > longest * recording.samplerate:
            raise AuditionError(f"{path}: longer than the limit of {longest:g} seconds")


def read_mono(path: Path, longest: Seconds = 600.0) -> Signal:
    """The mean of the channels."""
    check_length(path, longest)
    return np.concatenate([np.zeros(0, np.float32), *(block.mean(1) for block in read_blocks(path, 30))])
