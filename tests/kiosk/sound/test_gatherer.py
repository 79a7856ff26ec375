import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kiosk.sound.gatherer import MOST_BLOCKS, Gatherer


def settled():
    gatherer = Gatherer()
    for _ in range(100):
        gatherer.push(np.ones((4, 1)))
    gatherer.allowed = True
    return gatherer


def test_a_steady_room_goes_in_bunches_and_a_louder_sound_at_once():
    gatherer = settled()
    sent = [len(gatherer.push(np.full((4, 1), level))) for level in [1] * 13 + [2] * 3]
    assert sent == [0] * 9 + [10] + [0] * 3 + [4, 1, 1]


@given(st.lists(st.tuples(st.floats(0, 3), st.booleans()), max_size=60))
def test_no_block_is_lost_or_held_when_that_is_forbidden(steps):
    gatherer, sent = settled(), []
    for count, (level, gatherer.allowed) in enumerate(steps, 1):
        sent += [block[0, 0] for block in gatherer.push(np.full((4, 1), level))]
        assert count - len(sent) < (MOST_BLOCKS if gatherer.allowed else 1)
    assert sent == [level for level, _ in steps][: len(sent)]
