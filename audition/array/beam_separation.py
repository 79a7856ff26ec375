"""The default pipeline: votes, tracker, cACGMM and MVDR, with WPE once an input is complete.

Beams learn from each step as people talk, and stream. They begin afresh from the last few seconds when someone joins or
moves, or when they have grown old. `refine` fits them to a whole input, so that its first word is as clear as its last.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import NDArray

from audition.array.beams import COARSE, FINE, Beams, beam_spectra
from audition.array.geometry import Geometry
from audition.array.hindsight import Hindsight
from audition.array.history import History
from audition.array.stft import Complex, Synthesiser
from audition.array.tracker import Track, Tracker
from audition.array.votes import VoteLocaliser
from audition.talkers import TalkerBlock
from audition.units import HOP, RATE, Channels, Degrees, Floats, Samples, Signal

MOST_TALKERS = 4
BACKLOG: Samples = RATE  # a stream begins this long before its talker was first heard
LINGER: Samples = 2 * RATE  # and ends this long after their last sound
UNCONFIRMED: Samples = 3 * RATE  # sound this long after a talker's last bearing is not theirs
FAINT = 0.2
FAINT_SPAN: Samples = RATE // 2
WINDOW: Samples = 4 * RATE
REFIT_SOONEST: Samples = 2 * RATE // 5
REFIT_LATEST: Samples = 4 * RATE
LEARNING: Samples = RATE // 2  # beams learn for this long after anyone's last bearing


@dataclass
class _Stream:
    track: Track
    sent: Samples
    sounded: Samples
    synthesiser: Synthesiser = field(default_factory=partial(Synthesiser, COARSE))

    def sounding(self, clarity: Floats) -> NDArray[np.bool_]:
        """For the frames about to be sent. Faint sound counts only soon after clear sound."""
        times = self.sent + COARSE.hop * np.arange(len(clarity))
        clear = (clarity > 1) & (times < self.track.heard + UNCONFIRMED)
        last_clear = np.maximum.accumulate(np.where(clear, times, self.sounded))
        self.sounded = int(last_clear.max(initial=self.sounded))
        return clear | ((clarity > FAINT) & (times - last_clear < FAINT_SPAN))


class BeamSeparation:
    def __init__(self, admits: Callable[[Degrees], bool], geometry: Geometry, tracker: Tracker, start: Samples) -> None:
        self._admits, self._geometry, self._tracker = admits, geometry, tracker
        self._localiser = VoteLocaliser(geometry)
        self._history = History(len(geometry), start)
        self._capacity = min(MOST_TALKERS, max(2, len(geometry) - 1))
        self._tracks: list[Track] = []
        self._streams: dict[int, _Stream] = {}
        self._ended: dict[int, Samples] = {}
        self._beams: Beams | None = None
        self._fitted = start
        self._hindsight: Hindsight | None = None

    def step(self, block: Channels) -> list[TalkerBlock]:
        bearings = self._localiser.push(block, self._history.now)
        self._history.push(block)
        now = self._history.now
        self._tracks = self._tracker.update(bearings, now)
        self._ended = {talker: end for talker, end in self._ended.items() if now - end < WINDOW}
        for track in self._tracks:
            if track.talker in self._streams:
                self._streams[track.talker].track = track
            elif (
                track.heard >= now - len(block) and self._admits(track.azimuth) and len(self._streams) <= self._capacity
            ):
                self._open(track)
        return self._send(now - COARSE.overlap, closing=False)

    def close(self) -> list[TalkerBlock]:
        return self._send(self._history.now, closing=True)

    def _open(self, track: Track) -> None:
        # Beside louder talkers one may go unnoticed for a while, so the backlog reaches back to their start too.
        onset = min([track.since, *(stream.track.since for stream in self._streams.values())])
        onset = max(onset, self._history.now - WINDOW + BACKLOG // 2)
        start = max(COARSE.floor(onset - BACKLOG), self._history.start, self._ended.get(track.talker, 0))
        self._streams[track.talker] = _Stream(track, start, start - FAINT_SPAN)

    def _send(self, until: Samples, closing: bool) -> list[TalkerBlock]:
        if not self._streams:
            self._beams = self._hindsight = None
            return []
        start = min(stream.sent for stream in self._streams.values())
        talkers, outputs, clarity = self._separate(start, max(until, start + COARSE.hop))
        crowded = sum(until - track.heard < RATE for track in self._tracks) > self._capacity
        known = {track.talker for track in self._tracks}
        blocks = []
        for talker, stream in list(self._streams.items()):
            frames, column = slice((stream.sent - start) // COARSE.hop, None), talkers.index(talker)
            signal = stream.synthesiser.push(outputs[column, frames])
            hops = stream.sounding(clarity[frames, column]).repeat(COARSE.hop // HOP)
            silence = until - max(stream.sounded, stream.track.heard)
            over = silence > LINGER or talker not in known
            refine = partial(self._refine, stream.track)
            azimuth, last = stream.track.azimuth, closing or over
            blocks.append(TalkerBlock(talker, stream.sent, signal, azimuth, None, last, hops, refine, crowded))
            stream.sent += len(signal)
            if last:
                self._ended[talker] = self._streams.pop(talker).sent
        return blocks

    def _separate(self, start: Samples, end: Samples) -> tuple[list[int], Complex, Floats]:
        followed = [stream.track for stream in self._streams.values()]
        onset = min(track.since for track in followed)
        first = min(start, max(COARSE.floor(onset - BACKLOG), end - WINDOW, self._history.start - COARSE.overlap))
        tracks = self._present(followed, first, end)
        talking, age = end - max(track.heard for track in tracks) < LEARNING, end - self._fitted
        beams = self._beams
        if (
            beams is None
            or not all(map(beams.has, tracks))
            or (talking and age >= (REFIT_LATEST if beams.follow(tracks) else REFIT_SOONEST))
        ):
            beams = self._beams = Beams(self._geometry, tracks, COARSE)
            self._fitted, talking = end, True
        else:
            first = start
        outputs, clarity = beams.separate(beam_spectra(self._history, COARSE, first, end), learn=talking)
        new = slice((start - first) // COARSE.hop, None)
        return beams.talkers, outputs[:, new], clarity[new]

    def _present(self, wanted: list[Track], start: Samples, end: Samples) -> list[Track]:
        """Those tracks, and whoever else was heard meanwhile: talkers outside the sector must be nulled too."""
        talkers = {track.talker for track in wanted}
        others = [track for track in self._tracks if track.heard > start and track.talker not in talkers]
        others.sort(key=lambda track: (track.since >= end, -track.heard))
        return (wanted + others)[: self._capacity + 2]

    def _refine(self, track: Track, start: Samples, end: Samples) -> Signal:
        first = FINE.floor(start - BACKLOG)
        last = FINE.floor(max(end, min(end + BACKLOG, self._history.now - FINE.overlap)) + FINE.hop - 1)
        tracks = self._present([track], first, last)
        if self._hindsight is None or not self._hindsight.serves(tracks, start, end):
            self._hindsight = Hindsight(self._history, self._geometry, tracks, range(first, last), end - start)
        return self._hindsight.signal(track.talker, start, end, last)
