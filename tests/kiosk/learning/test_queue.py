from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from audition.heard import Rejection
from audition.rejector.classes import decide
from kiosk.learning.queue import ordered, similar
from tests.kiosk.learning.labelled import logged

SURE_ADULT, SURE_NOISE, ON_THE_EDGE = [-4, -30, -60, -60, -60], [-60, -60, -40, -40, -4], [-9, -30, -40, -40, -9.5]


def scored(name, scores, **fields):
    return logged(name, **vars(decide(np.array(scores, float), 0)) | fields)


def guesses(*pairs):
    return [{"text": source, "confidence": confidence, "source": source} for source, confidence in pairs]


def test_doubt_and_disagreement_come_before_what_is_sure():
    entries = [
        scored("agreed", SURE_ADULT, hypotheses=guesses(("both", 0.99))),
        scored("contested", SURE_ADULT, end=8, hypotheses=guesses(("neural", 0.5), ("mft", 0.4))),
        scored("wordless", SURE_ADULT, end=0.1, reason=Rejection.NO_WORDS),
        scored("edge", ON_THE_EDGE),
    ]
    picks = ordered(entries, [])
    assert [pick.entry.id for pick in picks] == ["edge", "wordless", "contested", "agreed"]
    assert [pick.why for pick in picks[:3]] == ["doubt", "disagreement", "disagreement"]


def test_one_doubtful_sound_that_repeats_does_not_fill_the_queue():
    entries = [*(scored(f"door{n}", ON_THE_EDGE) for n in range(20)), scored("other", SURE_NOISE)]
    assert ordered(entries, [])[1].entry.id == "other"


@given(st.lists(st.lists(st.floats(-1e4, 10), min_size=5, max_size=5), max_size=30), st.integers(0, 30))
def test_each_input_comes_once_and_the_sample_keeps_its_order_and_its_share(rows, drawn):
    entries = [*(scored(str(n), row) for n, row in enumerate(rows)), logged("never scored")]
    picks = ordered(entries + entries[:2], entries[:drawn])
    assert sorted(pick.entry.id for pick in picks) == sorted(entry.id for entry in entries)
    assert [pick.entry for pick in picks if pick.why == "random"] == entries[:drawn]
    assert all(pick.why == "random" for pick in picks[4::5][:drawn])


def test_similar_sounds_share_the_verdict_and_come_nearest_first():
    door = scored("door", SURE_NOISE)
    near, nearer = scored("near", SURE_NOISE, end=1.5), scored("nearer", SURE_NOISE, end=1.1)
    others = [near, door, scored("long", SURE_NOISE, end=12), replace(nearer, id="speech", sound="adult"), nearer]
    assert similar(door, others) == [nearer, near]
    assert similar(door, others, most=1) == [nearer]
    assert similar(door, []) == []
