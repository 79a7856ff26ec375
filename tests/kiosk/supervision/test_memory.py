from kiosk.supervision.memory import BUSY_SLACK, SLACK, Trimmer


def test_a_little_is_given_back_in_a_lull_and_much_even_in_a_crowd(monkeypatch):
    trimmer, state, calls = Trimmer(lambda: state["busy"]), {}, []
    monkeypatch.setattr("kiosk.supervision.memory._resident", lambda: 600 * 10**6 + state["growth"])
    monkeypatch.setattr(trimmer, "_trim", calls.append)

    def trims(busy, growth):
        state.update(busy=busy, growth=growth)
        calls.clear()
        trimmer()
        return bool(calls)

    assert trims(False, 0)
    assert not trims(False, SLACK)
    assert not trims(True, 2 * SLACK)
    assert trims(True, 2 * BUSY_SLACK)
    assert trims(False, 2 * SLACK), "what an input held was taken for settled"
    assert not trims(False, 2 * SLACK)
