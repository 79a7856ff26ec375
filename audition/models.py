"""A model version: a folder of arrays and settings that never changes, named by its hash."""

import dataclasses
import hashlib
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from audition import english
from audition.archive import load_record, save_arrays, save_record
from audition.errors import AuditionError
from audition.features.masks import MaskSettings
from audition.mft.gmm_hmm import GmmHmm
from audition.mft.network import StateNetwork
from audition.mft.scorer import Scorer, Scoring
from audition.rejector.paper import PaperRejector
from audition.rejector.pooled import PooledRejector
from audition.units import Frames

FORMAT = 1  # covers the feature extraction too: raise it when a model's inputs change
_SETTINGS = "model.json"


@dataclass(frozen=True)
class Models:
    mixtures: GmmHmm
    network: StateNetwork
    scoring: Scoring
    paper_rejector: PaperRejector
    rejector: PooledRejector  # on the network's states
    encoder_rejectors: Mapping[str, PooledRejector]  # on a second pass's encoder too, by that model's name
    rehearsal: Frames  # descriptions of some of the rejectors' training inputs
    version: str = ""

    def prepare(self, cache: Path) -> None:
        """Makes the next start quicker."""
        for number, product in enumerate([self.mixtures.product, *self.network.products]):
            product.keep_in(cache / "first-pass" / str(number))

    def scorer(self) -> Scorer:
        return Scorer(self.mixtures, self.network, self.scoring)


def save_models(models: Models, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    save_record(folder / "mixtures.npz", models.mixtures, halve=True)
    save_record(folder / "network.npz", models.network, halve=True)
    save_record(folder / "paper-rejector.npz", models.paper_rejector)
    save_record(folder / "rejector.npz", models.rejector)
    save_arrays(folder / "rehearsal.npz", {"descriptions": models.rehearsal.astype(np.float16)})
    for number, rejector in enumerate(models.encoder_rejectors.values()):
        save_record(folder / f"encoder-rejector-{number}.npz", rejector)
    settings = {
        "format": FORMAT,
        "language": english.CODE,
        "scoring": dataclasses.asdict(models.scoring),
        "encoders": list(models.encoder_rejectors),
    }
    (folder / _SETTINGS).write_text(json.dumps(settings, indent=2) + "\n")


def load_models(folder: Path) -> Models:
    try:
        settings = json.loads((folder / _SETTINGS).read_bytes())
        if settings["format"] != FORMAT:
            raise AuditionError(f"{folder}: these models have format {settings['format']}; this kiosk reads {FORMAT}")
        digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
        for file in sorted(folder.glob("*.npz")):
            digest.update(file.read_bytes())
        with np.load(folder / "rehearsal.npz") as stored:
            rehearsal = stored["descriptions"].astype(np.float32)
        return Models(
            mixtures=load_record(folder / "mixtures.npz", GmmHmm),
            network=load_record(folder / "network.npz", StateNetwork),
            scoring=Scoring(**settings["scoring"] | {"masks": MaskSettings(**settings["scoring"]["masks"])}),
            paper_rejector=load_record(folder / "paper-rejector.npz", PaperRejector),
            rejector=load_record(folder / "rejector.npz", PooledRejector),
            encoder_rejectors={
                name: load_record(folder / f"encoder-rejector-{number}.npz", PooledRejector)
                for number, name in enumerate(settings["encoders"])
            },
            rehearsal=rehearsal,
            version=digest.hexdigest()[:16],
        )
    except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise AuditionError(f"{folder}: the models are missing or damaged ({error})") from error
