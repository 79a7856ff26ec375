import json

import pytest
import soundfile

from audition.array.gomez.room_model import load_room_model
from audition.array.layout import load_layout
from audition.units import RATE
from kiosk.errors import KioskError
from kiosk.sweeps import read_spots
from tests.rooms import CIRCLE, swept


def test_recorded_sweeps_show_the_room_and_the_faults(kiosk, tmp_path):
    (tmp_path / "circle.json").write_text(json.dumps({"mics": CIRCLE}))
    options = ["--array", tmp_path / "circle.json", "--data", tmp_path / "data", "--json"]
    for metres, azimuth in [(1, 0), (2, 0), (1, 60)]:
        recording, path = (
            swept(azimuth, metres=metres)[:, [0, 2, 1, 3, 4, 5, 6, 7]],
            tmp_path / f"{metres} {azimuth}.wav",
        )
        recording[:, 6] = 0
        soundfile.write(path, recording, RATE)
        options += ["--at", f"{metres},{azimuth},{path}"]
    found = json.loads(kiosk("calibrate", *options).stdout)
    assert (found["dead"], found["swapped"], found["fits"]) == ([6], [1, 2], True)
    assert found["rt60"] == load_room_model(tmp_path / "data").rt60 == pytest.approx(0.3, abs=0.07)
    assert load_layout(tmp_path / "data/array.json").channels == (0, 2, 1, 3, 4, 5, 6, 7)
    assert (tmp_path / "data/calibration.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "spots", [["1"], ["one,0"], ["150,0"], ["nan,0"], ["1,0", "1.0,0"], [f"1,{n}" for n in range(25)]]
)
def test_impossible_spots_are_refused(spots):
    with pytest.raises(KioskError):
        read_spots(spots)
