"""Choose the front end for an array. One microphone imports none of the array's machinery."""

from collections.abc import Callable
from pathlib import Path

from audition.array.layout import ArrayLayout
from audition.array.settings import ArraySettings
from audition.talkers import FrontEnd, OneMicrophone


def build_front_end(
    layout: ArrayLayout | None,
    settings: ArraySettings | None = None,
    data: Path | None = None,
    report: Callable[[str | None], None] = lambda _: None,
) -> FrontEnd:
    """A fresh front end for one stream.

    `data` is the folder that holds the calibration, if there is one. `report` gets one line whenever the set of dead
    microphones changes, and None when all work again.
    """
    if layout is None or len(layout.mics) == 1:
        return OneMicrophone()

    from audition.array.array_front_end import ArrayFrontEnd
    from audition.array.pipelines import choose_pipeline

    settings = settings or ArraySettings()
    return ArrayFrontEnd(layout, settings, choose_pipeline(settings, data), report)
