"""Test clips in halls that sound unlike the training data: some people to label, and others to test on."""

import pickle
import zlib
from dataclasses import dataclass
from functools import cache

import numpy as np
import soundfile
from scipy.signal import butter, sosfilt

from audition.rejector.pooled import describe, whole_input
from benchmarks.scenes import LABELS, RATE, Studio, pick
from benchmarks.sounds import triggered


class CachingStudio(Studio):
    """Decodes each long ambience, and each room, once."""

    def audio(self, row):
        shared = row.get("label", "ambience") == "ambience"
        return _decoded(self.corpus / row["path"]) if shared else super().audio(row)


@cache
def _decoded(path):
    return soundfile.read(path)[0]


@dataclass(frozen=True)
class Hall:
    name: str
    band: tuple[int, int]  # of the microphone, in Hz
    snr: tuple[int, int]
    overdrive: float = 0.0  # how far peaks go into an amplifier's saturation

    def render(self, studio, rng, row):
        rooms = [r for r in studio.table("rirs.csv") if float(r["distance_m"]) >= 2 and float(r["rt60"]) > 0.5]
        microphone = butter(3, self.band, "bandpass", fs=RATE, output="sos")
        signal = sosfilt(microphone, triggered(studio, rng, row, rooms, self.snr))
        if self.overdrive:
            limit = np.abs(signal).max() / self.overdrive
            signal = limit * np.tanh(signal / limit)
        return signal.astype(np.float32)


HALLS = (Hall("thin", (400, 3500), (10, 20)), Hall("muffled", (100, 1200), (3, 12), overdrive=4))


def half_of(studio, half):
    """No speaker, and no group of sounds, is in both halves."""
    clips = studio.table("speech.csv", split="test") + studio.table("sounds.csv", split="test")
    return [clip for clip in clips if zlib.crc32((clip.get("speaker") or clip["group"]).encode()) % 2 == half]


def heard_in(studio, hall, half, counts, models, encoder):
    """(classes, seconds, descriptions without the encoder, with it) of so many inputs of each class.

    They are kept in the work folder. A class with fewer clips repeats them in other rooms and noise.
    """
    kept = studio.work / f"{hall.name}-{half}-{sum(counts)}-{studio.seed}.pickle"
    if not kept.exists():
        rng, clips, heard = studio.rng(f"{hall.name}{half}"), half_of(studio, half), []
        for index, (label, count) in enumerate(zip(LABELS, counts, strict=True)):
            rows = pick(rng, [clip for clip in clips if clip["label"] == label], count)
            for row in (rows * count)[:count]:
                signal, frames, scored = whole_input(models.mixtures, models.network, hall.render(studio, rng, row))
                both = describe(frames, scored), describe(frames, scored, encoder.encode(signal))
                heard.append((index, len(signal) / RATE, *both))
        kept.write_bytes(pickle.dumps([np.array(column) for column in zip(*heard, strict=True)]))
    return pickle.loads(kept.read_bytes())
