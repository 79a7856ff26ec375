"""The default pipeline: votes, tracker, cACGMM and MVDR, with WPE once an input is complete.

Beams are fitted afresh to the last few seconds as people talk, and stream. `refine` fits them again to a
whole input, so that its first word is separated as well as its last.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import NDArray

from audition.array.beams import FRAMING, Beams, fit_beams, separate_whole
from audition.array.geometry import Geometry
from audition.array.history import History
from audition.array.stft import Spectra, Synthesiser
from audition.array.tracker import Track, Tracker
from audition.array.votes import VoteLocaliser
from audition.array.wpe import dereverberate
from audition.talkers import TalkerBlock
from audition.units import HOP, RATE, Channels, Degrees, Floats, Samples, Signal

MOST_TALKERS = 4
BACKLOG: Samples = RATE  # a stream begins this long before its talker was first heard
LINGER: Samples = 2 * RATE  # and ends this long after their last sound
UNCONFIRMED: Samples = 3 * RATE  # sound this long after a talker's last bearing is not theirs
FAINT = 0.2
FAINT_SPAN: Samples = RATE // 2
WINDOW: Samples = 4 * RATE
REFIT_SOONEST: Samples = RATE // 4
REFIT_LATEST: Samples = 2 * RATE // 5
WPE_ORDER = 32  # taps times microphones
WPE_SHORTEST: Samples = 2 * RATE  # less is too little to learn the room from


@dataclass
class _Stream:
    track: Track
    sent: Samples
    sounded: Samples
    synthesiser: Synthesiser = field(default_factory=partial(Synthesiser, FRAMING))

    def sounding(self, clarity: Floats) -> NDArray[np.bool_]:
        """For the frames about to be sent. Faint sound counts only soon after clear sound."""
        times = self.sent + FRAMING.hop * np.arange(len(clarity))
        clear = (clarity > 1) & (times < self.track.heard + UNCONFIRMED)
        last_clear = np.maximum.accumulate(np.where(clear, times, self.sounded))
        self.sounded = int(last_clear.max(initial=self.sounded))
        return clear | ((clarity > FAINT) & (times - last_clear < FAINT_SPAN))


@dataclass(frozen=True)
class _Refined:
    start: Samples
    end: Samples
    talkers: tuple[int, ...]
    outputs: Spectra  # (frame, bin, talker)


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
        self._refined: _Refined | None = None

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
        return self._send(now - FRAMING.overlap, closing=False)

    def close(self) -> list[TalkerBlock]:
        return self._send(self._history.now, closing=True)

    def _open(self, track: Track) -> None:
        # Beside louder talkers one may go unnoticed for a while, so the backlog reaches back to their start too.
        onset = min([track.since, *(stream.track.since for stream in self._streams.values())])
        onset = max(onset, self._history.now - WINDOW + BACKLOG // 2)
        start = max(_floor(onset - BACKLOG), self._history.start, self._ended.get(track.talker, 0))
        self._streams[track.talker] = _Stream(track, start, start - FAINT_SPAN)

    def _send(self, until: Samples, closing: bool) -> list[TalkerBlock]:
        if not self._streams:
            self._beams = None
            return []
        beams = self._current_beams(until)
        unfitted = self._fitted < until and any(stream.track.heard > self._fitted for stream in self._streams.values())
        if unfitted and len(self._streams) > 1 and not closing:
            return []  # beams separate much better what they were fitted to, and the next fit is soon
        start = min(stream.sent for stream in self._streams.values())
        spectra = self._history.spectra(FRAMING, start, max(until, start + FRAMING.hop))
        outputs, clarity = beams.apply(spectra)
        crowded = sum(until - track.heard < RATE for track in self._tracks) > self._capacity
        known = {track.talker for track in self._tracks}
        blocks = []
        for talker, stream in list(self._streams.items()):
            frames, column = slice((stream.sent - start) // FRAMING.hop, None), beams.talkers.index(talker)
            signal = stream.synthesiser.push(outputs[frames, :, column])
            hops = stream.sounding(clarity[frames, column]).repeat(FRAMING.hop // HOP)
            silence = until - max(stream.sounded, stream.track.heard)
            over = silence > LINGER or talker not in known
            refine = partial(self._refine, stream.track)
            azimuth, last = stream.track.azimuth, closing or over
            blocks.append(TalkerBlock(talker, stream.sent, signal, azimuth, None, last, hops, refine, crowded))
            stream.sent += len(signal)
            if last:
                self._ended[talker] = self._streams.pop(talker).sent
        return blocks

    def _current_beams(self, until: Samples) -> Beams:
        followed = [stream.track for stream in self._streams.values()]
        onset = min(track.since for track in followed)
        start = max(_floor(onset - BACKLOG), until - WINDOW, self._history.start - FRAMING.overlap)
        tracks = self._present(followed, start, until)
        interval = min(max(REFIT_SOONEST, (until - max(track.since for track in tracks)) // 3), REFIT_LATEST)
        news = max(track.heard for track in tracks) > self._fitted
        missing = self._beams is None or not {track.talker for track in tracks} <= set(self._beams.talkers)
        if self._beams is None or missing or (news and until - self._fitted >= interval):
            self._beams = fit_beams(self._history.spectra(FRAMING, start, until), self._geometry, tracks)
            self._fitted = until
        return self._beams

    def _present(self, wanted: list[Track], start: Samples, end: Samples) -> list[Track]:
        """Those tracks, and whoever else was heard meanwhile: talkers outside the sector must be nulled too."""
        talkers = {track.talker for track in wanted}
        others = [track for track in self._tracks if track.heard > start and track.talker not in talkers]
        others.sort(key=lambda track: (track.since >= end, -track.heard))
        return (wanted + others)[: self._capacity + 2]

    def _refine(self, track: Track, start: Samples, end: Samples) -> Signal:
        done = self._refined
        if done is None or track.talker not in done.talkers or start - FRAMING.overlap < done.start or end > done.end:
            done = self._refined = self._fit_whole(track, start, end)
        signal = FRAMING.synthesise(done.outputs[..., done.talkers.index(track.talker)])
        return signal[start - done.start : end - done.start]

    def _fit_whole(self, track: Track, start: Samples, end: Samples) -> _Refined:
        first = _floor(start - BACKLOG)
        last = _floor(max(end, min(end + BACKLOG, self._history.now - FRAMING.overlap)) + FRAMING.hop - 1)
        spectra = self._history.spectra(FRAMING, first, last)
        if end - start >= WPE_SHORTEST:
            spectra = dereverberate(spectra, min(WPE_ORDER // len(self._geometry), 8))
        tracks = self._present([track], first, last)
        return _Refined(first, last, tuple(t.talker for t in tracks), separate_whole(spectra, self._geometry, tracks))


def _floor(time: Samples) -> Samples:
    return time // FRAMING.hop * FRAMING.hop
