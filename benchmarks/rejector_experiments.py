"""The experiments of Lee et al. 2004 on a corpus, with their MFCC features, trained and tested in the same rooms.

python -m benchmarks.rejector_experiments CORPUS --plot docs/rejector-experiments.png
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import norm

from audition.features.analysis import analyse
from audition.rejector.classes import VALID, mixture_scores, speech_margin
from audition.rejector.paper import mfcc
from audition.training.mixtures import fit_mixture
from audition.training.rejector_trainer import Labels, fit_paper
from benchmarks.scenes import LABELS, pick, rate, report
from benchmarks.sounds import near_responses, triggered
from benchmarks.strange_halls import CachingStudio
from kiosk.learning.metrics import confusion, det_curve, equal_error_rate

SIZES = 2 ** np.arange(1, 10)
TWO_CLASS_FRAMES = 40_000  # a model, as `fit_paper` takes at most
TICKS = np.array([1, 2, 5, 10, 20, 40])


def inputs_of(studio, split):
    rng, responses = studio.rng(split), near_responses(studio)
    clips = studio.table("speech.csv", split=split) + studio.table("sounds.csv", split=split)
    rows = [row for label in LABELS for row in pick(rng, [c for c in clips if c["label"] == label], studio.count)]
    inputs = [analyse(triggered(studio, rng, row, responses, (15, 30))) for row in rows]
    return inputs, np.array([LABELS.index(row["label"]) for row in rows])


def two_class_scores(training, valid, tests, size):
    """One mixture for all intended speech and one for all the rest."""
    sides = [np.vstack([mfcc(training[i]) for i in np.flatnonzero(side)]) for side in (valid, ~valid)]
    chosen = [np.random.default_rng(0).permutation(frames)[:TWO_CLASS_FRAMES] for frames in sides]
    models = [np.stack(part) for part in zip(*(fit_mixture(frames, size, 1e-2, 20) for frames in chosen), strict=True)]
    return np.array([mixture_scores(mfcc(test), *models).mean(0) @ [1, -1] for test in tests])


def plot(path, margins, valid, counts):
    figure = Figure((13, 4), layout="constrained")
    sizes, curves, matrix = figure.subplots(1, 3)
    for name, scores in margins.items():
        sizes.semilogx(SIZES, [100 * equal_error_rate(scores[size], valid) for size in SIZES], "o-", label=name)
        for size, style in ((8, ":"), (128, "-")):
            shares = np.clip(det_curve(scores[size], valid), 1e-4, 1 - 1e-4)
            curves.plot(*norm.ppf(shares), style, color=sizes.lines[-1].get_color(), label=f"{name}, {size} mixtures")
    sizes.set(xlabel="Mixtures", ylabel="Equal error rate, %", xticks=SIZES, xticklabels=SIZES, ylim=0)
    sizes.minorticks_off()
    ticks, span = norm.ppf(TICKS / 100), norm.ppf([0.008, 0.6])
    curves.set(xticks=ticks, xticklabels=TICKS, yticks=ticks, yticklabels=TICKS, xlim=span, ylim=span)
    curves.set(xlabel="Other sounds let in, %", ylabel="Speech turned away, %")
    for axes in (sizes, curves):
        axes.legend()
        axes.grid(alpha=0.3)
    shares = 100 * counts / counts.sum(1, keepdims=True)
    matrix.imshow(shares, cmap="Blues", vmin=0, vmax=150)
    matrix.set(xticks=range(5), xticklabels=LABELS, yticks=range(5), yticklabels=LABELS)
    matrix.set(xlabel="Best class with 128 mixtures, %", ylabel="True class")
    for (row, column), share in np.ndenumerate(shares):
        matrix.text(column, row, f"{share:.0f}", ha="center", va="center")
    figure.savefig(path, dpi=80)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-n", type=int, default=150, help="recordings a class, to train on and at most to test on")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    studio = CachingStudio(options.corpus, None, options.n)
    (training, classes), (tests, truth) = inputs_of(studio, "train"), inputs_of(studio, "test")
    labels = Labels(classes, np.zeros(len(classes), bool), np.arange(len(classes)) % 25 == 0)
    fitted, valid = np.flatnonzero(~labels.held_out), truth < len(VALID)
    margins = {"five classes": {}, "two classes": {}}
    report("tested", len(tests))
    for size in SIZES:
        with ThreadPoolExecutor(1) as pool:
            scores = np.stack(list(map(fit_paper(training, labels, pool, size).class_scores, tests)))
        margins["five classes"][size] = speech_margin(scores)
        margins["two classes"][size] = two_class_scores(
            [training[i] for i in fitted], labels.valid[fitted], tests, size
        )
        for name, by_size in margins.items():
            rate(f"eer.{name.replace(' ', '_')}.{size}", equal_error_rate(by_size[size], valid))
        if size == 128:
            counts = confusion(np.array(LABELS)[truth], np.array(LABELS)[scores.argmax(1)])
    print(f"confusion at 128 mixtures; rows are the true {', '.join(LABELS)}\n{counts}")
    if options.plot:
        plot(options.plot, margins, valid, counts)


if __name__ == "__main__":
    main()
