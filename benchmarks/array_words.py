"""Isolated words through an array, recognised by the masked mixtures alone.

Every word of the vocabulary is aligned in full, with no language model and no beam, so the scale of a mask's weights
cannot help or harm it.
"""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from audition.array.geometry import turn
from audition.array.gomez.radial import direct_sound
from audition.array.spells import talker_blocks
from audition.features.analysis import FRAME, Analyser, analyse
from audition.features.msls import msls
from audition.mft.alignment import Chain
from audition.mft.gmm_hmm import NON_SPEECH, SILENCE
from audition.mft.lexicon import Lexicon
from audition.units import HOP, RATE
from benchmarks.array_scenes import image
from benchmarks.scenes import pick

SCENE_TURNS = 10
PAUSE = RATE // 2
MARGIN = 15  # frames heard before and after a recording
FOUND_WITHIN = 15  # degrees


@dataclass(frozen=True)
class Utterance:
    text: str
    place: int
    azimuth: float
    start: int  # of the direct sound
    dry: np.ndarray
    alone: np.ndarray  # as the first microphone hears it, from the direct sound on

    @property
    def span(self):
        return slice(self.start // HOP - MARGIN, (self.start + len(self.dry)) // HOP + MARGIN)


def word_rows(studio, rng, split, count):
    """Words in turn, so that the common ones do not swamp the rest. A short corpus is gone through again."""
    rows = sorted(
        pick(rng, studio.table("speech.csv", split=split, source="speech-commands"), None),
        key=lambda r: r["transcript"],
    )
    even = [row for _, same in groupby(rows, lambda row: row["transcript"]) for row in list(same)[:8]]
    return [row for _ in range(-(-count // len(even))) for row in pick(rng, even, None)][:count]


def scenes(studio, rng, rows, azimuths, responses, snr, split):
    """Each is (samples, utterances). In every turn, each place says one of the rows at the same time."""
    places = len(azimuths)
    for first in range(0, len(rows), SCENE_TURNS * places):
        parts, utterances, now = [], [], 2 * RATE
        for index, row in enumerate(rows[first : first + SCENE_TURNS * places]):
            place, dry = index % places, studio.audio(row)[: 15 * RATE].astype(np.float32)
            if index and not place:
                now += max(len(spoken.dry) for spoken in utterances[-places:]) + PAUSE
            parts.append((now, image(dry, responses[place])))
            delay = direct_sound(responses[place][:, 0])
            alone = parts[-1][1][delay:, 0]
            utterances.append(Utterance(row["transcript"], place, azimuths[place], now + delay, dry, alone))
        yield studio.scene(rng, parts, snr, split), utterances


def hear(front_end, samples, utterances):
    """The frames of each utterance, from the stream nearest its direction; None if there is none."""
    analysers, tapes, heard = {}, {}, [None] * len(utterances)
    errors = np.full(len(utterances), FOUND_WITHIN, float)
    for block in talker_blocks(front_end, np.array_split(samples, len(samples) // RATE)):
        if block.talker not in tapes:
            analysers[block.talker], tapes[block.talker] = Analyser(), np.zeros(len(samples) // HOP, FRAME)
        first, end = block.start // HOP, (block.start + len(block.signal)) // HOP
        tapes[block.talker][first:end] = analysers[block.talker].push(block.signal, block.reliability)
        for index, spoken in enumerate(utterances):
            span, error = spoken.span, abs(turn(spoken.azimuth, block.azimuth))
            if span.start < end and first < span.stop and (end >= span.stop or block.last) and error < errors[index]:
                frames = tapes[block.talker][span]
                if block.refine:
                    frames = analyse(block.refine(span.start * HOP, span.stop * HOP))
                heard[index], errors[index] = frames[frames["power"][:, 0] > 0], error
    return heard


class WordRecogniser:
    def __init__(self, studio, mixtures):
        self._mixtures = mixtures
        self._words = sorted({row["transcript"] for row in studio.table("speech.csv", source="speech-commands")})
        self._chains = [Chain.of([spoken]) for spoken in Lexicon().pronounce(self._words).values()]
        states = [chain.states(mixtures.tying) for chain in self._chains]
        self._states = np.unique(np.concatenate([NON_SPEECH, *states]))
        self._columns = [np.searchsorted(self._states, own) for own in states]

    def right(self, spoken, frames, masks):
        if frames is None:
            return False
        scores = self._mixtures.log_likelihoods(*msls(frames, masks), self._states)
        scores[:, SILENCE] = scores[:, NON_SPEECH].max(axis=1)
        fits = [chain.align(scores, columns, 0)[0] for chain, columns in zip(self._chains, self._columns, strict=True)]
        return self._words[np.argmax(fits)] == spoken.text
