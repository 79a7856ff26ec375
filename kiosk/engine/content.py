"""Everything that is built from a site folder, and is swapped as one when the folder changes."""

from collections.abc import Callable
from dataclasses import dataclass

from dialogue.manager import Dialogue

from audition.expectation import Expectation
from audition.hearing import Choices, Hearing
from audition.models import load_models
from audition.recognition import Recognizer
from dialogue.site import Site
from kiosk.output import warn
from kiosk.paths import SHIPPED_MODELS, cache


@dataclass(frozen=True)
class Content:
    site: Site
    dialogue: Dialogue
    hearing: Hearing
    model_version: str


def content_builder(recognizer: Recognizer) -> Callable[[Site], Content]:
    """Loads the models once, for every version of the site."""
    models = load_models(SHIPPED_MODELS)

    def build(site: Site) -> Content:
        dialogue = Dialogue(site, cache())
        grammar = dialogue.grammar()
        expectation = Expectation(grammar.arcs, grammar.finals, grammar.sentences, grammar.pronunciations)
        choices = Choices(recognizer)
        if name := site.settings.second_pass:
            choices = Choices(recognizer, str(site.folder / name) if (site.folder / name).is_dir() else name)
        return Content(site, dialogue, Hearing(models, expectation, cache(), choices, warn), models.version)

    return build
