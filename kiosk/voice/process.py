"""The voice's process: a sentence in, a clip out, by way of a cache on the disk."""

import hashlib
import io
import os
import tempfile
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import soundfile

from kiosk.sound.messages import Clip
from kiosk.voice.synthesizers import Synthesizer, open_synthesizer

PEAK = 0.5  # leaves room for "louder"
AUDIBLE = 0.02  # of the peak
MOST_CACHED = 5000  # sentences, of about 100 kB
_IN_MEMORY = Path("/dev/shm")


def serve(pipe: Connection, voice: str, cache: Path) -> None:
    """Sends "" once the voice has loaded, then a clip for each (sentence, speed). Any other text says what failed."""
    try:
        synthesizer = open_synthesizer(voice)
    except Exception as error:  # whatever these libraries raise, the kiosk goes on with another voice
        pipe.send(str(error) or repr(error))
        return
    pipe.send("")
    for served in count(1):
        sentence, speed = pipe.recv()
        path = cache / hashlib.sha256(repr((voice, sentence, speed)).encode()).hexdigest()[:32]
        try:
            answer: Clip | str = _clip(_recording(synthesizer, sentence, speed, path))
        except Exception as error:
            answer = str(error) or repr(error)
        if isinstance(answer, str) or not len(answer.signal):  # or the sentence would be mute for good
            path.unlink(missing_ok=True)
        pipe.send(answer)
        if served % 100 == 1:
            with suppress(OSError):
                prune(cache, MOST_CACHED)


def prune(cache: Path, most: int) -> None:
    """Keep the sentences that were said last."""
    files = [file for file in cache.iterdir() if not file.suffix]
    if len(files) > most:
        for file in sorted(files, key=lambda file: file.stat().st_mtime)[:-most]:
            file.unlink(missing_ok=True)


def _recording(synthesizer: Synthesizer, sentence: str, speed: float, path: Path) -> bytes:
    """Made in memory, so that the kiosk still speaks when the disk is full."""
    with suppress(OSError):
        os.utime(path)
        return path.read_bytes()
    with tempfile.TemporaryFile(dir=_IN_MEMORY if _IN_MEMORY.is_dir() else None) as file:
        synthesizer.write(sentence, speed, Path(f"/dev/fd/{file.fileno()}"))
        file.seek(0)
        recording = file.read()
    draft = path.with_suffix(f".{os.getpid()}.wav")
    with suppress(OSError):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(recording)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    return recording


def _clip(recording: bytes) -> Clip:
    channels, rate = soundfile.read(io.BytesIO(recording), dtype="float32", always_2d=True)
    signal = channels[:, 0]
    peak = np.abs(signal).max(initial=0)
    if not peak:
        return Clip(signal[:0], rate)
    audible = np.flatnonzero(np.abs(signal) > AUDIBLE * peak)  # silence at the head would be time spent waiting
    return Clip(signal[max(audible[0] - rate // 200, 0) : audible[-1] + rate // 50] * (PEAK / peak), rate)
