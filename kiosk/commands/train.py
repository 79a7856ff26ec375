"""`kiosk train`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.output import warn
from kiosk.paths import cache


def train(
    manifests: Annotated[list[Path], typer.Argument(metavar="TABLE.csv...", help="Tables that list the recordings.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the models.")],
    epochs: Annotated[int, typer.Option(min=1, max=200, help="The network's passes over the speech.")] = 14,
) -> None:
    """Build the recogniser's and the rejector's models. Run it again to go on after an interruption."""
    from audition.training.acoustic import Recipe
    from audition.training.pipeline import train_models

    train_models(manifests, out, Recipe(epochs=epochs), cache(), warn)
    print(f"The models are in {out}.")
