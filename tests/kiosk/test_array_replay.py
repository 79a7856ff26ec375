"""The whole kiosk on an array."""

import json

import pytest
import soundfile

from audition.units import RATE
from tests.rooms import CIRCLE, image, mixture
from tests.speech import say

ORDERS = {-60: ("can I have a large latte", "en-us"), 20: ("I would like two cappuccinos", "en-us+m3")}


@pytest.mark.parametrize("pipeline", ["default", "takahashi"])
def test_two_who_order_at_once_are_each_heard_from_their_place(kiosk, tmp_path, pipeline):
    (tmp_path / "circle.json").write_text(json.dumps({"mics": CIRCLE}))
    scene = mixture(*((1.5, image(say(*order), azimuth)) for azimuth, order in ORDERS.items()))
    soundfile.write(tmp_path / "two.wav", scene, RATE)
    options = "--array", tmp_path / "circle.json", "--pipeline", pipeline, "--recognizer", "mft", "--dump", tmp_path
    inputs = [
        json.loads(line) for line in kiosk("replay", *options, "--json", tmp_path / "two.wav").stdout.splitlines()
    ]
    inputs.sort(key=lambda entry: entry["azimuth"])
    assert [entry["azimuth"] for entry in inputs] == pytest.approx(list(ORDERS), abs=4)
    assert [entry["model_version"].endswith("takahashi") for entry in inputs] == [pipeline == "takahashi"] * 2
    assert len(list(tmp_path.glob("two/*.npz"))) == 2
    if pipeline == "default":
        assert [entry["order"][0]["item"].lower() for entry in inputs] == ["latte", "cappuccino"]
