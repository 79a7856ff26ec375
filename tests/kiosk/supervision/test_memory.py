import pytest

from kiosk.supervision.memory import BUSY_SLACK, SLACK, Trimmer


@pytest.mark.parametrize(
    ("busy", "growth", "trims"),
    [(False, SLACK, 0), (False, 2 * SLACK, 1), (True, 2 * SLACK, 0), (True, 2 * BUSY_SLACK, 1)],
)
def test_a_little_is_given_back_in_a_lull_and_much_even_in_a_crowd(monkeypatch, busy, growth, trims):
    resident, calls = 600 * 10**6, []
    monkeypatch.setattr("kiosk.supervision.memory._resident", lambda: resident)
    trimmer = Trimmer(lambda: busy)
    trimmer()
    monkeypatch.setattr(trimmer, "_trim", calls.append)
    resident += growth
    trimmer()
    assert len(calls) == trims
