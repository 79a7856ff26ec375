"""What audition reports. Times count samples at 16 kHz since the stream began."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from audition.units import Decibels, Degrees, Samples, Signal


class Sound(StrEnum):
    """The five classes of Lee et al. 2004; the first two are intended speech."""

    ADULT = "adult"
    CHILD = "child"
    LAUGHTER = "laughter"
    COUGHING = "coughing"
    NOISE = "noise"


class Rejection(StrEnum):
    """Why an input does not reach the dialogue, in an operator's words."""

    LAUGHTER = "sounded like laughter"
    COUGHING = "sounded like a cough"
    NOISE = "sounded like noise"
    NO_WORDS = "no words were heard"
    FAINT = "faint talk after a louder voice"
    ENDLESS = "went on for too long, like music or a television"


@dataclass(frozen=True)
class Verdict:
    sound: Sound
    scores: Mapping[Sound, float]  # log likelihood of each class
    speech_score: float  # best valid class minus best invalid one
    accepted: bool


@dataclass(frozen=True)
class Hypothesis:
    text: str  # lower case, no punctuation, numbers as words
    confidence: float  # probability; those of one input sum to at most 1
    source: Literal["mft", "neural", "both"]


@dataclass(frozen=True)
class Opened:
    """A sound has opened the trigger. A `Heard` of the same talker always follows."""

    talker: int
    start: Samples


@dataclass(frozen=True)
class Speaking:
    """The open input is speech, so a reply that is playing should pause. Sent at most once an input."""

    talker: int
    at: Samples


@dataclass(frozen=True)
class Heard:
    """One triggered input. One that `replaces` another is an afterthought, and holds the whole of both."""

    id: str
    talker: int
    start: Samples
    end: Samples
    audio: Signal  # this talker's processed signal, from `audio_start`, with pre-roll
    audio_start: Samples
    verdict: Verdict
    hypotheses: tuple[Hypothesis, ...]  # best first; may be empty
    rejection: Rejection | None
    level: Decibels  # relative to full scale
    distant: bool = False  # sounds like talk across the hall
    flaw: Literal["too quiet", "clipped"] | None = None
    azimuth: Degrees | None = None
    replaces: str | None = None
    crowded: bool = False  # more people talked than the array can tell apart
    timings: Mapping[str, float] = field(default_factory=dict)  # milliseconds spent in each stage


@dataclass(frozen=True)
class Guessed:
    """What the open input will come to if the pause lasts. Only good for getting a reply ready."""

    heard: Heard


type Event = Opened | Speaking | Guessed | Heard
