"""The rejector's suites of `benchmarks.hearing`."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from rich.progress import Progress

from benchmarks.scenes import LABELS, RATE, VALID, kiosk, pick, rate, report
from kiosk.learning.metrics import equal_error_rate


def triggered(studio, rng, row, responses, snr_range):
    """A clip as a trigger would cut it out: in a measured room, over ambience, with a little before and after."""
    level, clip = rng.uniform(-36, -18), studio.audio(row)[: 6 * RATE]
    signal = studio.in_room(clip, pick(rng, responses, 1)[0]["path"], level)[: len(clip) + RATE // 4]
    return studio.mix(rng, [(0.3, signal)], level - rng.uniform(*snr_range))[: -RATE * 3 // 4]


def near_responses(studio):
    return [row for row in studio.table("rirs.csv") if float(row["distance_m"]) <= 1.5]


def held_back_clips(studio, rng):
    clips = studio.table("speech.csv", split="test") + studio.table("sounds.csv", split="test")
    return [row for label in LABELS for row in pick(rng, [c for c in clips if c["label"] == label], studio.count)]


def sounds(studio):
    """Five-class verdicts with each kind of features. Every class gets the same rooms, ambience and gains."""
    rng = studio.rng("test")
    rows, responses = held_back_clips(studio, rng), near_responses(studio)
    files = [studio.save(f"sound_{n}", triggered(studio, rng, row, responses, (15, 30))) for n, row in enumerate(rows)]
    truth = np.array([row["label"] for row in rows])
    for features in ("auto", "network", "paper"):
        verdicts = kiosk("classify", "--data", studio.work, "--features", features, *files)
        sound, score, accepted = (np.array([v[key] for v in verdicts]) for key in ("sound", "speech_score", "accepted"))
        rate(f"sounds.{features}.eer", equal_error_rate(score, np.isin(truth, VALID)))
        rate(f"sounds.{features}.five_class", [np.mean(sound[truth == label] == label) for label in LABELS])
        for label in LABELS:
            rate(f"sounds.{features}.accepted.{label}", accepted[truth == label])


def source_of(row):
    return row["label"], row.get("source") or row["group"].split(":")[0]


def sources(studio):
    """Refits the rejector, on a third of its examples, without one source at a time, and tests it on that source."""
    from audition.models import load_models
    from audition.neural.loading import load_second_pass
    from audition.rejector.classes import speech_margin
    from audition.rejector.pooled import describe, whole_input
    from audition.training.manifest import read_manifests
    from audition.training.pipeline import read_clip
    from audition.training.rejector_trainer import Labels, describe_examples, fit_pooled
    from audition.training.sound_examples import sound_examples
    from kiosk.paths import SHIPPED_MODELS, cache

    models, encoder = load_models(SHIPPED_MODELS), load_second_pass(cache(), print, required=True)
    acoustic, tables = (models.mixtures, models.network), ("speech.csv", "sounds.csv")
    rows = {studio.corpus / row["path"]: row for table in tables for row in studio.table(table)}
    with ThreadPoolExecutor(2) as pool, Progress(disable=True) as progress:
        clips = list(pool.map(read_clip, read_manifests(studio.corpus / table for table in tables)))
        examples = sound_examples(clips)[::3]
        _, plain, known = describe_examples(examples, clips, acoustic, encoder, pool, progress)
    origins, labels = [source_of(rows[example.clip.entry.path]) for example in examples], Labels.of(examples)
    rng, responses = studio.rng("sources"), near_responses(studio)

    def described(chosen):
        inputs = (whole_input(*acoustic, triggered(studio, rng, row, responses, (15, 30))) for row in chosen)
        return np.stack([describe(frames, scored, encoder.encode(signal)) for signal, frames, scored in inputs])

    usual = held_back_clips(studio, rng)
    usual_descriptions, usual_valid = described(usual), np.isin([row["label"] for row in usual], VALID)
    for source in sorted(set(origins)):
        pool = [row for row in rows.values() if source_of(row) == source]
        others = sum(origin[0] == source[0] and origin != source for origin in origins)
        if source[0] not in LABELS or len(pool) < 30 or others < 20:
            continue
        kept, is_valid = np.array([origin != source for origin in origins]), source[0] in VALID
        new = described(pick(rng, pool, studio.count))
        tested = np.vstack([new, usual_descriptions[usual_valid != is_valid]])
        valid = (np.arange(len(tested)) < len(new)) == is_valid
        # The state network has met every source in its own training; the encoder alone has met none.
        for name, columns in (("default", slice(None)), ("encoder_only", slice(plain.shape[1], None))):
            scores = fit_pooled(known[kept, columns], labels[kept]).class_scores(tested[:, columns])
            report(f"sources.{'.'.join(source)}.{name}.eer", 100 * equal_error_rate(speech_margin(scores), valid))
