"""From manifests to a model version."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from audition.errors import AuditionError
from audition.mft.scorer import Scoring
from audition.models import FORMAT, Models, save_models
from audition.neural.loading import load_second_pass
from audition.recordings import read_mono
from audition.training.acoustic import AcousticTrainer, Recipe
from audition.training.halls import Clip
from audition.training.manifest import AMBIENCE, Entry, read_manifests
from audition.training.rejector_trainer import check_variety, train_rejectors
from audition.units import RATE

_WORKERS = 2
_LONGEST_CLIP, _LONGEST_AMBIENCE = 60, 3600  # seconds


def train_models(
    manifests: Sequence[Path], out: Path, recipe: Recipe, cache: Path, report: Callable[[str], None]
) -> None:
    """Work in progress is kept in the cache, under a name that changes with the recordings and the recipe."""
    if out.exists() and any(out.iterdir()):
        raise AuditionError(f"{out}: is not empty; models are never overwritten, so name a new folder")
    entries = read_manifests(manifests)
    out.mkdir(parents=True, exist_ok=True)
    stamps = [(str(e.path.resolve()), e.path.stat().st_mtime_ns, e.label, e.transcript, e.group) for e in entries]
    work = cache / "training" / hashlib.sha256(repr((FORMAT, recipe, stamps)).encode()).hexdigest()[:16]
    work.mkdir(parents=True, exist_ok=True)
    second_pass = load_second_pass(cache, report)
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        with Progress(*Progress.get_default_columns(), TimeElapsedColumn(), console=Console(stderr=True)) as progress:
            clips = list(progress.track(pool.map(read_clip, entries), len(entries), description="Reading recordings"))
            check_variety(clips)
            mixtures, network = AcousticTrainer(clips, recipe, work, pool, progress).train()
            rejectors = train_rejectors(clips, (mixtures, network), second_pass, pool, progress)
    finally:
        pool.shutdown(cancel_futures=True)  # so that Ctrl+C ends it at once
    save_models(Models(mixtures, network, Scoring(), *rejectors), out)
    shutil.rmtree(work)


def read_clip(entry: Entry) -> Clip:
    signal = read_mono(entry.path, _LONGEST_AMBIENCE if entry.label == AMBIENCE else _LONGEST_CLIP)
    if len(signal) < RATE // 20 or not signal.any():
        raise AuditionError(f"{entry.path}: holds no sound, or less than 50 ms")
    return Clip(entry, signal.astype(np.float16))
