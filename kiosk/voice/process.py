"""The voice's process: a sentence in, a clip out, by way of a cache on the disk."""

import hashlib
import os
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


def serve(pipe: Connection, voice: str, cache: Path) -> None:
    """Sends "" once the voice has loaded, then a clip for each (sentence, speed). Any other text says what failed."""
    try:
        synthesizer = open_synthesizer(voice)
        cache.mkdir(parents=True, exist_ok=True)
    except Exception as error:  # whatever these libraries raise, the kiosk goes on with another voice
        pipe.send(str(error) or repr(error))
        return
    pipe.send("")
    for served in count(1):
        sentence, speed = pipe.recv()
        path = cache / hashlib.sha256(repr((voice, sentence, speed)).encode()).hexdigest()[:32]
        try:
            pipe.send(_render(synthesizer, sentence, speed, path))
        except Exception as error:
            path.unlink(missing_ok=True)
            pipe.send(str(error) or repr(error))
        if served % 100 == 1:
            prune(cache, MOST_CACHED)


def prune(cache: Path, most: int) -> None:
    """Keep the sentences that were said last."""
    files = [file for file in cache.iterdir() if not file.suffix]
    if len(files) > most:
        for file in sorted(files, key=lambda file: file.stat().st_mtime)[:-most]:
            file.unlink(missing_ok=True)


def _render(synthesizer: Synthesizer, sentence: str, speed: float, path: Path) -> Clip:
    if not path.exists():
        draft = path.with_suffix(f".{os.getpid()}.wav")
        synthesizer.write(sentence, speed, draft)
        draft.replace(path)
    path.touch()
    channels, rate = soundfile.read(path, dtype="float32", always_2d=True)
    signal = channels[:, 0]
    peak = np.abs(signal).max(initial=0)
    if not peak:
        return Clip(signal[:0], rate)
    audible = np.flatnonzero(np.abs(signal) > AUDIBLE * peak)  # silence at the head would be time spent waiting
    return Clip(signal[max(audible[0] - rate // 200, 0) : audible[-1] + rate // 50] * (PEAK / peak), rate)
