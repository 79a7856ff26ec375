"""Where the voice stopped, and how long a pause must be to end the turn. All lengths are in frames."""

from dataclasses import dataclass

import numpy as np

from audition.features.analysis import Analysis, decibels
from audition.trigger import level
from audition.units import Decibels, Integers

# The language model's probability that the sentence is over, and the pause that then ends the turn.
_FINISHED = np.log([0.003, 0.03, 0.33, 0.55])
_PAUSES = (130, 70, 37, 20)
_LONGEST = 200
_VOICE_RANGE: Decibels = 25.0  # what is fainter than this, against the loudest frame, is a word dying away
_RETURN_RANGE: Decibels = 28.0
# People get quieter as they finish (Gravano and Hirschberg 2011). One who has not is given longer.
_LAST_WORDS = 40
_FULL_FADE: Decibels = 4.0
_UNFADED_SHARE, _UNFADED_MOST = 0.6, 24


@dataclass(frozen=True)
class Endpoint:
    """What the speech that has been scored so far says about the end of the turn."""

    voice_end: int
    speech_end: int  # with the dying away
    pause: int  # that ends the turn, counted from `voice_end`
    return_level: Decibels  # a sound above this may be the voice coming back
    plain: bool  # whether the hall is quiet enough for the level alone to show that


def find_endpoint(speech: Integers, frames: Analysis, first: int, finished: float) -> Endpoint:
    """`speech` is (stretch, 2) first and end frames. `frames` begin at `first`."""
    spoken = np.concatenate([np.arange(*stretch) for stretch in speech])
    levels = level(frames)[spoken - first]
    peak = float(levels.max())
    loud = levels > peak - _VOICE_RANGE
    voice = levels[loud]
    fade = _usual_peak(voice) - _usual_peak(voice[-_LAST_WORDS:]) if len(voice) > 2 * _LAST_WORDS else _FULL_FADE / 2
    longest_pause = int(np.max(speech[1:, 0] - speech[:-1, 1], initial=0))
    return Endpoint(
        voice_end=int(spoken[loud][-1]) + 1,
        speech_end=int(speech[-1, 1]),
        pause=ending_pause(finished, longest_pause, fade),
        return_level=peak - _RETURN_RANGE,
        plain=bool(decibels(frames["noise"][-1].sum()) < peak - _VOICE_RANGE),
    )


def ending_pause(finished: float, longest_pause: int, fade: Decibels) -> int:
    """Someone who has already paused for `longest_pause` frames and gone on is given longer."""
    usual = np.interp(np.log(finished + 1e-9), _FINISHED, _PAUSES)
    unfaded = np.interp(fade, (0, _FULL_FADE), (min(_UNFADED_SHARE * usual, _UNFADED_MOST), 0))
    return int(min(usual + unfaded + 0.4 * max(longest_pause - 15, 0), _LONGEST))


def _usual_peak(levels: np.ndarray) -> Decibels:
    return float(np.sort(levels)[int(0.85 * len(levels))])
