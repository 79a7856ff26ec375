"""All that a version holds: the models that the kiosk runs, its lessons, and what is needed to test it fairly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from audition.archive import load_record, save_record
from audition.models import Models, load_models, save_models
from audition.rejector.paper import PaperRejector
from audition.rejector.pooled import PooledRejector
from kiosk.learning.examples import FOLDS
from kiosk.learning.lessons import Lessons, load_lessons, save_lessons

type Rejector = PooledRejector | PaperRejector

ENCODER, NETWORK, PAPER = "encoder", "network", "paper"  # what a rejector judges by


def rejectors_of(models: Models) -> dict[str, Rejector]:
    encoder = dict(zip([ENCODER], models.encoder_rejectors.values(), strict=False))
    return {**encoder, NETWORK: models.rejector, PAPER: models.paper_rejector}


@dataclass(frozen=True)
class Bundle:
    models: Models
    lessons: Lessons
    blind: Mapping[str, Sequence[Rejector]]  # for each retrained rejector, its twins that were each denied one fold

    def blind_to_each_fold(self, kind: str) -> Sequence[Rejector]:
        return self.blind.get(kind) or [rejectors_of(self.models)[kind]] * FOLDS

    def with_rejector(self, kind: str, rejector: Rejector, blind: Sequence[Rejector]) -> Bundle:
        if isinstance(rejector, PaperRejector):
            models = replace(self.models, paper_rejector=rejector)
        elif kind == NETWORK:
            models = replace(self.models, rejector=rejector)
        else:
            known = self.models.encoder_rejectors
            models = replace(self.models, encoder_rejectors={**known, next(iter(known)): rejector})
        return Bundle(models, self.lessons, {**self.blind, kind: blind})

    def save(self, folder: Path) -> None:
        save_models(self.models, folder)
        save_lessons(self.lessons, folder)
        for kind, twins in self.blind.items():
            for file, twin in zip(_twin_files(folder, kind), twins, strict=True):
                save_record(file, twin)


def load_bundle(folder: Path) -> Bundle:
    models = load_models(folder)
    blind = {
        kind: [load_record(file, type(rejector)) for file in _twin_files(folder, kind)]
        for kind, rejector in rejectors_of(models).items()
        if _twin_files(folder, kind)[0].exists()
    }
    return Bundle(models, load_lessons(folder), blind)


def _twin_files(folder: Path, kind: str) -> list[Path]:
    return [folder / f"blind-{kind}-{fold}.npz" for fold in range(FOLDS)]
