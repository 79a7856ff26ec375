"""Everything that is built from a site folder, and is swapped as one when the folder changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from audition.expectation import Expectation
from audition.hearing import Choices, Hearing
from audition.models import load_models
from dialogue.manager import Dialogue
from dialogue.site import Site
from kiosk.output import warn
from kiosk.paths import cache, models_folder


@dataclass(frozen=True)
class Content:
    site: Site
    dialogue: Dialogue
    hearing: Hearing
    model_version: str


def content_builder(data: Path, choices: Choices) -> Callable[[Site], Content]:
    """Loads the models once, for every version of the site."""
    models = load_models(models_folder(data))

    def build(site: Site) -> Content:
        dialogue = Dialogue(site, cache())
        grammar = dialogue.grammar()
        expectation = Expectation(grammar.arcs, grammar.finals, grammar.sentences, grammar.pronunciations)
        name = site.settings.second_pass or choices.second_pass
        chosen = replace(choices, second_pass=str(site.folder / name) if (site.folder / name).is_dir() else name)
        return Content(site, dialogue, Hearing(models, expectation, cache(), chosen, warn), models.version)

    return build
