"""The sound process. PortAudio's callbacks need the GIL, which the engine's work would keep from them."""

import os
import time
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Timer
from typing import Any, Literal

import numpy as np

from audition.units import FRAME_RATE, HOP, RATE, Channels
from kiosk.errors import KioskError
from kiosk.sound.clock import SILENCE, FrameResampler, Pairing
from kiosk.sound.devices import find_device
from kiosk.sound.messages import Block, Clear, Devices, Pause, Play, Ready
from kiosk.sound.player import Player

FRAMES_A_BLOCK = 2
STALL_SECONDS = 4
SETTLING_SECONDS = 0.4  # nothing is played until the two streams are in step
INPUT_LATENCY = 0.1  # seconds of buffer: sound is delivered block by block however long this is
OUTPUT_LATENCY = 0.04


def serve(pipe: Connection, devices: Devices) -> None:
    sound = _Sound(devices)
    pipe.send(Ready(sound.problems.get("input"), sound.problems.get("output")))
    pipe.recv()  # Start
    sound.start()
    obeying = Timer(SETTLING_SECONDS, _obey, (pipe, sound.player))
    obeying.daemon = True
    obeying.start()
    while not sound.speaker_stalled():
        for block in sound.next_blocks():
            pipe.send(block)


def _obey(pipe: Connection, player: Player) -> None:
    try:
        while True:
            match pipe.recv():
                case Play(number, clip):
                    player.play(number, clip)
                case Pause(paused):
                    player.paused = paused
                case Clear():
                    player.clear()
    finally:
        os._exit(0)  # the kiosk has ended


class _Sound:
    """Both streams stay open. A timer stands in for a device that is missing, so that the clock still runs."""

    def __init__(self, devices: Devices) -> None:
        self.problems: dict[str, str] = {}
        self._input = self._open("input", devices.microphone, devices.channels) if devices.channels else None
        self._output = self._open("output", devices.speaker, 1) if devices.plays else None
        self.player = Player(round(self._output.samplerate) if self._output else RATE)
        self._resampler = FrameResampler(round(self._input.samplerate), devices.channels) if self._input else None
        self._pairing = Pairing()
        self._arrivals: SimpleQueue[Channels] = SimpleQueue()
        self._due = 0.0
        self._unplayed = 0  # blocks since the loudspeaker last took a frame

    def start(self) -> None:
        for stream in filter(None, (self._output, self._input)):
            stream.start()
        self._due = time.monotonic()

    def speaker_stalled(self) -> bool:
        return self._output is not None and self._unplayed > STALL_SECONDS * FRAME_RATE / FRAMES_A_BLOCK

    def next_blocks(self) -> list[Block]:
        self._unplayed += 1
        if self._resampler:
            frames = np.split(self._arrivals.get(), FRAMES_A_BLOCK)
            self._pairing.captured([self._resampler.resample(frame) for frame in frames])
        else:
            self._due += FRAMES_A_BLOCK / FRAME_RATE
            time.sleep(max(self._due - time.monotonic(), 0))
            self._pairing.captured([np.zeros((HOP, 1), np.float32)] * FRAMES_A_BLOCK)
        if not self._output:
            for _ in range(FRAMES_A_BLOCK):  # captions still last as long as their speech would
                self.player.next_frame()
                self._pairing.played(SILENCE)
        blocks = []
        while pair := self._pairing.take(FRAMES_A_BLOCK):
            blocks.append(Block(pair[0] if self._input else None, pair[1], self.player.finished))
        return blocks

    def _capture(self, block: Channels, *_: object) -> None:
        self._arrivals.put(block.copy())

    def _play(self, out: Channels, *_: object) -> None:
        self._unplayed = 0
        out[:, 0], reference = self.player.next_frame()
        self._pairing.played(reference)

    def _open(self, kind: Literal["input", "output"], name: str | None, channels: int) -> Any:
        try:
            device = find_device(name, kind)
        except KioskError as error:
            self.problems[kind] = str(error)
            return None
        import sounddevice

        if device.channels < channels:
            self.problems[kind] = f'"{device.name}" has {device.channels} channels, but the array has {channels}'
            return None
        frame = device.rate // FRAME_RATE
        common = {"device": device.index, "samplerate": device.rate, "channels": channels, "dtype": "float32"}
        try:
            if kind == "output":
                return sounddevice.OutputStream(blocksize=frame, latency=OUTPUT_LATENCY, callback=self._play, **common)
            block = frame * FRAMES_A_BLOCK
            return sounddevice.InputStream(blocksize=block, latency=INPUT_LATENCY, callback=self._capture, **common)
        except sounddevice.PortAudioError as error:
            self.problems[kind] = f'"{device.name}" cannot be opened: {error.args[0]}'
            return None
