"""Scenes rendered from a corpus folder (its layout is in docs/training.md), and the kiosk run on them from outside."""

import csv
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import fftconvolve

RATE = 16000
SPEECH_DB = -26
VALID = ("adult", "child")
LABELS = (*VALID, "laughter", "coughing", "noise")
OURS = (sys.executable, "-m", "kiosk")


@cache
def read_table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def pick(rng, rows, count):
    return [rows[index] for index in rng.permutation(len(rows))[:count]]


def frame_power(signal, size):
    return (signal[: len(signal) // size * size].reshape(-1, size) ** 2).mean(1)


def at_level(signal, decibels):
    """Scaled so that the frames within 20 dB of the loudest have this RMS level."""
    power = frame_power(signal, 320)
    return signal * 10 ** (decibels / 20) / np.sqrt(power[power > power.max() / 100].mean())


def standing(inputs):
    """Without the inputs that a later one revised."""
    revised = {entry["replaces"] for entry in inputs}
    return [entry for entry in inputs if entry["id"] not in revised]


def ordered(inputs):
    return [{key: line[key] for key in ("item", "quantity", "options")} for entry in inputs for line in entry["order"]]


def wanted(row):
    return [{"item": row["item"], "quantity": 1, "options": json.loads(row["options"])}]


def report(name, value):
    print(f"{name} {value:.3f}", flush=True)


def rate(name, flags):
    report(name, 100 * np.mean(flags))


def score_orders(name, rows, heard):
    """Right: item, quantity and every option exact, nothing extra. Wrong: another order, with no question asked."""
    asked = [any(entry["asked"] for entry in inputs) for inputs in heard]
    got, truth = list(map(ordered, heard)), list(map(wanted, rows))
    rate(f"{name}.right", [order == right for order, right in zip(got, truth, strict=True)])
    rate(
        f"{name}.wrong", [order not in ([], right) and not a for order, right, a in zip(got, truth, asked, strict=True)]
    )
    rate(f"{name}.asked", asked)


def children_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def kiosk(*words, stdin=None, program=OURS):
    command = [*program, *map(str, words), "--json"]
    done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


@dataclass(frozen=True)
class Studio:
    corpus: Path
    work: Path
    count: int  # recordings a condition
    seed: int = 0
    recognizer: str = "auto"
    models: Path | None = None  # in place of the shipped ones
    program: tuple[str, ...] = OURS  # or a peer behind the same command line

    def table(self, name, **where):
        return [row for row in read_table(self.corpus / name) if all(row[key] == where[key] for key in where)]

    def audio(self, row):
        return soundfile.read(self.corpus / row["path"])[0]

    def rng(self, name):
        return np.random.default_rng([self.seed, zlib.crc32(name.encode())])

    def bed(self, rng, length, decibels, **where):
        """A stretch of one test ambience."""
        noise = self.audio(pick(rng, self.table("sounds.csv", label="ambience", split="test", **where), 1)[0])
        stretch = noise.take(rng.integers(len(noise)) + np.arange(length), mode="wrap")
        return stretch * 10 ** (decibels / 20) / stretch.std()

    def in_room(self, signal, response, decibels, channel=0):
        """Through one microphone of a measured response, named by its path in the corpus."""
        return at_level(fftconvolve(signal, self.audio({"path": response})[:, channel]), decibels)

    def mix(self, rng, parts, bed_decibels):
        """(start in seconds, signal) pairs over ambience that runs 1 s past the last of them."""
        parts = [(int(start * RATE), signal) for start, signal in parts]
        scene = self.bed(rng, max(start + len(signal) for start, signal in parts) + RATE, bed_decibels)
        for start, signal in parts:
            scene[start : start + len(signal)] += signal
        return scene

    def save(self, name, scene):
        path = self.work / f"{name}.wav"
        soundfile.write(path, scene / max(1, np.abs(scene).max() / 0.95), RATE)
        return str(path)

    def replay(self, name, files, *options):
        """The standing inputs of each file. Reports CPU seconds per second of audio, start-up included."""
        before = children_cpu()
        data = Path(tempfile.mkdtemp(dir=self.work))
        if self.models:
            shutil.copytree(self.models, data / "models/current")
        words = ("replay", "--data", data, "--recognizer", self.recognizer, *options, *files)
        inputs = standing(kiosk(*words, program=self.program))
        cpu = children_cpu() - before
        report(f"{name}.cpu", cpu / sum(soundfile.info(file).duration for file in files))
        (self.work / f"{name}.json").write_text(json.dumps(inputs))
        return [[entry for entry in inputs if entry["file"] == file] for file in files]
