import csv

import numpy as np
import pytest

from audition.array.dump import Dump
from audition.array.spells import talker_blocks
from audition.features.masks import MaskSettings
from audition.talkers import OneMicrophone
from tests.rooms import front_end, together


def test_tracks_features_and_masks_are_saved_for_each_talker(tmp_path):
    list(talker_blocks(Dump(front_end(pipeline="takahashi"), tmp_path, MaskSettings()), [together(-60, 0)]))
    with (tmp_path / "tracks.csv").open() as file:
        last = {row["talker"]: float(row["azimuth"]) for row in csv.DictReader(file)}
    assert sorted(last.values()) == pytest.approx([-60, 0], abs=4)
    for talker in last:
        [path] = tmp_path.glob(f"talker-{talker}-*.npz")
        with np.load(path) as saved:
            assert saved["features"].shape == saved["masks"].shape == (len(saved["times"]), 27)
            assert saved["masks"].min() < 0.5 < saved["masks"].max()


def test_one_microphone_is_saved_too(tmp_path):
    list(talker_blocks(Dump(OneMicrophone(), tmp_path, MaskSettings()), [together(0)[:, :1]]))
    assert {path.name for path in tmp_path.iterdir()} == {"tracks.csv", "talker-0-at-0ms.npz", "talker-0-at-0ms.wav"}
