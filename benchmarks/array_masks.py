"""Takahashi et al.'s experiment: three words at once, against their spacing, under each kind of mask.

python -m benchmarks.array_masks CORPUS --plot docs/array-masks.png
With --fit it first makes assets/arrays/takahashi.npz from the training split: the MLLR transforms, and then Eq. 12.
"""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.special import softmax

from audition import english
from audition.archive import load_record, save_record
from audition.array.front_end import build_front_end
from audition.array.gomez.selection import log_densities
from audition.array.paper_recogniser import FILE_NAME, SLOPE, Adaptation, regression_classes
from audition.array.settings import ArraySettings
from audition.features.analysis import analyse
from audition.features.masks import MaskSettings
from audition.features.msls import msls
from audition.mft.alignment import Chain
from audition.mft.lexicon import Lexicon
from audition.mllr import Statistics, fit_mllr
from audition.models import load_models
from audition.units import HOP
from benchmarks.array_scenes import open_studio, parser
from benchmarks.array_words import WordRecogniser, hear, scenes, word_rows
from benchmarks.scenes import pick, report
from kiosk.paths import ASSETS, SHIPPED_MODELS

SPACINGS = (10, 20, 30, 60, 90)
PLACES = ("right", "centre", "left")
ADAPTATION = ASSETS / "arrays" / FILE_NAME
NO_MASK = MaskSettings("none")
THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.7)
DELTA_WEIGHTS = (0.5, 1, 2, 3)  # over the static weight: only their ratio matters here
SENTENCES = 90  # for adaptation, at each spacing
ORACLE_DECIBELS = 6


def trios(studio, rows_for, spacing, split, pipelines=("takahashi",)):
    """Each utterance, and its frames from each pipeline. Training and test use different rooms."""
    rng, (offset, rt60) = studio.rng(f"{split}{spacing}"), (8, 0.3) if split == "train" else (0, 0.35)
    azimuths = np.array([-spacing, 0, spacing]) + offset
    responses = [studio.simulated(azimuth, 1, rt60) for azimuth in azimuths]
    for samples, utterances in scenes(studio, rng, rows_for(rng), azimuths, responses, 25, split):
        front_ends = [build_front_end(studio.layout, ArraySettings(pipeline=name)) for name in pipelines]
        yield from zip(utterances, *(hear(front_end, samples, utterances) for front_end in front_ends), strict=True)


def clean_frames(spoken, frames):
    """Of this talker alone in the room, in step with `frames`; None if the stream missed a part."""
    span = spoken.span
    if frames is None or len(frames) != span.stop - span.start:
        return None
    alone = np.pad(spoken.alone, (spoken.start - span.start * HOP, len(frames) * HOP))[: len(frames) * HOP]
    return analyse(alone + np.random.default_rng(0).normal(0, 0.01 * alone.std(), len(alone)))


def with_oracle(spoken, frames):
    """Reliable where a band is near that of the talker alone, the channel aside, and wherever speech has paused."""
    if (clean := clean_frames(spoken, frames)) is None:
        return frames
    errors, level = 10 * np.log10(frames["power"] / clean["power"]), clean["power"].sum(axis=1)
    errors -= np.median(errors[level > level.max() / 30], axis=0)
    oracle = frames.copy()
    oracle["reliability"] = (np.abs(errors) < ORACLE_DECIBELS) | (level < level.max() / 1000)[:, None]
    return oracle


def fit_transforms(studio, mixtures):
    """On sentences aligned on each talker alone, and then heard through the front end."""
    means, variances, lexicon = mixtures.means.mT, mixtures.variances.mT, Lexicon()
    counts, sums, squares = np.zeros(means.shape[:2]), np.zeros(means.shape), np.zeros(means.shape)
    rows = [row for row in studio.table("speech.csv", split="train") if row["source"] in ("an4", "librispeech")]
    rows = [row for row in rows if len(row["transcript"]) < 130]
    for spacing in SPACINGS[1:]:
        for spoken, frames in trios(studio, lambda rng: pick(rng, rows, SENTENCES), spacing, "train"):
            if (clean := clean_frames(spoken, frames)) is None:
                continue
            words = english.spoken_words(spoken.text)
            chain = Chain.of(list(map(lexicon.pronounce(words).get, words)))
            used, columns = np.unique(chain.states(mixtures.tying), return_inverse=True)
            path = used[columns[chain.align(mixtures.log_likelihoods(*msls(clean, NO_MASK), used), columns)[1]]]
            features = msls(frames, NO_MASK)[0]
            for state in np.unique(path):
                own, weights = features[path == state], np.exp(mixtures.log_weights[state]) + 1e-9
                seen = Statistics.of(own, softmax(log_densities(own, weights, means[state], variances[state]), axis=1))
                counts[state] += seen.counts
                sums[state] += seen.sums
                squares[state] += seen.squares
    classes, size, transforms = regression_classes(mixtures), means.shape[2], []
    for states in classes == np.arange(classes.max() + 1)[:, None]:
        flat = [array[states].reshape(-1, size) for array in (means, variances, sums, squares)]
        transforms.append(fit_mllr(*flat[:2], Statistics(counts[states].ravel(), *flat[2:])))
    report("adaptation.minutes", counts.sum() / 6000)
    return np.float32([t.matrix for t in transforms]), np.float32([t.scales for t in transforms])


def fit(studio, mixtures):
    adaptation = Adaptation(*fit_transforms(studio, mixtures), 0, 1, 1)
    recogniser = WordRecogniser(studio, adaptation.adapt(mixtures))
    heard = [
        pair for s in SPACINGS for pair in trios(studio, lambda rng: word_rows(studio, rng, "train", 120), s, "train")
    ]
    results = {}
    for threshold, weight in product(THRESHOLDS, DELTA_WEIGHTS):
        tried = replace(adaptation, threshold=threshold, delta_weight=weight)
        results[threshold, weight] = 100 * np.mean([recogniser.right(*pair, tried.masks) for pair in heard])
        report(f"search.b{threshold}.w{weight}", results[threshold, weight])
    threshold, weight = max(results, key=results.get)
    save_record(ADAPTATION, replace(adaptation, threshold=threshold, delta_weight=weight))


def measure(studio, mixtures):
    """Percent right for each method, as (spacing, place)."""
    adaptation = load_record(ADAPTATION, Adaptation)
    plain, adapted = WordRecogniser(studio, mixtures), WordRecogniser(studio, adaptation.adapt(mixtures))
    hard, soft = (MaskSettings(kind, SLOPE, adaptation.masks.threshold) for kind in ("hard", "soft"))
    methods = {
        "no mask, not adapted": lambda spoken, paper, _: plain.right(spoken, paper, NO_MASK),
        "no mask": lambda spoken, paper, _: adapted.right(spoken, paper, NO_MASK),
        "hard": lambda spoken, paper, _: adapted.right(spoken, paper, hard),
        "soft": lambda spoken, paper, _: adapted.right(spoken, paper, soft),
        "weighted soft": lambda spoken, paper, _: adapted.right(spoken, paper, adaptation.masks),
        "oracle": lambda spoken, paper, _: adapted.right(spoken, with_oracle(spoken, paper), hard),
        "default front end": lambda spoken, _, default: plain.right(spoken, default, NO_MASK),
    }
    results = {name: [] for name in methods}
    for spacing in SPACINGS:
        pipelines = ("takahashi", "default")
        heard = list(
            trios(studio, lambda rng: word_rows(studio, rng, "test", 3 * studio.count), spacing, "test", pipelines)
        )
        for name, right in methods.items():
            results[name].append(100 * np.reshape([right(*word) for word in heard], (-1, 3)).mean(axis=0))
            report(f"{spacing}.{name.replace(',', '').replace(' ', '_')}", results[name][-1].mean())
    return results


def plot(results, path):
    figure = Figure((12, 4), layout="constrained")
    for place, axes in enumerate(figure.subplots(1, 3, sharey=True)):
        for name, percents in results.items():
            axes.plot(SPACINGS, np.array(percents)[:, place], "k*-" if "default" in name else "o-", label=name)
        axes.set(title=f"The {PLACES[place]} talker", xlabel="Degrees between talkers", xticks=SPACINGS, ylim=(0, 100))
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("Words right, percent")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper")
    figure.savefig(path, dpi=90)


def main():
    arguments = parser(__doc__, 100)
    arguments.add_argument("--fit", action="store_true")
    arguments.add_argument("--plot", type=Path)
    options, mixtures = arguments.parse_args(), load_models(SHIPPED_MODELS).mixtures
    with open_studio(options) as studio:
        if options.fit:
            fit(studio, mixtures)
        results = measure(studio, mixtures)
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
