"""Hold-to-talk through the whole ear, on an array."""

import numpy as np
import pytest

from audition.ear import Ear
from audition.heard import Heard
from audition.units import RATE
from tests.rooms import front_end, image, mixture
from tests.speech import say

ORDER = "can i have a large coffee"


def from_nowhere(signal):
    """On each microphone at another time, so that no direction fits."""
    return np.stack([np.pad(signal, (late, 4000 - late)) for late in (0, 2900, 700, 3800, 1500, 300, 2200, 1100)], 1)


@pytest.mark.parametrize("located", [True, False])
def test_a_press_is_heard_once_whether_or_not_its_talker_is_located(hearing_with, located):
    scene = mixture((1, image(say(ORDER), 30) if located else from_nowhere(say(ORDER))), seconds=6)
    ear, events = Ear(hearing_with(recognizer="mft"), front_end(sector=(28, 32))), []
    for number, part in enumerate(np.split(scene, [RATE // 2, 4 * RATE])):
        ear.hold(number == 1)
        events += ear.push(part)
    [heard] = [event for event in events + ear.finish() if isinstance(event, Heard)]
    assert heard.hypotheses[0].text == ORDER
    assert heard.azimuth == (pytest.approx(30, abs=2) if located else None)
