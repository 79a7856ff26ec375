"""The state of a visit, and which guest a turn belongs to."""

from dataclasses import dataclass, replace
from typing import Literal

from dialogue.answers import Answer
from dialogue.basket import Edit, Lines, total
from dialogue.requests import Wish
from dialogue.turn import Basket, Reply, Words

SAME_SPOT = 12.0  # degrees within which a new track is a guest who has not moved
ONE_STEP = 40.0  # degrees that a step sideways covers, at arm's length from the screen
SAME_BREATH = 3.0  # seconds within which two tracks are two people speaking at once


@dataclass(frozen=True)
class Candidate:
    """One way to answer the kiosk's question."""

    label: str
    words: frozenset[str] = frozenset()  # any of these may be used to pick it
    edit: Edit | None = None
    answer: str | None = None


@dataclass(frozen=True)
class Pending:
    """The question that a guest has been asked."""

    kind: Literal["more", "confirm", "choose"]
    text: str
    candidates: tuple[Candidate, ...] = ()
    on_yes: Candidate | None = None
    on_no: Candidate | None = None


@dataclass(frozen=True)
class Guest:
    """One person, or several who order together."""

    talker: int  # the name of the basket: the first track that spoke for it
    tracks: tuple[tuple[int, float | None], ...] = ()  # talker and azimuth, the latest last
    last_at: float = 0.0
    lines: Lines = ()
    focus: int | None = None
    history: tuple[Lines, ...] = ()
    allergies: tuple[str, ...] = ()
    pending: Pending | None = None
    held: tuple[Wish, ...] = ()  # options that still wait for their item

    @property
    def azimuth(self) -> float | None:
        return self.tracks[-1][1] if self.tracks else None

    def basket(self) -> Basket:
        lines = tuple(line.as_ordered() for line in self.lines)
        return Basket(self.talker, lines, total(self.lines), self.azimuth, self.allergies)


@dataclass(frozen=True)
class Visit:
    guests: tuple[Guest, ...] = ()  # the latest to speak is last
    last_at: float | None = None  # None until someone has been answered
    last_reply: Reply | None = None
    last_answer: Answer | None = None  # what a follow-up refers to
    misses: int = 0
    prompted: bool = False  # "Are you still there?" has been asked

    def baskets(self) -> tuple[Basket, ...]:
        return tuple(guest.basket() for guest in sorted(self.guests, key=lambda guest: guest.talker) if guest.lines)

    def others(self, guest: Guest) -> tuple[Guest, ...]:
        return tuple(other for other in self.guests if other.talker != guest.talker)


def known_guest(visit: Visit, words: Words) -> Guest | None:
    """By track, or by place for a new track. Touch and typing belong to whoever spoke last."""
    for guest in visit.guests:
        if words.talker == guest.talker or words.talker in dict(guest.tracks):
            return guest
    if words.azimuth is None:
        return visit.guests[-1] if visit.guests and words.talker == 0 else None
    unplaced = next((guest for guest in visit.guests if guest.azimuth is None), None)
    return _nearest(visit, words, SAME_SPOT) or unplaced


def stepped_guest(visit: Visit, words: Words) -> Guest | None:
    """Who a new track would be, if it is someone who took a step."""
    return _nearest(visit, words, ONE_STEP)


def seen(guest: Guest, words: Words) -> Guest:
    tracks = guest.tracks
    if words.azimuth is not None:
        tracks = (*(track for track in tracks if track[0] != words.talker), (words.talker, words.azimuth))
    return replace(guest, tracks=tracks, last_at=words.at)


def _nearest(visit: Visit, words: Words, within: float) -> Guest | None:
    here = words.azimuth
    distances = [
        (abs((azimuth - here + 180) % 360 - 180), index)
        for index, guest in enumerate(visit.guests)
        for _, azimuth in guest.tracks
        if here is not None and azimuth is not None and abs(words.at - guest.last_at) >= SAME_BREATH
    ]
    return visit.guests[min(distances)[1]] if distances and min(distances)[0] <= within else None
