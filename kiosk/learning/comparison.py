"""Whether a candidate takes over: its mistakes against the current models', on the same held-out inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from audition.units import Floats, Integers
from kiosk.learning.examples import Example

FEWEST_TESTED = 10
SURE_ENOUGH = 0.8
_RESAMPLINGS = 2000


@dataclass(frozen=True)
class Tally:
    """One kind of mistake. The arrays are (input,); an input that cannot make it has no chances."""

    errors: Floats
    chances: Floats
    guarded: bool = False  # a candidate that makes more of these is refused

    @classmethod
    def among(cls, members: ArrayLike, errors: ArrayLike, chances: ArrayLike = 1, guarded: bool = False) -> Tally:
        counted = np.asarray(members, float)
        return cls(counted * np.asarray(errors), counted * np.asarray(chances), guarded)

    @property
    def percent(self) -> float:
        return float(100 * self.errors.sum() / self.chances.sum())


type Tallies = Mapping[str, Tally]  # the first is the one that must fall


@dataclass(frozen=True)
class Figure:
    """In percent. The change lies between `low` and `high` in nine of ten resamplings of the visits."""

    name: str
    inputs: int
    current: float
    candidate: float
    low: float
    high: float
    sure: float  # the share of those resamplings in which the candidate is the better

    def __str__(self) -> str:
        change = f"a change of {self.low:+.1f} to {self.high:+.1f} points"
        return (
            f"{self.name}: {self.current:.1f}% now, {self.candidate:.1f}% retrained ({change}; {self.inputs:,} inputs)"
        )


@dataclass(frozen=True)
class Comparison:
    part: str
    taken: bool
    reason: str
    figures: tuple[Figure, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def lines(self) -> list[str]:
        head = f"{self.part.capitalize()}: {'retrained' if self.taken else 'kept'}, {self.reason}."
        return [head, *(f"  {line}" for line in (*self.figures, *self.notes))]


def by_speaker(name: str, tested: Sequence[Example], errors: ArrayLike, chances: ArrayLike = 1) -> dict[str, Tally]:
    """For everyone, and then guarded for children and for adults."""
    speakers = np.array([example.speaker for example in tested])
    return {
        name: Tally.among(np.ones(len(tested)), errors, chances),
        f"{name}, children": Tally.among(speakers == "child", errors, chances, guarded=True),
        f"{name}, adults": Tally.among(speakers == "adult", errors, chances, guarded=True),
    }


def too_few(part: str, count: int, needed: str) -> Comparison:
    return Comparison(part, False, f"since a test needs {FEWEST_TESTED} {needed}, and there are {count}")


def compare(part: str, tested: Sequence[Example], current: Tallies, candidate: Tallies, *notes: str) -> Comparison:
    visits = np.unique([example.visit for example in tested], return_inverse=True)[1]
    names = [name for name, tally in current.items() if tally.chances.any()]
    figures = tuple(_figure(name, visits, current[name], candidate[name]) for name in names)
    worse = [figure.name for figure in figures if current[figure.name].guarded and figure.candidate > figure.current]
    main = figures[0]
    if not all(example.fair for example in tested):
        notes += ("Too few of the labels were drawn at random, so the test is on harder inputs than the usual.",)
    if main.candidate >= main.current:
        return Comparison(part, False, "since retraining is no better", figures, notes)
    if worse:
        return Comparison(part, False, f"since retraining is worse in: {'; '.join(worse)}", figures, notes)
    sure = f"{min(main.sure, 0.99):.0%} sure to be better"
    if main.sure < SURE_ENOUGH:
        return Comparison(part, False, f"since retraining is only {sure}; label more", figures, notes)
    return Comparison(part, True, sure, figures, notes)


def _figure(name: str, visits: Integers, current: Tally, candidate: Tally) -> Figure:
    """A paired bootstrap. Whole visits are drawn, since one visitor's inputs fail together."""
    changes, chances = (np.bincount(visits, part) for part in (candidate.errors - current.errors, current.chances))
    changes, chances = changes[chances > 0], chances[chances > 0]
    drawn = np.random.default_rng(0).integers(len(changes), size=(_RESAMPLINGS, len(changes)), dtype=np.int32)
    resampled = 100 * changes[drawn].sum(1) / chances[drawn].sum(1)
    low, high = np.quantile(resampled, [0.05, 0.95]).tolist()
    sure = float(np.mean(resampled < 0)) if len(changes) > 1 else 0.0
    return Figure(name, int(np.count_nonzero(current.chances)), current.percent, candidate.percent, low, high, sure)
