"""From the responses at a few spots to what `kiosk calibrate` reports and stores."""

from dataclasses import dataclass

import numpy as np

from audition.array.geometry import Geometry
from audition.array.gomez.room_model import RoomModel, Spot, fit_room_model
from audition.array.sweep import reverberation_time
from audition.array.wiring import Wiring, check_wiring
from audition.units import RATE, Channels, Degrees, Signal


@dataclass(frozen=True)
class Calibration:
    geometry: Geometry
    responses: dict[Spot, Channels]
    wiring: Wiring
    beams: dict[Spot, Signal]  # each response through a beam towards its spot
    room: RoomModel


def calibrate(geometry: Geometry, responses: dict[Spot, Channels], speech: Signal) -> Calibration:
    """`speech` is any clean speech, some twenty seconds of it."""
    wiring = check_wiring(geometry, responses)
    true = Geometry(geometry.mics, geometry.mounting_angle + wiring.turned).without(wiring.dead)
    working = [microphone for microphone in wiring.order if microphone not in wiring.dead]
    beams = {spot: _delay_and_sum(true, response[:, working], spot.azimuth) for spot, response in responses.items()}
    rt60 = float(np.median([reverberation_time(response[:, working]) for response in responses.values()]))
    return Calibration(geometry, responses, wiring, beams, fit_room_model(beams, rt60, speech))


def _delay_and_sum(geometry: Geometry, responses: Channels, azimuth: Degrees) -> Signal:
    steering = geometry.steering(np.fft.rfftfreq(len(responses), 1 / RATE), azimuth)[:, 0]
    return np.fft.irfft((np.fft.rfft(responses, axis=0) * steering.conj()).mean(axis=1), len(responses))
