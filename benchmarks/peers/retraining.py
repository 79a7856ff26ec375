"""What forty labels a class buy in a strange hall: `kiosk retrain` against scikit-learn fitted on the same labels."""

import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from audition.features.analysis import analyse
from audition.models import load_models
from audition.neural.loading import load_second_pass
from audition.recordings import read_mono
from audition.rejector.classes import VALID, speech_margin
from audition.rejector.paper import mfcc
from audition.rejector.pooled import describe, whole_input
from benchmarks.scenes import LABELS, children_cpu, kiosk, pick, rate, report
from benchmarks.strange_halls import HALLS, CachingStudio, half_of
from kiosk.learning.metrics import equal_error_rate
from kiosk.paths import SHIPPED_MODELS, cache

LABELLED = 40


def _recorded(studio, hall, half, count):
    rng, clips = studio.rng(f"{hall.name}{half}"), half_of(studio, half)
    rows = [row for label in LABELS for row in pick(rng, [clip for clip in clips if clip["label"] == label], count)]
    files = [studio.save(f"{hall.name}{half}_{n}", hall.render(studio, rng, row)) for n, row in enumerate(rows)]
    return files, np.array([LABELS.index(row["label"]) for row in rows])


def _score(name, margins, verdicts, truth):
    rate(f"{name}.eer", equal_error_rate(margins, truth < len(VALID)))
    rate(f"{name}.five_class", [np.mean(verdicts[truth == index] == index) for index in range(len(LABELS))])


def _score_kiosk(name, data, files, truth):
    said = kiosk("classify", "--data", data, *files)
    _score(name, [v["speech_score"] for v in said], np.array([LABELS.index(v["sound"]) for v in said]), truth)


def sklearn_mixtures(files, classes):
    """The paper's way: a GaussianMixture a class on MFCC frames. 32 components suit so few labels."""

    def features(file):
        return mfcc(analyse(read_mono(Path(file))))

    frames = [np.vstack([features(files[n]) for n in np.flatnonzero(classes == c)]) for c in range(len(LABELS))]
    mixtures = [GaussianMixture(32, covariance_type="diag", reg_covar=1e-4, random_state=0).fit(f) for f in frames]
    return lambda file: [mixture.score(heard) for heard in [features(file)] for mixture in mixtures]


def sklearn_logistic(files, classes):
    """LogisticRegression on the kiosk's own description of each input, so that only the learning differs."""
    models, encoder = load_models(SHIPPED_MODELS), load_second_pass(cache(), print, required=True)

    def features(file):
        signal, frames, scored = whole_input(models.mixtures, models.network, read_mono(Path(file)))
        return describe(frames, scored, encoder.encode(signal))

    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(list(map(features, files)), classes)
    return lambda file: model.decision_function([features(file)])[0]


def retraining(studio):
    """Sound verdicts on other people after forty labels a class, and the processor time of learning from them."""
    studio = CachingStudio(studio.corpus, studio.work, studio.count, studio.seed)
    for hall in HALLS:
        name, data = f"retraining.{hall.name}", tempfile.mkdtemp(dir=studio.work)
        (files, classes), (tests, truth) = (
            _recorded(studio, hall, 0, LABELLED),
            _recorded(studio, hall, 1, studio.count),
        )
        table = studio.work / f"{hall.name}.csv"
        rows = (f"{Path(file).name},{LABELS[index]}\n" for file, index in zip(files, classes, strict=True))
        table.write_text("path,label\n" + "".join(rows))
        _score_kiosk(f"{name}.shipped", data, tests, truth)
        kiosk("import", "--data", data, "--no-scores", table)
        began = children_cpu()
        kiosk("retrain", "--data", data)
        report(f"{name}.ours.cpu_s", children_cpu() - began)
        _score_kiosk(f"{name}.ours", data, tests, truth)
        for peer in (sklearn_mixtures, sklearn_logistic):
            began = time.process_time()
            judge = peer(files, classes)
            report(f"{name}.{peer.__name__}.cpu_s", time.process_time() - began)
            scores = np.array(list(map(judge, tests)))
            _score(f"{name}.{peer.__name__}", speech_margin(scores), scores.argmax(1), truth)
