"""Checks measured responses against the array file: dead channels, swapped ones, and the mounting angle."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from audition.array.geometry import SPEED_OF_SOUND, Geometry
from audition.array.gomez.radial import direct_sound
from audition.array.gomez.room_model import Spot
from audition.units import RATE, Channels, Degrees, Floats

DEAD = 10 ** (-15 / 20)  # of the usual microphone's peak
LEAST_CREST = 3.0  # a response's start over its end; a microphone that only hisses has none
TOLERANCE = 0.06  # of the array's width: arrivals this far off fit the geometry
UPSAMPLING = 16
SPAN = 512  # samples within which the direct sound arrives
DIRECT = 24  # samples that it lasts, before the first reflection


@dataclass(frozen=True)
class Wiring:
    dead: tuple[int, ...]
    order: tuple[int, ...]  # for each position in the array file, the microphone that is really there
    turned: Degrees  # what must be added to the mounting angle
    fits: bool  # whether the arrivals then agree with the geometry


def check_wiring(geometry: Geometry, responses: dict[Spot, Channels]) -> Wiring:
    dead = _dead(list(responses.values()))
    working = np.setdiff1d(np.arange(len(geometry)), dead)
    measured = _centred(np.array([_path_lengths(response[:, working]) for response in responses.values()]))
    tolerance = TOLERANCE * float(geometry.spacings.max())
    turns = sorted(range(-180, 180), key=abs)
    expected = [_centred(_distances(geometry, list(responses), turn)[:, working]) for turn in turns]
    unmoved = np.arange(len(working))
    plain = [(unmoved, _misfit(measured, distances)) for distances in expected]
    index = _least_turn([misfit for _, misfit in plain], tolerance)
    places, misfit = plain[index]
    if misfit > tolerance:
        orders = [linear_sum_assignment(((e[..., None] - measured[:, None]) ** 2).sum(axis=0))[1] for e in expected]
        misfits = [_misfit(measured[:, order], distances) for order, distances in zip(orders, expected, strict=True)]
        if misfits[best := _least_turn(misfits, tolerance)] <= min(tolerance, misfit / 2):
            index, places, misfit = best, orders[best], misfits[best]
    order = np.arange(len(geometry))
    order[working] = working[places]
    return Wiring(dead, tuple(order.tolist()), turns[index], bool(misfit <= tolerance))


def _dead(responses: list[Channels]) -> tuple[int, ...]:
    peaks = np.array([np.abs(response).max(axis=0) for response in responses])
    starts, ends = (np.array([r[part].std(axis=0) for r in responses]) for part in (slice(400), slice(-400, None)))
    failed = (peaks <= DEAD * np.quantile(peaks, 0.75, axis=1, keepdims=True)) | (starts <= LEAST_CREST * ends)
    return tuple(np.flatnonzero(failed.all(axis=0)).tolist())


def _path_lengths(responses: Channels) -> Floats:
    """Metres that the direct sound travelled to each microphone, give or take a constant."""
    onsets = np.array([direct_sound(channel) for channel in responses[:SPAN].T])
    direct = responses[:SPAN] * (np.arange(SPAN)[:, None] < onsets + DIRECT)
    spectra = np.fft.rfft(direct, axis=0)
    correlations = np.fft.irfft(spectra[:, :, None] * spectra[:, None].conj(), SPAN * UPSAMPLING, axis=0)
    lags = np.fft.fftshift(correlations, axes=0).argmax(axis=0)
    return np.asarray(lags.mean(axis=1) / (RATE * UPSAMPLING) * SPEED_OF_SOUND)


def _distances(geometry: Geometry, spots: list[Spot], turn: Degrees) -> Floats:
    """(spot, microphone), were the array turned by so much."""
    angles = np.radians([spot.azimuth - turn for spot in spots])
    points = np.array([[spot.metres] for spot in spots]) * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return np.asarray(np.linalg.norm(points[:, None] - geometry.positions, axis=-1))


def _centred(lengths: Floats) -> Floats:
    return np.asarray(lengths - lengths.mean(axis=1, keepdims=True))


def _misfit(measured: Floats, expected: Floats) -> float:
    return float(np.sqrt(np.mean((measured - expected) ** 2)))


def _least_turn(misfits: list[float], tolerance: float) -> int:
    """The first that is as good as the best: a symmetric array fits at several turns."""
    return int(np.argmax(np.array(misfits) <= min(misfits) + tolerance / 20))
