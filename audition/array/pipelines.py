"""The pipeline that a setting names."""

from functools import partial
from pathlib import Path

from audition.array.array_front_end import SeparationMaker
from audition.array.settings import ArraySettings, Pipeline


def choose_pipeline(settings: ArraySettings, data: Path | None) -> SeparationMaker:
    """The papers' pipelines are imported only when chosen: they would add a second to every start."""
    if settings.pipeline == Pipeline.DEFAULT:
        from audition.array.beam_separation import BeamSeparation

        return partial(BeamSeparation, settings.admits)

    from audition.array.ghdss import ghdss_update
    from audition.array.gomez.dereverberator import Dereverberator
    from audition.array.gomez.room_model import load_room_model
    from audition.array.gss import gss_update
    from audition.array.online_separation import Method, OnlineSeparation
    from audition.array.post_filter import PostFilter

    if settings.pipeline == Pipeline.TAKAHASHI:
        return partial(OnlineSeparation, Method(gss_update, PostFilter), settings.admits)
    enhancer = partial(Dereverberator, load_room_model(data))
    return partial(OnlineSeparation, Method(ghdss_update, enhancer), settings.admits)
