import json

import numpy as np
import pytest
import soundfile

from audition.units import RATE
from kiosk.settings import save_settings
from tests.rooms import SQUARE, image, likeness, mixture, voice


def test_each_talker_gets_a_recording_in_step_with_the_original(kiosk, tmp_path):
    parts = [(1, 0, -60), (1.5, 1, 20), (9, 2, -60)]
    scene = mixture(*((start, image(voice(n), azimuth, mics=SQUARE)) for start, n, azimuth in parts))
    soundfile.write(tmp_path / "hall.wav", np.pad(scene, ((0, 0), (1, 1))), RATE)
    save_settings(tmp_path, array="respeaker-usb")
    command = "separate", tmp_path / "hall.wav", "--data", tmp_path, "--out", tmp_path / "out", "--json"
    talkers = [json.loads(line) for line in kiosk(*command).stdout.splitlines()]
    assert [talker["azimuth"] for talker in talkers] == pytest.approx([-60, 20], abs=6)
    for start, n, _ in parts:
        assert likeness(soundfile.read(talkers[n % 2]["file"])[0], 0, voice(n), start) > 0.8
    assert (tmp_path / "out/directions.png").read_bytes().startswith(b"\x89PNG")
    assert "already holds files" in kiosk(*command).stderr


@pytest.mark.parametrize(
    ("options", "cause"), [((), "with --array"), (("--array", "respeaker-usb"), "has 2 channels, but the array has 6")]
)
def test_the_wrong_array_is_one_line(kiosk, tmp_path, options, cause):
    soundfile.write(tmp_path / "stereo.wav", np.zeros((RATE, 2)), RATE)
    done = kiosk("separate", tmp_path / "stereo.wav", *options)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr
