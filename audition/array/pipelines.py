"""The pipeline that a setting names."""

from functools import partial
from pathlib import Path

from audition.array.array_front_end import SeparationMaker
from audition.array.beam_separation import BeamSeparation
from audition.array.ghdss import ghdss_update
from audition.array.gomez.dereverberator import Dereverberator
from audition.array.gomez.room_model import load_room_model
from audition.array.gss import gss_update
from audition.array.online_separation import Method, OnlineSeparation
from audition.array.post_filter import PostFilter
from audition.array.settings import ArraySettings, Pipeline


def choose_pipeline(settings: ArraySettings, data: Path | None) -> SeparationMaker:
    match settings.pipeline:
        case Pipeline.TAKAHASHI:
            return partial(OnlineSeparation, Method(gss_update, PostFilter), settings.admits)
        case Pipeline.GOMEZ:
            enhancer = partial(Dereverberator, load_room_model(data))
            return partial(OnlineSeparation, Method(ghdss_update, enhancer), settings.admits)
        case Pipeline.DEFAULT:
            return partial(BeamSeparation, settings.admits)
