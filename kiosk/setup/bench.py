"""Short takes through the kiosk's own sound process, so that they go the way that a visitor's voice will."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Literal

import numpy as np

from audition.units import RATE, Channels, Decibels, Signal
from dialogue.site import Site
from kiosk.errors import KioskError
from kiosk.microphones import Microphones
from kiosk.paths import cache
from kiosk.settings import KioskSettings
from kiosk.setup.levels import frame_levels
from kiosk.sound.messages import SILENT, Block, Clip, Devices, Look, Play, Ready, Start
from kiosk.sound.process import serve
from kiosk.voice.voice import Voice
from kiosk.worker import Worker

_PATIENCE = 20  # seconds, for the devices to open
_STALL = 5
_SETTLING = RATE // 2  # samples; many devices click as they open
_METER = RATE // 10


@dataclass(frozen=True)
class Take:
    """Before the gain."""

    microphones: Channels
    playback: Signal

    def after(self, samples: int) -> Take:
        return Take(self.microphones[samples:], self.playback[samples:])


class Bench:
    """Holds the devices only during a take."""

    def __init__(self, settings: KioskSettings, microphones: Microphones) -> None:
        self._microphones = microphones
        self._devices = Devices(settings.microphone, settings.speaker, microphones.channel_count)
        with _asked(Look(self._devices)) as (_, ready):
            self.speaker_problem = ready.speaker_problem
            # A microphone with a noise gate is silent until someone talks, so the levels decide on that.
            self.microphone_problem = None if ready.microphone_problem == SILENT else ready.microphone_problem

    def listen(self, seconds: float, show: Callable[[Decibels], None] = lambda _: None) -> Take:
        return self._take(seconds, None, show).after(_SETTLING)

    def play(self, clip: Clip, volume: float) -> Take:
        played = Clip(clip.signal * volume, clip.rate)
        return self._take(len(clip.signal) / clip.rate + 0.4, played, lambda _: None).after(_SETTLING)

    def _take(self, seconds: float, clip: Clip | None, show: Callable[[Decibels], None]) -> Take:
        heard: list[Channels] = []
        played: list[Signal] = []
        with _asked(self._devices) as (worker, _):
            worker.send(Start((Play(1, clip),) if clip else ()))
            length = shown = 0
            while length < _SETTLING + seconds * RATE:
                block = worker.receive(_STALL)
                if not isinstance(block, Block):
                    raise KioskError("the sound devices open, but no sound passes through them")
                microphones, feed = np.zeros((len(block.playback), 1), np.float32), None
                if block.captured is not None:
                    microphones, feed = self._microphones.split(block.captured, "the microphone")
                heard.append(microphones)
                played.append(block.playback if feed is None else np.column_stack([block.playback, feed]))
                length += len(microphones)
                if length >= shown + _METER:
                    shown = length
                    show(float(frame_levels(np.concatenate(heard[-5:])).max()))
        references = np.concatenate(played).reshape(length, -1)
        # As in the kiosk, an array's playback channel is the reference if it carries any sound.
        return Take(np.concatenate(heard), references[:, -1 if references[:, -1].any() else 0])


@contextmanager
def _asked(request: Devices | Look) -> Iterator[tuple[Worker, Ready]]:
    worker = Worker(serve)
    try:
        worker.send(request)
        problem = "the sound system does not work"
        yield worker, worker.receive(_PATIENCE) or Ready(problem, problem)
    finally:
        worker.kill()


def device_names(kind: Literal["input", "output"]) -> list[str]:
    try:
        import sounddevice
    except OSError:  # no PortAudio, which the bench reports
        return []
    return [device["name"] for device in sounddevice.query_devices() if device[f"max_{kind}_channels"]]


def spoken(site: Site, sentence: str, report: Callable[[str], None]) -> Clip:
    """In the site's voice. `report` is told if another must stand in."""
    with closing(Voice(site, cache() / "speech", report)) as voice:
        clip = voice.render(sentence).result()
    if clip is None or not len(clip.signal):
        raise KioskError("the voice does not work")
    return clip
