"""Everything that is built from a site folder, and is swapped as one when the folder changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np

from audition.array.paper_recogniser import paper_models
from audition.ear import Ear
from audition.expectation import Expectation
from audition.hearing import Choices, Hearing
from audition.models import load_models
from audition.units import RATE
from dialogue.manager import Dialogue
from dialogue.site import Site
from dialogue.turn import Words
from kiosk.microphones import Microphones, Stream
from kiosk.output import warn
from kiosk.paths import ASSETS, cache, models_folder


@dataclass(frozen=True)
class Content:
    site: Site
    dialogue: Dialogue
    hearing: Hearing
    model_version: str


def content_builder(data: Path, choices: Choices, microphones: Microphones) -> Callable[[Site], Content]:
    """Loads the models once, for every version of the site."""
    models = load_models(models_folder(data))
    if microphones.layout and len(microphones.layout.mics) > 1 and microphones.settings.pipeline == "takahashi":
        models = paper_models(models, ASSETS / "arrays")
        choices = replace(choices, recognizer="mft") if choices.recognizer == "auto" else choices

    last: tuple[Expectation, Choices, Hearing] | None = None

    def build(site: Site) -> Content:
        nonlocal last
        dialogue = Dialogue(site, cache())
        grammar = dialogue.grammar()
        expectation = Expectation(grammar.arcs, grammar.finals, grammar.sentences, grammar.pronunciations)
        name = site.settings.second_pass or choices.second_pass
        chosen = replace(choices, second_pass=str(site.folder / name) if (site.folder / name).is_dir() else name)
        if last is None or last[:2] != (expectation, chosen):  # a new price or wording changes nothing to listen for
            last = expectation, chosen, Hearing(models, expectation, cache(), chosen, warn)
        return Content(site, dialogue, last[2], models.version)

    return build


def warm_up(content: Content, stream: Stream) -> None:
    """Run each stage once on a stream of its own, so that no visitor waits for it to compile or load."""
    noise = np.random.default_rng(0).normal(0, 0.01, (RATE, stream.microphones.channel_count)).astype(np.float32)
    ear = Ear(content.hearing, stream.front_end)
    ear.hold(True)
    ear.push(stream.microphones.split(noise, "noise")[0], noise[::-1, 0])
    ear.finish()
    for text in content.site.suggestions[:1]:
        content.dialogue.step(content.dialogue.start(), Words(((text, 1.0),), 0, datetime.now()))
