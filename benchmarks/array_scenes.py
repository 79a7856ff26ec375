"""Scenes for the corpus's circle of eight microphones."""

import argparse
import hashlib
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from audition.array.geometry import Geometry
from audition.array.layout import load_layout
from benchmarks.scenes import RATE, SPEECH_DB, Studio, at_level, pick
from kiosk.paths import cache

ROOM, CENTRE, MOUTH_ABOVE = (6, 7, 3), np.array([2.7, 3.3, 1.3]), 0.15


@dataclass(frozen=True)
class Take:
    """One scene, and the truth about it."""

    rows: list  # of orders.csv
    azimuths: np.ndarray
    scene: np.ndarray  # (sample, microphone)
    voices: np.ndarray  # (sample, talker): each dry, and in step with its direct sound at the first microphone


@dataclass(frozen=True)
class ArrayStudio(Studio):
    @property
    def circle(self):
        return self.corpus / "arrays/circle8.json"

    @cached_property
    def layout(self):
        return load_layout(self.circle)

    def simulated(self, azimuth, metres, rt60):
        """An image-method response, kept in the cache folder."""
        key = repr((ROOM, CENTRE, MOUTH_ABOVE, self.layout.mics, float(azimuth), float(metres), rt60))
        path = cache() / "rooms" / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.npy"
        if not path.exists():
            import pyroomacoustics

            absorption, order = pyroomacoustics.inverse_sabine(rt60, ROOM)
            room = pyroomacoustics.ShoeBox(ROOM, RATE, materials=pyroomacoustics.Material(absorption), max_order=order)
            room.add_microphone_array((CENTRE + self.layout.mics).T)
            angle = np.radians(azimuth)
            room.add_source(CENTRE + np.array([metres * np.cos(angle), metres * np.sin(angle), MOUTH_ABOVE]))
            room.compute_rir()
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, np.stack([heard[0][: int(rt60 * RATE)] for heard in room.rir], 1).astype(np.float32))
        return np.load(path)

    def measured(self, room, azimuth):
        """Turning the circle by one microphone moves the talker by 45 degrees."""
        base = 45 if azimuth % 90 else 135
        return np.roll(self.audio({"path": f"rirs/reverb/{room}_{base:03d}.flac"}), (azimuth - base) // 45, axis=1)

    def diffuse_bed(self, rng, length, decibels, split="test"):
        """One ambience, as if it came from all sides."""
        noise = self.audio(pick(rng, self.table("sounds.csv", label="ambience", split=split), 1)[0])
        starts = rng.integers(len(noise), size=len(self.layout.mics))
        size = -(-length // RATE) * RATE  # a length that transforms quickly
        spectrum = np.fft.rfft(noise.astype(np.float32).take(np.arange(size)[:, None] + starts, mode="wrap"), axis=0)
        values, vectors = np.linalg.eigh(Geometry(self.layout.mics).diffuse(np.fft.rfftfreq(512, 1 / RATE)))
        roots = vectors * np.sqrt(values.clip(0))[:, None] @ vectors.mT
        bands = zip(np.array_split(spectrum, len(roots)), roots, strict=True)
        bed = np.fft.irfft(np.vstack([band @ root for band, root in bands]), size, axis=0)[:length]
        return bed * 10 ** (decibels / 20) / bed.std()

    def scene(self, rng, parts, snr, split="test"):
        """(start sample, image) pairs over ambience that runs 1 s past the last of them."""
        scene = self.diffuse_bed(rng, max(start + len(heard) for start, heard in parts) + RATE, SPEECH_DB - snr, split)
        for start, heard in parts:
            scene[start : start + len(heard)] += heard
        return scene

    def trios(self, name):
        """So many degrees apart, 1 m away at RT60 0.35 s; or `measured45`, 2 m away in a noisy room of 0.61 s."""
        rng, gap, measured = self.rng(name), int(name[-2:]), name == "measured45"
        azimuths = np.array([-gap, 0, gap]) + (0 if measured else rng.uniform(-20, 20))
        responses = [self.measured("medium_far", a) if measured else self.simulated(a, 1, 0.35) for a in azimuths]
        rows = pick(rng, self.table("orders.csv"), self.count // 3 * 3)
        for first in range(0, len(rows), 3):
            starts = [int(rng.uniform(1.5, 2) * RATE) for _ in azimuths]
            yield self._take(rng, rows[first : first + 3], azimuths, responses, starts, 15 if measured else 25)

    def lone_talkers(self, name, snr=5):
        """In a measured room at 2 m, or in `rt640` at 2.5 m."""
        rng, azimuths = self.rng(name), np.array([-45, 0, 45])
        responses = [
            self.simulated(a, 2.5, 0.64) if name == "rt640" else self.measured(f"{name}_far", a) for a in azimuths
        ]
        for index, row in enumerate(pick(rng, self.table("orders.csv"), self.count)):
            yield self._take(rng, [row], azimuths[[index % 3]], [responses[index % 3]], [3 * RATE // 2], snr)

    def _take(self, rng, rows, azimuths, responses, starts, snr):
        spoken = list(map(self.audio, rows))
        scene = self.scene(rng, list(zip(starts, map(image, spoken, responses, strict=True), strict=True)), snr)
        voices = np.zeros((len(scene), len(rows)))
        for voice, signal, start, response in zip(voices.T, spoken, starts, responses, strict=True):
            voice[start + np.abs(response[:, 0]).argmax() :][: len(signal)] = at_level(signal, SPEECH_DB)
        return Take(rows, azimuths, scene, voices)


def image(signal, response):
    """What the microphones hear of it, at the level of speech."""
    heard = fftconvolve(signal[:, None].astype(np.float32), response.astype(np.float32), axes=0)
    return heard * (at_level(heard[:, 0], SPEECH_DB).std() / heard[:, 0].std())


def parser(description, count):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-n", type=int, default=count, help="recordings a condition")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="leave the scenes and the results in this folder")
    return parser


@contextmanager
def open_studio(options, recognizer="auto"):
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        yield ArrayStudio(options.corpus, work, options.n, options.seed, recognizer)
