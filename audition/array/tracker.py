"""Talkers from bearings, as they come, move and go.

Bearings gather into places. A new place close to one that has fallen silent is taken for the same talker, who has
moved; if the old place is heard again, they were two people after all and the new one gets an identity of its own.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from math import exp

from audition.units import RATE, Degrees, Samples

GATE = 2.5  # spreads within which a bearing belongs to a place
CLOSEST: Degrees = 6.5  # two heads are never nearer than this
MERGED: Degrees = 5.0
STEP: Degrees = 15.0  # the furthest that a talker moves unheard
EVIDENCE_LIFE: Samples = 3 * RATE // 2
POSITION_LIFE: Samples = RATE // 2
PAUSE: Samples = 2 * RATE  # a longer one ends a spell of talk
STEPPING: Samples = RATE  # in company, a talker is silent this long before they are heard a step away
REMEMBERED: Samples = 120 * RATE

# Evidence is counted in clear votes. Beside other talkers more is asked for, since their sound makes stray bearings.
ALONE = 0.8
IN_COMPANY = 2.5
SHARE_OF_LOUDEST = 0.015


@dataclass(frozen=True)
class Bearing:
    at: Samples
    azimuth: Degrees
    spread: Degrees
    weight: float
    elevation: Degrees = 0.0


@dataclass(frozen=True)
class Track:
    talker: int
    azimuth: Degrees
    elevation: Degrees
    since: Samples  # when the latest spell of talk began
    heard: Samples


@dataclass(eq=False)
class _Place:
    azimuth: Degrees
    spread: Degrees
    elevation: Degrees
    since: Samples
    updated: Samples
    evidence: float = 0.0
    total: float = 0.0  # evidence that does not fade
    precision: float = 0.0
    talker: int | None = None  # None until there is evidence enough
    heard: Samples = 0
    moved_to: _Place | None = None

    def evidence_at(self, now: Samples) -> float:
        return self.evidence * exp((self.updated - now) / EVIDENCE_LIFE)

    def offset(self, azimuth: Degrees) -> Degrees:
        return (azimuth - self.azimuth + 180) % 360 - 180

    def absorb(self, bearing: Bearing) -> None:
        evidence = self.evidence_at(bearing.at)
        talking = self.talker is not None and bearing.at - self.heard <= PAUSE
        if not talking and (evidence < ALONE / 4 or self.since <= self.heard or bearing.at - self.since > PAUSE):
            self.since = bearing.at
        precision = bearing.weight / bearing.spread**2
        # One faint bearing after a long silence must not drag a well-known place away.
        kept = self.precision * exp(-min(bearing.at - self.updated, POSITION_LIFE) / POSITION_LIFE)
        self.precision = kept + precision
        share = precision / self.precision
        self.azimuth = (self.azimuth + share * self.offset(bearing.azimuth) + 180) % 360 - 180
        self.spread += share * (bearing.spread - self.spread)
        self.elevation += share * (bearing.elevation - self.elevation)
        self.evidence, self.updated = evidence + bearing.weight, bearing.at
        self.total += bearing.weight


class Tracker:
    def __init__(self) -> None:
        self._places: list[_Place] = []
        self._identities = count()

    def new_identity(self) -> int:
        return next(self._identities)

    def update(self, bearings: Iterable[Bearing], now: Samples) -> list[Track]:
        """Every talker who is remembered, silent or not."""
        for bearing in bearings:
            place = self._place_of(bearing)
            place.absorb(bearing)
            if self._convincing(place, bearing):
                self._hear(place, bearing.at)
                self._merge(place)
        self._places = [
            place
            for place in self._places
            if (now - place.updated < PAUSE if place.talker is None else now - place.heard < REMEMBERED)
        ]
        return [
            Track(place.talker, float(place.azimuth), float(place.elevation), place.since, place.heard)
            for place in self._places
            if place.talker is not None and place.moved_to is None
        ]

    def _place_of(self, bearing: Bearing) -> _Place:
        def distance(place: _Place) -> float:
            return abs(place.offset(bearing.azimuth))

        near = [p for p in self._places if distance(p) <= max(CLOSEST, GATE * p.spread, GATE * bearing.spread)]
        if near:
            return min(near, key=lambda place: (place.talker is None, distance(place)))
        self._places.append(_Place(bearing.azimuth, bearing.spread, bearing.elevation, bearing.at, bearing.at))
        return self._places[-1]

    def _convincing(self, place: _Place, bearing: Bearing) -> bool:
        others = [p for p in self._places if p is not place and p.talker is not None and bearing.at - p.heard < PAUSE]
        needed = ALONE
        if others:
            needed = max(IN_COMPANY, SHARE_OF_LOUDEST * max(p.evidence_at(bearing.at) for p in others))
        return place.evidence >= needed and bearing.weight >= ALONE / 8

    def _hear(self, place: _Place, at: Samples) -> None:
        if place.talker is None:
            place.talker = self._identify(place)
        elif place.moved_to is not None:
            self._split(place)
        place.heard = at

    def _identify(self, place: _Place) -> int:
        talkers = [other for other in self._places if other.talker is not None and other.moved_to is None]
        gap = STEPPING if sum(place.updated - other.heard < PAUSE for other in talkers) > 1 else 0
        for origin in sorted(talkers, key=lambda other: abs(other.offset(place.azimuth))):
            vacated = origin.heard + gap < place.since or origin.total < IN_COMPANY
            if origin.talker is not None and vacated and abs(origin.offset(place.azimuth)) <= STEP:
                origin.moved_to, origin.evidence = place, 0.0
                return origin.talker
        return self.new_identity()

    def _merge(self, place: _Place) -> None:
        """Two talkers who have drifted into one spot were one all along; the earlier identity stays."""
        for other in self._places:
            if other is place or other.talker is None or place.talker is None or other.moved_to is not None:
                continue
            if abs(place.offset(other.azimuth)) < MERGED:
                if place.since - other.heard < PAUSE:
                    place.since = min(place.since, other.since)
                    place.talker = min(place.talker, other.talker)
                self._places = [p for p in self._places if p is place or p.talker != other.talker]

    def _split(self, place: _Place) -> None:
        follower, place.moved_to = place.moved_to, None
        talker = self.new_identity()
        while follower is not None:
            follower.talker, follower = talker, follower.moved_to
