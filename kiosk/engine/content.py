"""Everything that is built from a site folder and the models, and is swapped as one when either changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

import numpy as np

from audition.array.paper_recogniser import paper_models
from audition.ear import Ear
from audition.expectation import Expectation
from audition.hearing import Choices, Hearing
from audition.models import Models
from audition.units import RATE
from dialogue.manager import Dialogue
from dialogue.site import Site
from dialogue.turn import Words
from kiosk.engine.fallback import load_soundest
from kiosk.learning.lessons import Lessons
from kiosk.microphones import Microphones, Stream
from kiosk.output import warn
from kiosk.paths import ASSETS, cache, models_folder


@dataclass(frozen=True)
class Content:
    site: Site
    dialogue: Dialogue
    hearing: Hearing
    model_version: str


def content_builder(
    data: Path, choices: Choices, microphones: Microphones, report: Callable[[str | None], None] | None = None
) -> Callable[[Site], Content]:
    """Loads each version of the models once, for every version of the site.

    `report` is told at each build what hearing has to do without, or None.
    """
    paper = microphones.layout and len(microphones.layout.mics) > 1 and microphones.settings.pipeline == "takahashi"
    if paper and choices.recognizer == "auto":
        choices = replace(choices, recognizer="mft")

    @lru_cache(maxsize=1)
    def load(folder: Path) -> tuple[Models, Lessons, str | None]:
        models, lessons, damage = load_soundest(data, folder)
        return paper_models(models, ASSETS / "arrays") if paper else models, lessons, damage

    lacks: list[str] = []
    last: tuple[Expectation, Choices, str, Hearing] | None = None

    def build(site: Site) -> Content:
        nonlocal last
        models, lessons, damage = load(models_folder(data))
        dialogue = Dialogue(lessons.taught(site), cache())
        expectation, chosen = lessons.expectation(dialogue.grammar()), site_choices(site, choices)
        # A new price or wording changes nothing to listen for.
        if last is None or last[:3] != (expectation, chosen, models.version):
            lacks.clear()
            last = expectation, chosen, models.version, Hearing(models, expectation, cache(), chosen, lacks.append)
        problem = " ".join(filter(None, [damage, *lacks])) or None
        if report:
            report(problem)
        elif problem:
            warn(problem)
        return Content(site, dialogue, last[3], models.version)

    return build


def site_choices(site: Site, choices: Choices) -> Choices:
    """With the second pass that the site names."""
    name = site.settings.second_pass or choices.second_pass
    return replace(choices, second_pass=str(site.folder / name) if (site.folder / name).is_dir() else name)


def warm_up(content: Content, stream: Stream) -> None:
    """Run each stage once on a stream of its own, so that no visitor waits for it to compile or load."""
    noise = np.random.default_rng(0).normal(0, 0.01, (RATE, stream.microphones.channel_count)).astype(np.float32)
    ear = Ear(content.hearing, stream.front_end)
    ear.hold(True)
    ear.push(stream.microphones.split(noise, "noise")[0], noise[::-1, 0])
    ear.finish()
    for text in content.site.suggestions[:1]:
        content.dialogue.step(content.dialogue.start(), Words(((text, 1.0),), 0, datetime.now()))
