"""The sound process. PortAudio's callbacks need the GIL, which the engine's work would keep from them."""

import os
import sys
import time
from contextlib import closing
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any, Literal

import numpy as np

from audition.units import FRAME_RATE, HOP, RATE, Channels
from kiosk.errors import KioskError
from kiosk.sound.clock import SILENCE, FrameResampler, Pairing
from kiosk.sound.devices import find_device, rescan
from kiosk.sound.gatherer import MOST_BLOCKS, Gatherer
from kiosk.sound.messages import SILENT, Block, Clear, Clip, Devices, Gather, Look, Pause, Play, Ready, Start
from kiosk.sound.player import Player

FRAMES_A_BLOCK = 2
STALL_SECONDS = 3
TRIAL_SECONDS = 2  # for a device to deliver anything
TRIAL_BLOCKS = 5
SETTLING_SECONDS = 0.4  # nothing is played until the two streams are in step
INPUT_LATENCY = 0.1  # seconds of buffer: sound is delivered block by block however long this is
OUTPUT_LATENCY = 0.03  # a visitor waits for all of it; with less, a busy machine clicks


def serve(pipe: Connection) -> None:
    """Answers any number of `Look`s, then opens the `Devices` and serves them from `Start` until one of them stalls."""
    _hush_libraries()
    while isinstance(request := pipe.recv(), Look):
        with closing(_Sound(request.devices)) as tried:
            pipe.send(tried.trial())
    sound = _Sound(request)
    pipe.send(sound.ready)
    start = pipe.recv()
    sound.start()
    Thread(target=_obey, args=(pipe, sound, start), daemon=True).start()
    while not sound.speaker_stalled():
        if block := sound.next_block():
            pipe.send(block)


def _hush_libraries() -> None:
    """ALSA and PortAudio print five lines at each look for a missing device. Python's own errors still get out."""
    sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _obey(pipe: Connection, sound: _Sound, start: Start) -> None:
    try:
        time.sleep(SETTLING_SECONDS)
        for command in start.commands:
            sound.obey(command)
        while True:
            sound.obey(pipe.recv())
    finally:
        os._exit(0)  # the kiosk has ended


class _Sound:
    """Both streams stay open. A timer stands in for a device that is missing, so that the clock still runs."""

    def __init__(self, devices: Devices) -> None:
        rescan()
        self._problems: dict[str, str] = {}
        self._gain, self._volume = devices.gain, devices.volume
        self._input = self._open("input", devices.microphone, devices.channels) if devices.channels else None
        self._output = self._open("output", devices.speaker, 1) if devices.plays else None
        self.player = Player(round(self._output.samplerate) if self._output else RATE)
        self._resampler = FrameResampler(round(self._input.samplerate), devices.channels) if self._input else None
        self._pairing, self._pairing_lock = Pairing(), Lock()
        self._arrivals: SimpleQueue[list[Channels]] = SimpleQueue()
        self._gatherer = Gatherer()
        self._due = 0.0
        self._unplayed = 0  # frames since the loudspeaker last took one

    def start(self) -> None:
        for stream in filter(None, (self._output, self._input)):
            stream.start()
        self._due = time.monotonic()

    @property
    def ready(self) -> Ready:
        return Ready(self._problems.get("input"), self._problems.get("output"))

    def trial(self) -> Ready:
        """A device may open and yet deliver nothing, or only zeros."""
        self._unplayed = 1
        self.start()
        deadline = time.monotonic() + TRIAL_SECONDS
        while any(waiting := self._waiting()) and time.monotonic() < deadline:
            time.sleep(0.05)
        if waiting[0]:
            self._problems["input"] = "the microphone delivers nothing"
        elif self._input and not any(self._arrivals.get()[0].any() for _ in range(TRIAL_BLOCKS)):
            self._problems["input"] = SILENT
        if waiting[1]:
            self._problems["output"] = "the loudspeaker takes nothing"
        return self.ready

    def close(self) -> None:
        for stream in filter(None, (self._output, self._input)):
            stream.close()

    def obey(self, command: Play | Pause | Clear | Gather) -> None:
        match command:
            case Play(number, clip):
                self.player.play(number, Clip(clip.signal * self._volume, clip.rate))
            case Pause(paused):
                self.player.paused = paused
            case Clear():
                self.player.clear()
            case Gather(allowed):
                self._gatherer.allowed = allowed

    def _waiting(self) -> tuple[bool, bool]:
        return bool(self._input and self._arrivals.qsize() < TRIAL_BLOCKS), bool(self._output and self._unplayed)

    def speaker_stalled(self) -> bool:
        return self._output is not None and self._unplayed > STALL_SECONDS * FRAME_RATE

    def next_block(self) -> Block | None:
        if self._input:
            count = len(self._arrivals.get()) * FRAMES_A_BLOCK
        else:
            count = FRAMES_A_BLOCK * (MOST_BLOCKS if self._gatherer.allowed else 1)
            self._due += count / FRAME_RATE
            time.sleep(max(self._due - time.monotonic(), 0))
            self._pair([np.zeros((HOP, 1), np.float32)] * count)
        self._unplayed += count
        with self._pairing_lock:
            frames = self._pairing.paired // FRAMES_A_BLOCK * FRAMES_A_BLOCK
            pair = self._pairing.take(frames)
        if not pair:
            return None
        raw, resampler = pair[0].reshape(frames, -1, pair[0].shape[1]), self._resampler
        captured = np.concatenate([resampler.resample(frame) for frame in raw]) if resampler else None
        return Block(captured, pair[1], self.player.finished)

    def _pair(self, frames: list[Channels]) -> None:
        with self._pairing_lock:
            for _ in () if self._output else frames:  # captions still last as long as their speech would
                self.player.next_frame()
                self._pairing.played(SILENCE)
            self._pairing.captured(frames)

    def _capture(self, block: Channels, *_: object) -> None:
        """Paired here, at its true moment, however long it then waits."""
        block = block * self._gain
        self._pair(list(block.reshape(FRAMES_A_BLOCK, -1, block.shape[1])))
        if blocks := self._gatherer.push(block):
            self._arrivals.put(blocks)

    def _play(self, out: Channels, *_: object) -> None:
        self._unplayed = 0
        out[:, 0], reference = self.player.next_frame()
        self._pairing.played(reference)

    def _open(self, kind: Literal["input", "output"], name: str | None, channels: int) -> Any:
        try:
            device = find_device(name, kind)
        except KioskError as error:
            self._problems[kind] = str(error)
            return None
        import sounddevice

        if device.channels < channels:
            self._problems[kind] = f'"{device.name}" has {device.channels} channels, but the array has {channels}'
            return None
        frame = device.rate // FRAME_RATE
        common = {"device": device.index, "samplerate": device.rate, "channels": channels, "dtype": "float32"}
        try:
            if kind == "output":
                return sounddevice.OutputStream(blocksize=frame, latency=OUTPUT_LATENCY, callback=self._play, **common)
            block = frame * FRAMES_A_BLOCK
            return sounddevice.InputStream(blocksize=block, latency=INPUT_LATENCY, callback=self._capture, **common)
        except sounddevice.PortAudioError as error:
            self._problems[kind] = f'"{device.name}" cannot be opened: {error.args[0]}'
            return None
