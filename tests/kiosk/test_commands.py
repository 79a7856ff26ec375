"""`run`, `replay` and `log` as a user calls them, on a machine with no sound devices."""

import json
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import soxr

from kiosk.settings import save_settings
from tests.kiosk.engine.rig import write_site
from tests.speech import say, scene

LARGE_LATTE = [{"item": "latte", "quantity": 1, "options": {"size": "large"}}]
PUBLIC_FIELDS = "id replaces file start end azimuth sound speech_score accepted reason text answer order asked reply"


@pytest.fixture(autouse=True)
def no_devices(tmp_path, monkeypatch):
    (tmp_path / "alsa.conf").write_text("pcm.none { type none }")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def places(tmp_path):
    return "--site", write_site(tmp_path / "site"), "--data", tmp_path / "data"


def record(name, text, rate=16000, channels=1, tail=1.0):
    sound = scene(1.0, say(text), tail)
    soundfile.write(name, np.column_stack([soxr.resample(sound, 16000, rate)] * channels), rate)
    return name


def rows(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def complaint(done):
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    return line


def test_help_loads_nothing_heavy():
    modules = subprocess.check_output([sys.executable, "-c", "import sys, kiosk.cli; print(*sys.modules)"], text=True)
    assert not {"numpy", "sqlalchemy", "pydantic", "PySide6"} & set(modules.split())


def test_replay_hears_each_file_as_a_new_visit_and_the_log_agrees(kiosk, places, tmp_path):
    order = "Can I have a large latte please"
    files = [record("./a.wav", order), record("b.flac", order, rate=44100, channels=2, tail=0), "./a.wav"]
    replayed = rows(kiosk("replay", *places, "--json", *files))
    assert [(row["file"], row["order"]) for row in replayed] == [(file, LARGE_LATTE) for file in files]
    first, _, again = replayed
    assert set(PUBLIC_FIELDS.split()) <= set(first)
    assert 0.7 < first["start"] < 1.3
    assert (first["reply"], first["scores"], first["end"]) == (again["reply"], again["scores"], again["end"])
    assert first["visit_id"] != again["visit_id"]
    assert rows(kiosk("log", *places[2:], "--json")) == replayed

    assert kiosk("log", *places[2:], "--capture", first["id"], "raw.wav").returncode == 0
    raw, start = soundfile.read("raw.wav")[0], round(16000 * first["audio_start"])
    assert len(raw) > 16000
    np.testing.assert_array_equal(raw, soundfile.read("a.wav")[0][start : start + len(raw)])


def test_replay_keeps_no_sound_where_the_settings_say_so(kiosk, places, tmp_path):
    save_settings(tmp_path / "data", log_audio=False)
    (row,) = rows(kiosk("replay", *places, "--json", record("a.wav", "Can I have a large latte please")))
    assert (row["order"], row["audio"], list((tmp_path / "data").rglob("*.flac"))) == (LARGE_LATTE, None, [])


@pytest.mark.parametrize("bad", ["missing.wav", "site/menu.csv", "site"])
def test_replay_names_a_bad_file_before_any_work(kiosk, places, tmp_path, bad):
    assert bad in complaint(kiosk("replay", *places, record("a.wav", "hello"), bad))
    assert not (tmp_path / "data").exists()


def test_a_wrong_channel_count_names_both(kiosk, places, tmp_path):
    (tmp_path / "three.json").write_text('{"mics": [[0, 0, 0], [0, 0.05, 0], [0.05, 0, 0]]}')
    line = complaint(kiosk("replay", *places, "--array", "three.json", record("a.wav", "hello", channels=2)))
    assert "a.wav has 2 channels, but the array has 3" in line


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["run", "--no-window", "--site", "nowhere"], "nowhere"),
        (["run", "--no-window", "--microphone", "Acme 3000"], "Acme 3000"),
        (["run", "--no-window", "--speaker", "Acme 3000"], "Acme 3000"),
        (["run", "--no-window", "--input", "missing.wav"], "missing.wav"),
        (["run", "--no-window", "--data", "alsa.conf"], "alsa.conf"),
        (["log", "--data", "nowhere"], "nowhere"),
    ],
)
def test_a_mistake_gets_one_line(kiosk, words, named):
    assert named in complaint(kiosk(*words))


def test_without_a_microphone_the_kiosk_says_so_and_takes_typing(kiosk, places):
    done = kiosk("run", *places, "--no-window", "--recognizer", "mft", stdin="a latte\n\nwhere are the toilets\n")
    assert done.returncode == 0
    assert "no microphone was found" in done.stderr
    assert "listening" not in done.stdout
    order, question = rows(kiosk("log", *places[2:], "--json"))
    assert (order["source"], order["order"][0]["item"], question["answer"]) == ("typed", "latte", "toilets")
    assert order["visit_id"] != question["visit_id"]


def test_a_recording_stands_in_for_the_microphone_even_if_portaudio_aborts(kiosk, places, tmp_path):
    (tmp_path / "alsa.conf").write_text("")
    done = kiosk("run", *places, "--no-window", "--input", record("a.wav", "Can I have a large latte please", tail=0))
    assert done.returncode == 0, done.stderr
    [row] = rows(kiosk("log", *places[2:], "--json"))
    assert row["order"] == LARGE_LATTE
