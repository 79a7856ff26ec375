import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.learning.comparison import by_speaker, compare
from kiosk.learning.examples import FEWEST_FAIR, fair_test, within
from kiosk.learning.metrics import confusion, det_curve, equal_error_rate, word_errors
from tests.kiosk.learning.labelled import example

PEOPLE = [example(str(n), speaker="child" if n < 20 else "adult") for n in range(100)]


def compared(now, retrained, tested=PEOPLE):
    tallies = (by_speaker("errors", tested, np.isin(range(len(tested)), wrong)) for wrong in (now, retrained))
    return compare("words", tested, *tallies)


def test_a_clear_gain_is_taken_and_reported_for_both_groups():
    comparison = compared(range(10, 50), range(15, 25))
    everyone, children, adults = comparison.figures
    assert comparison.taken
    assert [(f.current, f.candidate) for f in (everyone, children, adults)] == [(40, 10), (50, 25), (37.5, 6.25)]
    assert everyone.low < -30 < everyone.high < 0


@pytest.mark.parametrize(
    ("now", "retrained", "reason"),
    [
        (range(20, 70), [0], "worse in: errors, children"),
        (range(20), [50], "worse in: errors, adults"),
        (range(30), range(30), "no better"),
        (range(20, 40), range(50, 69), "sure to be better; label more"),
    ],
)
def test_anything_less_is_refused(now, retrained, reason):
    comparison = compared(now, retrained)
    assert not comparison.taken
    assert reason in comparison.reason


def test_many_gains_within_one_visit_prove_little():
    crowded = [example(str(n), visit="one" if n < 40 else str(n)) for n in range(100)]
    assert compared(range(20, 40), []).taken
    assert not compared(range(20, 40), [], crowded).taken


def test_the_queues_own_picks_are_tested_on_only_while_random_ones_are_few():
    picked = [example(f"picked{n}", fair=False) for n in range(100)]
    assert fair_test(picked + PEOPLE[:FEWEST_FAIR]) == PEOPLE[:FEWEST_FAIR]
    assert fair_test(picked + PEOPLE[:3]) == picked + PEOPLE[:3]
    assert "drawn at random" in compared(range(50), [], picked).lines[-1]


def test_a_budget_takes_rare_classes_whole():
    heard = [example(str(n), audio=Path(), trains="coughing" if n > 996 else "child") for n in range(1000)]
    chosen = [e.trains for e in within([example("typed"), *heard], 100, lambda e: e.trains)]
    assert (chosen.count("coughing"), chosen.count("child"), len(chosen)) == (3, 47, 50)


@given(st.lists(st.tuples(st.integers(-5, 5), st.booleans()), min_size=1, max_size=30))
def test_the_equal_error_rate_is_that_of_trying_every_threshold(pairs):
    scores, valid = map(np.array, zip(*pairs, strict=True))
    if valid.all() or not valid.any():
        assert math.isnan(equal_error_rate(scores, valid))
        return
    slow = min(max(np.mean(scores[valid] < t), np.mean(scores[~valid] >= t)) for t in range(-5, 7))
    let_in, turned_away = det_curve(scores, valid)
    assert equal_error_rate(scores, valid) == pytest.approx(slow)
    assert (let_in[0], turned_away[0], let_in[-1], turned_away[-1]) == (1, 0, 0, 1)


def test_confusions_and_word_errors_are_counted():
    counts = confusion(["adult", "adult", "noise"], ["child", "child", "noise"])
    assert (counts[0, 1], counts[4, 4], counts.sum()) == (2, 1, 3)
    assert word_errors(["a", "large", "latte", "please"], ["large", "mocha", "please", "now"]) == 3
