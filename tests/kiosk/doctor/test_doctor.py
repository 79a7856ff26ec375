import json
import shutil
import subprocess
import sys
from collections import namedtuple

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from kiosk.doctor import machine
from kiosk.doctor.findings import guarded
from kiosk.doctor.sound import judge_echo, judge_levels
from kiosk.settings import KioskSettings, save_settings
from kiosk.setup.levels import SPEECH, advise_gain, frame_levels
from kiosk.supervision.lock import sole_kiosk
from logs_db.database import Database
from logs_db.health import Fault, save_fault
from tests.speech import say

needs_pulse = pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs PulseAudio")


def hiss(level, channels=1, length=24000):
    return np.random.default_rng(0).normal(0, 10 ** (level / 20), (length, channels)).astype(np.float32)


@pytest.fixture(scope="module")
def voice():
    signal = say("This is a test, so please keep quiet while I listen to my own voice in this room.")
    return (0.5 * signal / abs(signal).max())[: len(signal) // 160 * 160].astype(np.float32)


def doctor(hall):
    """With no downloaded models, whatever this machine has."""
    env = hall.env | dict.fromkeys(("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"), str(hall.folder / "cache"))
    brief = "import kiosk.cli, kiosk.doctor.rounds as r; r.SENTENCE = 'This is a test.'; kiosk.cli.main()"
    command = [sys.executable, "-c", brief, "doctor", "--data", hall.folder / "data", "--json"]
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    findings = [json.loads(line) for line in result.stdout.splitlines()]
    assert all(finding["mend"] for finding in findings if finding["status"] in ("warning", "fault"))
    assert result.returncode == 1
    return {finding["check"]: finding["status"] for finding in findings}, result.stdout


@needs_pulse
def test_working_devices_pass_and_a_missing_model_is_a_fault(hall):
    hall.env["PULSE_SINK"] = "hall"
    soundfile.write(hall.folder / "room.wav", hiss(-60, length=120 * 16000), 16000)
    hall.spawn("paplay", "--device=hall", "--latency-msec=500", hall.folder / "room.wav")
    save_settings(hall.folder / "data", site=hall.site)
    statuses, said = doctor(hall)
    assert {statuses[check] for check in ("microphone", "loudspeaker", "levels", "voice", "content")} == {"ok"}, said
    assert "its own voice is" in said  # how much of it is cancelled depends on the machine's load
    assert "the second pass is missing" in said


@needs_pulse
def test_beside_a_running_kiosk_it_plays_nothing_and_reports_that_kiosks_faults(hall):
    data = hall.folder / "data"
    save_settings(data, site=hall.site)
    (hall.site / "menu.csv").write_text("group,name,price\nitem,latte,cheap\n")
    database = Database(data)
    with database.writing() as connection:
        save_fault(connection, Fault(kiosk_id=database.kiosk_id, topic="microphone", message="It has gone deaf."))
    with sole_kiosk(data):
        statuses, said = doctor(hall)
    assert [statuses[check] for check in ("content", "echo", "kiosk")] == ["fault", "skipped", "fault"]
    assert "menu.csv" in said
    assert "It has gone deaf." in said
    assert not any(hall.loud)


@pytest.mark.parametrize(
    ("room", "gain", "status", "words"),
    [
        (hiss(-55), 0, "ok", "-55 dB"),
        (hiss(-55, 4), 6, "ok", "-49 dB"),
        (0 * hiss(-55) + 0.1, 0, "fault", "silence"),
        (hiss(-5), -20, "fault", "overloaded"),
        (hiss(-35), 30, "fault", "overloaded"),
        (hiss(-55, 4) * [1, 1, 0, 1], 0, "fault", "microphone 2 "),
        (hiss(-25), 0, "warning", "-25 dB"),
        (hiss(-92), 0, "warning", "-92 dB"),
    ],
)
def test_levels(room, gain, status, words):
    finding = judge_levels(room, KioskSettings(gain=gain))
    assert (finding.status, words in finding.message) == (status, True)


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        (lambda voice: 0.5 * np.roll(voice, 900) + 0.2 * np.roll(voice, 1500), "ok", "cancelled"),
        (lambda voice: 0 * voice, "warning", "hardly hears"),
        (lambda voice: (8 * np.roll(voice, 900)).clip(-1, 1), "fault", "overloads"),
        (lambda voice: np.roll(voice, 16000), "fault", "interrupt itself"),  # later than the canceller looks
    ],
)
def test_echo(voice, path, status, words):
    finding = judge_echo(path(voice)[:, None] + hiss(-60, length=len(voice)), voice, -60, KioskSettings())
    assert (finding.status, words in finding.message) == (status, True)


@given(st.floats(-25, 5))
def test_the_advised_gain_brings_any_talker_to_the_same_level(voice, level):
    take = (voice[:, None] + hiss(-55, length=len(voice))) * 10 ** (level / 20)
    gain, _ = advise_gain(take)
    assert np.percentile(frame_levels(take), 95) + gain == pytest.approx(SPEECH, abs=1.01)


def test_no_gain_is_advised_without_clean_speech(voice):
    assert [advise_gain(take)[0] for take in (hiss(-50), 0 * hiss(-50), (8 * voice[:, None]).clip(-1, 1))] == [None] * 3


def test_a_full_disk_and_a_damaged_log_are_faults(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "total free")(10**10, 10**6))
    assert [finding.status for finding in machine.check_disk(tmp_path / "new")] == ["fault"]
    Database(tmp_path).close()
    with (tmp_path / "log.sqlite").open("r+b") as file:
        file.seek(-4096, 2)
        file.write(b"\xff" * 4096)
    assert [finding.status for finding in guarded("log", "", machine.check_log(tmp_path, False))] == ["fault"]


def test_a_desktop_or_a_login_without_a_password_behind_the_kiosk_is_pointed_out(tmp_path, monkeypatch):
    def last():
        return list(machine.check_start(KioskSettings(), tmp_path))[-1]

    monkeypatch.setattr(shutil, "which", lambda name: name)
    assert "does not start" in last().message
    (tmp_path / "multi-user.target.wants").mkdir()
    (tmp_path / "multi-user.target.wants/hall-kiosk.service").symlink_to("../hall-kiosk.service")
    assert "desktop may start" in last().message
    (tmp_path / "default.target").symlink_to("multi-user.target")
    assert last().status == "ok"
    (tmp_path / "getty@tty1.service.d").mkdir()
    (tmp_path / "getty@tty1.service.d/autologin.conf").write_text("ExecStart=-/sbin/agetty --autologin pi %I")
    assert "no password" in last().message
