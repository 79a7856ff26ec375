"""What every array pipeline shares: even steps, one tracker, hold-to-talk, and doing without dead microphones."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np

from audition.array.geometry import Geometry
from audition.array.health import Health
from audition.array.layout import ArrayLayout
from audition.array.settings import ArraySettings
from audition.array.tracker import Tracker
from audition.talkers import TalkerBlock
from audition.units import HOP, RATE, Channels, Samples, Signal

STEP: Samples = 8 * HOP
SHORTEST_PRESS: Samples = RATE // 4  # of hold-to-talk
LONGEST_PRESS: Samples = 14 * RATE


class Separation(Protocol):
    def step(self, block: Channels) -> list[TalkerBlock]:
        """Take the next STEP samples."""

    def close(self) -> list[TalkerBlock]:
        """Send what is held back, and end every stream."""


# Given the working microphones, the tracker and the time of its first sample.
type SeparationMaker = Callable[[Geometry, Tracker, Samples], Separation]


class LastMicrophone:
    """What is left when all the others have died."""

    def __init__(self, talker: int, start: Samples) -> None:
        self._talker, self._now = talker, start

    def step(self, block: Channels) -> list[TalkerBlock]:
        self._now += len(block)
        return [TalkerBlock(self._talker, self._now - len(block), block[:, 0])]

    def close(self) -> list[TalkerBlock]:
        return [TalkerBlock(self._talker, self._now, np.zeros(0, np.float32), last=True)]


class ArrayFrontEnd:
    def __init__(
        self, layout: ArrayLayout, settings: ArraySettings, make: SeparationMaker, report: Callable[[str | None], None]
    ) -> None:
        self._layout, self._make, self._report = layout, make, report
        self._geometry = Geometry(layout.mics, settings.mounting_angle)
        self._health = Health(len(layout.mics))
        self._dead: frozenset[int] = frozenset()
        self._tracker = Tracker()
        self._separation = make(self._geometry, self._tracker, 0)
        self._waiting: Channels = np.zeros((0, len(layout.mics)), np.float32)
        self._now = 0
        self._admits = settings.admits
        self._held = False
        self._unclaimed: deque[Signal] | None = None  # the steps of a press in which no talker has sounded yet
        self._nobody: int | None = None  # the identity of whoever presses and is never located

    def push(self, microphones: Channels) -> list[TalkerBlock]:
        samples = np.concatenate([self._waiting, microphones], dtype=np.float32)
        whole = len(samples) // STEP * STEP
        self._waiting = samples[whole:]
        return [sent for start in range(0, whole, STEP) for sent in self._step(samples[start : start + STEP])]

    def hold(self, held: bool) -> list[TalkerBlock]:
        """A voice may be too soft to locate. If a whole press found nobody, one microphone's sound of it is sent."""
        if held == self._held:
            return []
        self._held, unclaimed = held, self._unclaimed
        self._unclaimed = deque(maxlen=LONGEST_PRESS // STEP) if held else None
        if held or not unclaimed or len(unclaimed) * STEP < SHORTEST_PRESS:
            return []
        visitors = [track for track in self._tracker.update([], self._now) if self._admits(track.azimuth)]
        if visitors:
            talker = max(visitors, key=lambda track: track.heard).talker
        else:
            talker = self._nobody = self._tracker.new_identity() if self._nobody is None else self._nobody
        return [TalkerBlock(talker, self._now - len(unclaimed) * STEP, np.concatenate(unclaimed), last=True)]

    def finish(self) -> list[TalkerBlock]:
        end = self._now + len(self._waiting)
        padding = np.zeros((-end % STEP, len(self._geometry)), np.float32)
        return [_cut(block, end) for block in self.push(padding) + self.hold(False) + self._separation.close()]

    def _step(self, block: Channels) -> list[TalkerBlock]:
        sent = []
        if (dead := self._health.push(block)) != self._dead:
            self._dead, sent = dead, self._separation.close()
            working = self._geometry.without(dead)
            if len(working) > 1:
                self._separation = self._make(working, self._tracker, self._now)
            else:
                self._separation = LastMicrophone(self._tracker.new_identity(), self._now)
            self._report(self._describe(dead))
        self._now += len(block)
        block = np.delete(block, list(self._dead), axis=1) if self._dead else block
        sent += self._separation.step(block)
        if self._unclaimed is not None:
            self._keep_unclaimed(self._unclaimed, block, sent)
        return sent

    def _keep_unclaimed(self, unclaimed: deque[Signal], block: Channels, sent: list[TalkerBlock]) -> None:
        unclaimed.append(block[:, 0])
        if sent:
            unclaimed.clear()
        if any(heard.sounding is None or heard.sounding.any() for heard in sent):
            self._unclaimed = None

    def _describe(self, dead: frozenset[int]) -> str | None:
        if not dead:
            return None
        channels = ", ".join(str(self._layout.microphone_channels[index]) for index in sorted(dead))
        subject = (
            f"The microphone on channel {channels} is"
            if len(dead) == 1
            else f"The microphones on channels {channels} are"
        )
        return f"{subject} dead; listening with the other {len(self._geometry) - len(dead)}."


def _cut(block: TalkerBlock, end: Samples) -> TalkerBlock:
    hops = max(0, end - block.start) // HOP
    return replace(
        block,
        start=min(block.start, end),
        signal=block.signal[: hops * HOP],
        reliability=None if block.reliability is None else block.reliability[:hops],
        sounding=None if block.sounding is None else block.sounding[:hops],
    )
