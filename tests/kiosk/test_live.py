"""The whole kiosk, through sounddevice and a PulseAudio server of the test's own."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import soundfile

from logs_db.board import Board
from logs_db.database import Database
from logs_db.inputs import read_inputs
from tests.kiosk.engine.rig import ANSWERS, write_site
from tests.kiosk.hall import needs_hall, until

pytestmark = needs_hall

# What the kiosk says here is a question that it knows, so it would answer if it heard itself.
ECHO_BAIT = "parrot,Say something,Where are the toilets? Can I have a large latte? When does the library open?\n"


def logged(kiosk, hall):
    return [json.loads(line) for line in kiosk("log", "--data", hall.folder / "data", "--json").stdout.splitlines()]


def test_a_spoken_order_gets_a_spoken_reply_in_the_real_window(hall, kiosk):
    hall.start_screen()
    hall.start_kiosk()
    hall.speak("Can I have a large latte please")
    assert hall.seconds_of_reply() > 1
    assert "libqxcb" in Path(f"/proc/{hall.kiosk.pid}/maps").read_text()
    hall.kiosk.send_signal(signal.SIGTERM)
    assert hall.kiosk.wait(20) == 0
    row = [row for row in logged(kiosk, hall) if row["accepted"]][-1]
    assert row["order"] == [{"item": "latte", "quantity": 1, "options": {"size": "large"}}]
    assert (row["origin"], row["source"]) == ("live", "voice")
    assert soundfile.info(hall.folder / "data" / row["audio"]).duration > 1


def test_the_kiosk_does_not_answer_its_own_voice_but_still_hears_a_visitor(hall, kiosk):
    (hall.site / "answers.csv").write_text(ANSWERS + ECHO_BAIT)
    hall.env["PULSE_SINK"] = "hall"
    loop = ["module-loopback", "source=hall.monitor", "sink=speaker"]  # only so that the test hears it too
    subprocess.run(["pactl", "load-module", *loop], env=hall.env, check=True, capture_output=True)
    hall.start_kiosk("--no-window")
    for _ in range(2):
        hall.type("Say something")
        assert hall.seconds_of_reply() > 3
    assert [row["text"] for row in logged(kiosk, hall) if row["reply"]] == ["Say something"] * 2
    hall.speak("Can I have a large latte please")
    until(lambda: any("large latte" in (row.reply or "") for row in read_inputs(Database(hall.folder / "data"))))


def test_edits_the_board_and_a_restart_of_the_sound_server_reach_a_running_kiosk(hall):
    hall.start_kiosk("--no-window", "--recognizer", "mft")
    board = Board(Database(hall.folder / "data"))
    board.set_sold_out("latte", True)
    (hall.site / "menu.csv").write_text("group,name,price\nitem,latte,cheap\n")
    [alert] = until(board.alerts)
    assert "menu.csv" in alert.message
    assert "behind the stairs" in hall.type("where are the toilets")
    until(lambda: "sold out" in hall.type("a latte"))

    write_site(hall.site)
    (hall.site / "answers.csv").write_text(ANSWERS.replace("behind the stairs", "upstairs"))
    until(lambda: not board.alerts() and "upstairs" in hall.type("where are the toilets"))

    hall.server.terminate()
    hall.server.wait()
    hall.loud.clear()
    hall.start_sound()
    until(lambda: hall.type("where are the toilets") and not time.sleep(0.5) and any(hall.loud))


def test_the_console_plays_what_the_running_kiosk_heard_and_ends_cleanly(hall):
    hall.start_screen()
    hall.start_kiosk("--no-window")
    hall.speak("Where are the toilets?")
    hall.seconds_of_reply()
    command = [sys.executable, "-m", "kiosk", "console", "--site", hall.site, "--data", hall.folder / "data"]
    console = hall.spawn(*command, stderr=subprocess.PIPE, text=True)
    until(lambda: any(hall.loud))
    console.terminate()
    assert console.wait(20) == 0
    assert "Traceback" not in console.stderr.read()
