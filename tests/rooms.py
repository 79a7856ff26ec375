"""Talkers around a microphone array in an image-method room, and what a front end makes of them."""

from functools import cache

import numpy as np
import pyroomacoustics
from scipy.signal import fftconvolve

from audition.array.front_end import build_front_end
from audition.array.layout import ArrayLayout
from audition.array.settings import ArraySettings
from audition.array.spells import spells
from audition.array.stft import Framing, power
from audition.array.sweep import sweep
from audition.training.halls import active_rms
from audition.units import RATE
from tests.speech import say

CIRCLE = tuple((0.1 * np.cos(angle), 0.1 * np.sin(angle), 0.0) for angle in np.radians(range(0, 360, 45)))
SQUARE = ((-0.032, 0.0, 0.0), (0.0, -0.032, 0.0), (0.032, 0.0, 0.0), (0.0, 0.032, 0.0))
LINE = tuple((0.0, y, 0.0) for y in (-0.075, -0.025, 0.025, 0.075))
MIDDLE = (2.9, 3.4, 1.3)
LINES = (
    ("could I have a large latte with soy milk please", "en-us+f3"),
    ("two cheese sandwiches and a glass of orange juice", "en-us"),
    ("what time does the swimming pool close on Saturday", "en-gb+f2"),
    ("is there a quiet place where children can read books", "en-gb+m3"),
    ("please show me the shortest way to the bus station", "en-us+f5"),
)


def voice(number):
    spoken = say(*LINES[number])
    return spoken[: np.flatnonzero(np.abs(spoken) > 0.003)[-1]]


@cache
def response(azimuth, metres=1.0, rt60=0.3, mics=CIRCLE, centre=MIDDLE, height=0.0):
    """(sample, microphone)."""
    size = (6, 7, 3)
    absorption, order = pyroomacoustics.inverse_sabine(rt60, size)
    room = pyroomacoustics.ShoeBox(size, RATE, materials=pyroomacoustics.Material(absorption), max_order=min(order, 32))
    room.add_microphone_array(np.add(centre, mics).T)
    room.add_source(
        np.add(centre, [metres * np.cos(np.radians(azimuth)), metres * np.sin(np.radians(azimuth)), height])
    )
    room.compute_rir()
    length = min(len(heard[0]) for heard in room.rir)
    return np.stack([heard[0][:length] for heard in room.rir], axis=1)


def image(signal, azimuth, **room):
    """What the microphones hear of it, at -26 dB."""
    heard = fftconvolve(signal[:, None], response(azimuth, **room), axes=0)
    return heard * 0.05 / active_rms(heard[:, 0])


def mixture(*parts, noise=-55, seconds=None):
    """(start in seconds, image) pairs over each microphone's own hiss."""
    length = int((seconds or max(start + len(heard) / RATE for start, heard in parts) + 0.5) * 100) * RATE // 100
    scene = np.random.default_rng(0).standard_normal((length, parts[0][1].shape[1])) * 10 ** (noise / 20)
    for start, heard in parts:
        span = scene[int(start * RATE) :][: len(heard)]
        span += heard[: len(span)]
    return scene.astype(np.float32)


def together(*azimuths, **room):
    """Voice n begins after 1 + 0.2 n seconds."""
    return mixture(*((1 + 0.2 * n, image(voice(n), azimuth, **room)) for n, azimuth in enumerate(azimuths)))


def swept(azimuth, **room):
    return mixture((0.7, image(sweep(), azimuth, **room)), noise=-65, seconds=8)


def front_end(mics=CIRCLE, data=None, report=lambda _: None, **settings):
    return build_front_end(ArrayLayout(mics=mics), ArraySettings(**settings), data, report)


def listen(scene, mics=CIRCLE, **options):
    """The spells, from right to left."""
    return sorted(spells(front_end(mics, **options), [scene]), key=lambda spell: spell.heard[-1][1] or 0)


def azimuths(found):
    return [spell.heard[-1][1] for spell in found]


def likeness(signal, start, dry, dry_start):
    """How well the bands of a signal that begins at sample `start` follow those of a voice: 1 at best."""
    framing, offset = Framing(400, 160), int(dry_start * RATE) + 80 - start
    aligned = np.pad(signal, (max(0, -offset), len(dry) + max(0, offset)))[max(0, offset) :][: len(dry)]
    edges = np.geomspace(6, 125, 13).astype(int)
    bands = (np.add.reduceat(power(framing.analyse(x)), edges, axis=1)[:, :-1].T ** 0.3 for x in (aligned, dry))
    return np.mean([np.corrcoef(one, other)[0, 1] for one, other in zip(*bands, strict=True)])
