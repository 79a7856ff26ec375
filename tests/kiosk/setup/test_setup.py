import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile
from typer.testing import CliRunner

from dialogue.errors import SiteError
from kiosk.cli import app
from kiosk.errors import KioskError
from kiosk.pin import FREE_ATTEMPTS, Attempts, matches
from kiosk.settings import FILE_NAME, load_settings
from kiosk.setup.choices import lasting_name
from kiosk.setup.units import UNITS
from kiosk.supervision.lock import sole_kiosk
from kiosk.window import STAFF_EXIT
from tests.kiosk.engine.rig import write_site
from tests.speech import say, scene


def setup(data, *options, typed=""):
    words = ["setup", "--data", *map(str, (data, *options))]
    return CliRunner().invoke(app, words, input=typed, catch_exceptions=False).output


def test_a_script_changes_only_what_it_names(tmp_path, monkeypatch):
    data = tmp_path / "data"
    write_site(tmp_path / "site")
    monkeypatch.chdir(tmp_path)
    central = "postgresql://me:secret@127.0.0.1/hall"
    options = ["--site", "site", "--retention", 30, "--no-audio", "--gain", -3, "--central", central, "--pin"]
    said = setup(data, *options, typed="271828\n")
    first = load_settings(data)
    assert (first.site, first.retention_days, first.log_audio, first.gain) == (tmp_path / "site", 30, False, -3)
    assert matches("271828", first.pin_hash)
    assert "secret" not in said
    assert "271828" not in said + (data / FILE_NAME).read_text()
    setup(data, "--volume", 50)
    assert load_settings(data).model_dump() == first.model_dump() | {"volume": 50}
    setup(data, "--retention", "forever", "--no-pin", "--central", "none")
    last = load_settings(data)
    assert (last.retention_days, last.pin_hash, last.central) == (None, None, None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--retention", "0"], "retention_days"),
        (["--retention", "a month"], "number of days"),
        (["--volume", "200"], "volume"),
        (["--site", "/no/such/site"], "/no/such/site"),
        (["--microphone", "no such thing"], "no such thing"),
        (["--pin"], "ended early"),
    ],
)
def test_one_bad_option_saves_nothing(tmp_path, options, cause):
    with pytest.raises((KioskError, SiteError), match=cause):
        setup(tmp_path / "data", "--name", "Foyer", *options)
    assert not (tmp_path / "data").exists()


def test_a_new_pin_is_the_way_back_from_a_forgotten_one_while_the_kiosk_runs(tmp_path, monkeypatch):
    monkeypatch.setattr("kiosk.pin.matches", lambda *_: False)
    attempts = Attempts(tmp_path)
    for _ in range(FREE_ATTEMPTS):
        attempts.attempt("314159", "")
    assert attempts.seconds_to_wait()
    with sole_kiosk(tmp_path):
        setup(tmp_path, "--pin", typed="\ufeff161803\r\n")
    assert not attempts.seconds_to_wait()
    assert matches("161803", load_settings(tmp_path).pin_hash)


def test_enter_deletes_nothing_and_keeps_what_was_chosen(tmp_path):
    with sole_kiosk(tmp_path):  # so that it asks nothing about sound
        setup(tmp_path, typed="Foyer\n/no/such/site\n\n\n1234\n\n271828\n7\n\n\nno\n\n")
        first = load_settings(tmp_path)
        assert (first.name, first.site, first.retention_days, first.log_audio) == ("Foyer", None, None, False)
        assert matches("271828", first.pin_hash)
        setup(tmp_path, typed="\n" * 6)
        assert load_settings(tmp_path) == first
        assert "restart hall-kiosk" in setup(tmp_path, typed="\n\n\n7\nyes\n\n\n")
    assert load_settings(tmp_path).retention_days == 7


def test_a_device_is_saved_without_its_card_number_unless_it_has_a_twin(monkeypatch):
    import sounddevice

    names = ["Array: USB Audio (hw:2,0)", "Twin: USB Audio (hw:3,0)", "Twin: USB Audio (hw:4,0)"]
    devices = [{"index": 0, "name": name, "max_input_channels": 1, "default_samplerate": 48000} for name in names]
    monkeypatch.setattr(sounddevice, "query_devices", lambda: devices)
    assert [lasting_name(part, "input") for part in ("array", "hw:4")] == ["Array: USB Audio", names[2]]


def test_the_manual_lists_the_packages_that_the_script_installs():
    root = Path(__file__).parents[3]
    packages = subprocess.check_output([root / "script/setup", "--hall", "--packages"], text=True).split()
    listed = (root / "docs/install.md").read_text().partition("sudo apt-get install ")[2].partition("#")[0]
    assert listed.replace("\\", "").split() == packages


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_reads_the_units_as_they_are_meant(tmp_path):
    data = tmp_path / "a \"b' %h $HOME \\n;"
    setup(data, "--units", tmp_path / "units")

    def verify(level):
        command = ["systemd-analyze", "verify", "--man=no", *(tmp_path / "units" / name for name in UNITS)]
        env = os.environ | {"SYSTEMD_LOG_LEVEL": level}
        return subprocess.run(command, env=env, capture_output=True, text=True, check=True)

    assert "hall-kiosk" not in verify("info").stderr
    kiosk = verify("debug").stdout.partition("Unit hall-kiosk.service:")[2].partition("-> Unit")[0]
    # Shown as for a shell. systemd turns $$ into $ only as it starts the command.
    assert '--fullscreen --data "' + str(tmp_path) + r'''/a \"b' %h \$\$HOME \\n;"''' in kiosk
    for line in ("Type: notify", "Restart: always", "WatchdogSec: 30s", "StandardOutput: null"):
        assert line in kiosk
    assert f"RestartPreventExitStatus={STAFF_EXIT}" in (tmp_path / "units" / UNITS[0]).read_text()


@pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs PulseAudio")
def test_the_meter_finds_the_gain_and_the_test_sound_is_played(hall):
    faint = scene(*[0.3, say("Can I have a large latte please")] * 30)
    soundfile.write(hall.folder / "faint.wav", 0.03 * faint / abs(faint).max(), 16000)
    hall.spawn("paplay", "--device=hall", "--latency-msec=100", hall.folder / "faint.wav")
    brief = "import kiosk.cli, kiosk.setup.questions as q; q.METER_SECONDS = 2; kiosk.cli.main()"
    answers = ["", hall.site, "", "pulse", "1", "", "", "", "", "no", "", "", ""]
    said = subprocess.run(
        [sys.executable, "-c", brief, "setup", "--data", hall.folder / "data"],
        input="".join(f"{answer}\n" for answer in answers),
        env=hall.env,
        capture_output=True,
        text=True,
    )
    assert said.returncode == 0, said.stdout + said.stderr
    settings = load_settings(hall.folder / "data")
    assert settings.microphone == "pulse"
    assert 10 < settings.gain < 25
    assert len({line.count("#") for line in said.stdout.splitlines() if line.endswith(" dB")}) > 2
    assert any(hall.loud)
