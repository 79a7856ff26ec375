import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audition.array.layout import ArrayLayout, find_layout, load_layout
from audition.array.settings import ArraySettings, read_settings
from audition.errors import AuditionError
from kiosk.paths import ASSETS

PAIR = [[0, 0.05, 0], [0, -0.05, 0]]


def test_the_respeaker_preset_skips_the_processed_channel():
    microphones, playback = find_layout("ReSpeaker-USB", ASSETS / "arrays").split(np.arange(6.0)[None], "it")
    assert microphones.tolist() == [[1, 2, 3, 4]]
    assert playback.tolist() == [5]


@pytest.mark.parametrize("preset", sorted((ASSETS / "arrays").glob("*.json")), ids=lambda path: path.stem)
def test_each_preset_is_a_ring_and_names_its_source(preset):
    layout = load_layout(preset)
    assert np.ptp(np.linalg.norm(layout.mics, axis=1)) < 1e-4
    assert "github.com/" in layout.description


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(AuditionError, match=r"respeeker is neither .*respeaker-usb"):
        find_layout("respeeker", ASSETS / "arrays")


@pytest.mark.parametrize("count", [1, 6])
def test_a_wrong_channel_count_names_both(count):
    with pytest.raises(AuditionError, match=rf"a.wav has {count} channels?, but the array has 2"):
        ArrayLayout(mics=PAIR).split(np.zeros((10, count)), "a.wav")


def test_named_channels_may_leave_others_spare():
    microphones, _ = ArrayLayout(mics=PAIR, channels=[2, 1]).split(np.arange(6.0)[None], "it")
    assert microphones.tolist() == [[2, 1]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "Invalid JSON"),
        ({"mics": [[0, 0]]}, r"mics\[0\]\[2\]"),
        ({"mics": [[0, 32, 0], [0, -32, 0]]}, "64 m apart; give positions in metres"),
        ({"mics": [[0, 0, 0], [0, 0, 0]]}, "0 m apart"),
        ({"mics": PAIR, "channels": [0]}, "2 mics but 1 channels"),
        ({"mics": PAIR, "playback_channel": 1}, "channel 1 is used twice"),
        ({"mics": PAIR, "channels": [1, 2], "device_channels": 2}, "no channel 2"),
        ({"mics": PAIR, "chanels": [1, 2]}, "chanels"),
        ({"mics": [[n / 100, 0, 0] for n in range(17)]}, "at most 16"),
        ({"mics": PAIR, "description": "x" * 100_000}, "at most 100000 bytes"),
    ],
)
def test_a_broken_file_names_the_cause(tmp_path, content, cause):
    path = tmp_path / "array.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    with pytest.raises(AuditionError, match=f"array.json: .*{cause}"):
        load_layout(path)


@given(st.permutations(range(5)))
def test_microphones_come_out_in_the_order_of_their_positions(order):
    layout = ArrayLayout(mics=[[n / 10, 0, 0] for n in range(4)], channels=order[:4], playback_channel=order[4])
    microphones, playback = layout.split(np.arange(5.0)[None], "it")
    assert [*microphones[0], *playback] == order


@given(st.integers(-180, 180), st.integers(2, 178))
def test_a_sector_holds_its_middle_and_not_the_opposite(middle, half):
    settings = ArraySettings(sector=(middle - half, middle + half))
    assert settings.admits(middle)
    assert not settings.admits(middle + 180)


def test_a_whole_turn_is_all_around():
    assert ArraySettings(sector=(-180, 180)).admits(33)


def test_a_wrong_setting_is_named():
    with pytest.raises(AuditionError, match=r"site.toml: pipeline: .*takahashi"):
        read_settings({"pipeline": "hark"}, "site.toml")
