import os
import signal
from dataclasses import replace

import numpy as np
import psutil
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from dialogue.site import load_site
from kiosk.voice.process import prune
from kiosk.voice.voice import Voice, sentences


@pytest.fixture
def start(tmp_path):
    """A voice, and the list of what it reports."""
    voices = []
    (tmp_path / "site.toml").write_text('name = "Hall"\nlanguage = "en"\n')
    site = load_site(tmp_path)

    def start(name="pyttsx3"):
        reports = []
        named = replace(site, settings=site.settings.model_copy(update={"voice": name}))
        voices.append(Voice(named, tmp_path / "speech", reports.append))
        return voices[-1], reports

    yield start
    for voice in voices:
        voice.close()


def seconds(voice, sentence, speed=1.0):
    clip = voice.render(sentence, speed).result(60)
    return len(clip.signal) / clip.rate


def test_sentences_are_split_but_prices_are_not():
    assert sentences("That is 3.50. Anything else? ... Good!") == ["That is 3.50.", "Anything else?", "Good!"]


@given(st.text())
def test_splitting_loses_no_letter(text):
    assert [c for c in "".join(sentences(text)) if c.isalnum()] == [c for c in text if c.isalnum()]


def test_each_sentence_gets_its_own_sound_at_its_own_speed(start, tmp_path, capfd):
    voice, reports = start()
    short, long = seconds(voice, "Hello."), seconds(voice, "The library is on the first floor.")
    assert 0.2 < short < 1 < long < 3
    assert seconds(voice, "The library is on the first floor.", 0.7) > 1.25 * long
    clip = voice.render("Hello.").result(60)
    assert np.abs(clip.signal[: clip.rate // 100]).max() > 0.01, "begins with silence"
    assert len(list((tmp_path / "speech").iterdir())) == 3
    assert (reports, capfd.readouterr().out) == ([], "")


def test_no_sentence_of_many_comes_out_empty_or_at_the_speed_of_the_one_before(start):
    voice, _ = start()
    lengths = np.array([seconds(voice, "Your order is ready.", (1, 0.7)[n % 2] + n / 1e6) for n in range(100)])
    usual, slow = lengths[::2], lengths[1::2]
    assert 0.9 * usual.max() < usual.min() < usual.max() < 0.8 * slow.min()


def test_a_silent_recording_is_not_kept(start, tmp_path):
    voice, _ = start()
    seconds(voice, "Hello.")
    [cached] = (tmp_path / "speech").iterdir()
    soundfile.write(cached, np.zeros(0), 22050, format="WAV")
    seconds(voice, "Hello.")
    assert seconds(voice, "Hello.") > 0.2


def test_a_voice_that_hangs_is_started_again(start, monkeypatch):
    others = set(psutil.Process().children())
    voice, reports = start()
    seconds(voice, "One.")
    monkeypatch.setattr("kiosk.voice.voice.SENTENCE_SECONDS", 2)
    [process] = set(psutil.Process().children()) - others
    os.kill(process.pid, signal.SIGSTOP)
    assert seconds(voice, "Two.") > 0.1
    assert len(reports) == 1


@pytest.mark.parametrize("name", ["pyttsx3:nobody", "piper:missing.onnx"])
def test_an_unusable_voice_is_reported_and_another_speaks(start, name):
    voice, reports = start(name)
    assert seconds(voice, "Hello.") > 0.1
    [report] = reports
    assert "pyttsx3 speaks instead" in report


def test_the_cache_keeps_what_was_said_last(tmp_path):
    for age, name in enumerate("abcd"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (1000 - age, 1000 - age))
    prune(tmp_path, 2)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a", "b"]
