"""What `kiosk calibrate` and `kiosk separate` draw."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from audition.array.calibration import Calibration
from audition.array.gomez.radial import Response, radial_gain
from audition.array.gomez.room_model import CANDIDATE_METRES
from audition.array.music import FRAMING
from audition.array.sweep import decay_curve
from audition.units import HOP, RATE, Degrees, Seconds

MOST_LABELS = 10


def draw_directions(path: Path, heard: Mapping[int, Sequence[tuple[Seconds, Degrees]]], length: Seconds) -> None:
    figure = Figure((10, 4.5), layout="constrained")
    axes = figure.subplots()
    for talker, points in heard.items():
        axes.plot(*zip(*points, strict=True), "s", markersize=4, label=f"talker {talker}")
    axes.set(xlim=(0, max(length, 1)), ylim=(-185, 185), yticks=range(-180, 181, 45), xlabel="Seconds")
    axes.set(ylabel="Azimuth in degrees (positive: the agent's left)", title="Who spoke when, and from where")
    axes.grid(alpha=0.3)
    if 0 < len(heard) <= MOST_LABELS:
        figure.legend(loc="outside right upper")
    figure.savefig(path)


def draw_calibration(path: Path, calibration: Calibration, channels: Sequence[int]) -> None:
    figure = Figure((11, 8), layout="constrained")
    wiring, decay, distance, azimuth = figure.subplots(2, 2).ravel()
    _draw_wiring(wiring, calibration, channels)
    room = calibration.room
    for spot, response in calibration.responses.items():
        curve = decay_curve(response)
        decay.plot(np.arange(len(curve)) * HOP / RATE, curve, label=f"{spot.metres:g} m, {spot.azimuth:g}°")
    decay.plot([0, room.rt60], [0, -60], "k--", label="fit")
    decay.set(title=f"Reverberation time: {room.rt60:.2f} s", xlabel="Seconds", ylabel="dB", ylim=(-50, 0))
    metres = np.linspace(0.4, 4)
    amplitudes = [Response.split(beam).mean_amplitude() for beam in calibration.beams.values()]
    distance.plot([spot.metres for spot in calibration.beams], amplitudes, "o", label="measured")
    distance.plot(metres, radial_gain((room.alphas[0], room.alphas[1]), metres), "k--", label="fit")
    distance.set(title="Early sound over the late tail", xlabel="Metres", ylabel="Amplitude ratio")
    for angle, equalisers in zip(room.azimuths, room.equalisers, strict=True):
        at_one_metre = equalisers[np.abs(CANDIDATE_METRES - 1).argmin()]
        azimuth.semilogx(FRAMING.frequencies[3:], 10 * np.log10(at_one_metre[3:]), label=f"{angle:g}°")
    azimuth.set(title="Equaliser of the late reflections at 1 m", xlabel="Hz", ylabel="dB")
    for axes in (decay, distance, azimuth):
        axes.legend()
        axes.grid(alpha=0.3)
    figure.savefig(path)


def _draw_wiring(axes: Axes, calibration: Calibration, channels: Sequence[int]) -> None:
    wiring = calibration.wiring
    for place, (x, y, _) in enumerate(100 * calibration.geometry.positions):
        found = wiring.order[place]
        note, colour = (
            (" dead", "tab:red")
            if found in wiring.dead
            else ("", "tab:green")
            if found == place
            else (" swapped", "tab:orange")
        )
        axes.plot(y, -x, "o", color=colour, markersize=12)
        axes.annotate(f"{channels[found]}{note}", (y, -x), (0, 10), textcoords="offset points", ha="center")
    axes.set(title="Channels, from above; visitors stand below", xlabel="cm", ylabel="cm")
    reach = 130 * np.abs(calibration.geometry.positions).max()
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
