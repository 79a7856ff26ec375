"""What is stored, and what an afterthought may and may not take back."""

from decimal import Decimal

import numpy as np
import pytest
import soundfile

from audition.heard import Rejection
from dialogue.turn import Kitchen
from kiosk.events import Replied, VisitEnded
from kiosk.microphones import resolve
from logs_db.audio import read_capture
from logs_db.database import write_lock
from logs_db.inputs import find_input, read_inputs
from logs_db.orders import undelivered
from tests.kiosk.engine.rig import Rig

WEBHOOK = 'webhook = "http://127.0.0.1/never-called"\n'


def confirm(rig, talker=0):
    rig.say("a large latte", talker)
    rig.say("that's all", talker)
    return rig.say("yes", talker)


def test_a_confirmed_order_is_numbered_stored_and_ends_the_visit(rig):
    yes = confirm(rig)
    [order] = rig.board.orders()
    assert (order.number, order.total, order.delivery) == (1, Decimal("3.60"), "none")
    assert "number is 1" in yes.reply
    assert "number is 1" in rig.hear_out()[0]
    assert (rig.shown(Replied)[-1].order_number, len(rig.shown(VisitEnded))) == (1, 1)
    assert confirm(rig).visit_id != yes.visit_id
    assert [order.number for order in rig.board.orders()] == [1, 2]
    assert [(row.id, row.reply) for row in read_inputs(rig.database)] == [(row.id, row.reply) for row in rig.rows]


@pytest.mark.parametrize(("origin", "count"), [("live", 1), ("replay", 0)])
def test_only_live_orders_go_to_the_till(tmp_path, monkeypatch, origin, count):
    rig = Rig(tmp_path, monkeypatch, WEBHOOK, origin)
    assert "number is 1" in confirm(rig).reply
    assert len(undelivered(rig.database)) == len(rig.board.orders()) == count


def test_what_the_staff_have_taken_off_sale_is_refused(rig):
    rig.engine.kitchen = Kitchen(sold_out=frozenset({"latte"}))
    assert "sold out" in rig.say("a latte").reply


def test_an_order_that_cannot_be_stored_is_not_announced_or_lost(rig, monkeypatch):
    monkeypatch.setattr("kiosk.supervision.keeper.URGENT_WAIT", 0.05)
    rig.say("a latte")
    rig.say("that's all")
    rig.hear_out()
    with write_lock(rig.database.folder):
        yes = rig.say("yes")
    apology = rig.engine.content.dialogue.hint("not stored")
    assert (len(rig.errors), rig.hear_out(), rig.board.orders()) == (1, [apology.speech], [])
    rig.keeper.catch_up()
    assert find_input(rig.database, yes.id).reply == apology.text
    rig.say("yes")
    assert len(rig.board.orders()) == 1


def test_an_afterthought_takes_the_place_of_what_came_before(rig):
    rig.say("a muffin")
    first = rig.say("a latte")
    whole = rig.say("a latte a large one", replaces=first.id)
    assert whole.replaces == first.id
    [said] = rig.hear_out()
    assert "large" in said
    assert rig.basket() == ["1 muffin", "1 large latte"]


def test_an_afterthought_keeps_what_others_said_in_between(rig):
    first = rig.say("a latte", talker=1)
    rig.say("a muffin", talker=2)
    rig.say("a latte and a sandwich", talker=1, replaces=first.id)
    assert ["muffin" in said for said in rig.hear_out()] == [True, False]
    assert (rig.basket(1), rig.basket(2)) == (["1 latte", "1 sandwich"], ["1 muffin"])


def test_an_afterthought_does_not_bring_back_an_order_placed_in_between(rig):
    first = rig.say("a muffin", talker=1)
    rig.hear_out()
    confirm(rig, talker=2)
    rig.say("a muffin and a sandwich", talker=1, replaces=first.id)
    rig.say("yes", talker=2)
    assert len(rig.board.orders()) == 1
    assert (rig.basket(1), rig.basket(2)) == (["1 muffin", "1 sandwich"], [])


def test_a_rejected_afterthought_takes_nothing_back(rig):
    first = rig.say("a latte")
    cough = rig.say("a latte", replaces=first.id, rejection=Rejection.COUGHING)
    assert cough.replaces is None
    assert "latte" in rig.speaker.saying[0]
    assert rig.basket() == ["1 latte"]


def test_an_afterthought_to_yes_does_not_place_the_order_again(rig):
    yes = confirm(rig)
    please = rig.say("yes please", replaces=yes.id)
    thanks = rig.say("yes please thank you", replaces=please.id)
    assert len(rig.board.orders()) == 1
    assert (thanks.reply, thanks.visit_id) == (yes.reply, yes.visit_id)
    assert len(rig.hear_out()) == 1


def test_an_afterthought_never_undoes_a_placed_order(rig):
    yes = confirm(rig)
    rig.say("yes and a muffin", replaces=yes.id)
    [order] = rig.board.orders()
    assert (order.status, [line.item for line in order.lines]) == ("placed", ["latte"])
    assert "number is 1" in rig.hear_out()[0]
    assert rig.basket() == ["1 muffin"]


def test_a_call_for_help_alerts_the_staff_once(rig):
    first = rig.say("help")
    rig.say("help me", replaces=first.id)
    assert len(rig.board.alerts()) == 1


def test_the_capture_of_talkers_who_overlap_is_kept_once(tmp_path, monkeypatch):
    (tmp_path / "pair.json").write_text('{"mics": [[0, 0.05, 0], [0, -0.05, 0]]}')
    rig = Rig(tmp_path, monkeypatch, f'[array]\nname = "{tmp_path / "pair.json"}"\n')
    rig.begin(0)
    rig.begin(1)
    for row in (rig.end("a latte", 0), rig.end("a muffin", 1)):
        times = np.arange(round(row.start * 16000), round(row.end * 16000))
        np.testing.assert_array_equal(read_capture(rig.database, row)[0] * 2**23, np.column_stack([times, times]))
    assert sum(soundfile.info(file).duration for file in rig.database.folder.rglob("*.raw*")) == 0.75


def test_a_yes_places_nothing_while_the_read_back_waits_its_turn(rig):
    rig.say("a muffin", talker=1)
    confirm(rig, talker=2)
    assert rig.board.orders() == []
    assert "place the order" in rig.hear_out()[-1]
    rig.say("yes", talker=2)
    assert len(rig.board.orders()) == 1


def test_after_a_gap_an_input_still_finds_its_own_capture(rig):
    rig.engine.pass_time(5 * 16000, [])
    stream = rig.say("a muffin").stream_id
    rig.engine.listen_afresh(resolve(None, rig.engine.content.site).stream("live", None, rig.database.folder))
    resumed = rig.engine.clock
    rig.wait(1)
    row = rig.say("a latte", start=0, end=8000, audio_start=0)
    assert row.stream_id != stream
    assert read_capture(rig.database, row)[0][0] * 2**23 == resumed
    assert rig.basket() == ["1 muffin", "1 latte"]


def test_a_call_for_help_that_cannot_be_stored_is_not_promised(rig, monkeypatch):
    monkeypatch.setattr("kiosk.supervision.keeper.URGENT_WAIT", 0.05)
    with write_lock(rig.database.folder):
        rig.say("help")
    assert "cannot call" in rig.hear_out()[0]


def test_a_crowd_cannot_queue_replies_without_end(rig):
    rows = [rig.say("where are the toilets", talker) for talker in range(1, 10)]
    assert [row.accepted for row in rows] == [True] * 7 + [False] * 2
