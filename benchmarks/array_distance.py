"""Gomez et al.'s Table I: one talker against distance in two rooms, under rows A to F and the default front end.

python -m benchmarks.array_distance CORPUS --plot docs/array-distance.png
"""

from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from audition.array.array_front_end import ArrayFrontEnd
from audition.array.calibration import calibrate
from audition.array.front_end import build_front_end
from audition.array.geometry import Geometry
from audition.array.ghdss import ghdss_update
from audition.array.gomez.dereverberator import Dereverberator
from audition.array.gomez.room_model import CANDIDATE_METRES, Spot
from audition.array.music import FRAMING
from audition.array.online_separation import Method, OnlineSeparation
from audition.array.planes import to_complex, to_planes
from audition.array.settings import ArraySettings
from audition.array.sweep import impulse_responses, sweep
from audition.array.wpe import Wpe
from audition.features.masks import MaskSettings
from audition.models import load_models
from benchmarks.array_scenes import image, open_studio, parser
from benchmarks.array_words import WordRecogniser, hear, scenes, word_rows
from benchmarks.scenes import RATE, pick, report
from kiosk.paths import SHIPPED_MODELS

ROOMS = (0.24, 0.64)  # reverberation times
DISTANCES = (0.5, 1, 1.5, 2, 2.5)
AZIMUTHS = (-35, 10, 55)  # none of them calibrated
SPOTS = (Spot(0.5, 0), Spot(1, 0), Spot(2, 0), Spot(1, 45), Spot(1, -45))
SNR = 25


class Row(Dereverberator):
    """The paper's method, less what this row of the table leaves out."""

    def __init__(self, row, metres, model):
        super().__init__(model)
        self._row, self._known = row, np.abs(1 / CANDIDATE_METRES - 1 / metres).argmin()

    def weights(self, azimuth):
        bands = self._model.band_weights
        rows = {"C": self._model.decay_weights, "D": bands[self._known], "E": bands[self.candidate]}
        return (rows | {"F": super().weights(azimuth)}).get(self._row, 0)


def calibrated(studio, rt60):
    rng = studio.rng("calibration")
    speech = np.concatenate(
        [
            studio.audio(row)[: 4 * RATE]
            for row in pick(rng, studio.table("speech.csv", split="train", source="librispeech"), 8)
        ]
    )
    heard = {spot: image(sweep(), studio.simulated(spot.azimuth, spot.metres, rt60)) for spot in SPOTS}
    responses = {spot: impulse_responses(studio.scene(rng, [(RATE, x)], SNR), str(spot)) for spot, x in heard.items()}
    return calibrate(Geometry(studio.layout.mics), responses, speech.astype(np.float32)).room


def blind(samples):
    """WPE on every microphone, fitted to the whole scene."""
    planes = to_planes(FRAMING.analyse(np.pad(samples, ((0, FRAMING.size), (0, 0)))).mT)
    Wpe(planes.shape[1], planes.shape[3], taps=8, delay=4).dry(planes)
    return np.stack([FRAMING.synthesise(dry)[: len(samples)] for dry in to_complex(planes).swapaxes(0, 1)], axis=1)


def front_ends(studio, model, metres):
    settings = ArraySettings()
    names = (
        "A none",
        "B blind (WPE)",
        "C reverberation time",
        "D distance given",
        "E by likelihood",
        "F with equaliser",
    )
    for name in names:
        method = Method(ghdss_update, partial(Row, name[0], metres, model))
        yield name, ArrayFrontEnd(studio.layout, settings, partial(OnlineSeparation, method, settings.admits), print)
    yield "default front end", build_front_end(studio.layout)


def measure(studio, recogniser, rt60):
    model, results = calibrated(studio, rt60), defaultdict(list)
    report(f"{rt60}.measured_rt60", model.rt60)
    for metres in DISTANCES:
        rng, right = studio.rng("words"), defaultdict(list)
        rows = word_rows(studio, rng, "test", studio.count)
        for index, azimuth in enumerate(AZIMUTHS):
            own, response = rows[index :: len(AZIMUTHS)], studio.simulated(azimuth, metres, rt60)
            for samples, utterances in scenes(studio, rng, own, [azimuth], [response], SNR, "test"):
                for name, front_end in front_ends(studio, model, metres):
                    heard = hear(front_end, blind(samples) if name[0] == "B" else samples, utterances)
                    right[name] += map(
                        partial(recogniser.right, masks=MaskSettings("none")), utterances, heard, strict=True
                    )
        for name, flags in right.items():
            results[name].append(100 * np.mean(flags))
            report(f"{rt60}.{metres}m.{name.split()[0]}", results[name][-1])
    return results


def plot(rooms, path):
    figure = Figure((11, 4), layout="constrained")
    for axes, (rt60, results) in zip(figure.subplots(1, len(rooms), sharey=True), rooms.items(), strict=True):
        for name, percents in results.items():
            axes.plot(DISTANCES, percents, "k*-" if "default" in name else "o-", label=name)
        axes.set(title=f"Reverberation time {rt60} s", xlabel="Metres", xticks=DISTANCES, ylabel="Words right, percent")
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper")
    figure.savefig(path, dpi=90)


def main():
    arguments = parser(__doc__, 120)
    arguments.add_argument("--plot", type=Path)
    options = arguments.parse_args()
    with open_studio(options) as studio:
        recogniser = WordRecogniser(studio, load_models(SHIPPED_MODELS).mixtures)
        rooms = {rt60: measure(studio, recogniser, rt60) for rt60 in ROOMS}
    if options.plot:
        plot(rooms, options.plot)


if __name__ == "__main__":
    main()
