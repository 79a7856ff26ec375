import zipfile
from socketserver import TCPServer
from threading import Thread

import pytest

from kiosk.errors import KioskError
from kiosk.paths import cache
from kiosk.setup import downloads

FILES = {"second-pass/abc/encoder.onnx": b"graph" * 100, "models/a--b/tokenizer.json": b"{}"}


@pytest.fixture
def packed(tmp_path, monkeypatch):
    """Packed on one machine; the cache is then another's."""

    def be(machine):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / machine))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / machine / "hub"))

    be("desk")
    for name, content in FILES.items():
        (cache() / name).parent.mkdir(parents=True)
        (cache() / name).write_bytes(content)
    voice = tmp_path / "desk/hub/voices/snapshots/1/voice.onnx"
    voice.parent.mkdir(parents=True)
    voice.symlink_to(cache() / "second-pass/abc/encoder.onnx")
    downloads.pack([*(cache() / name for name in FILES), voice], tmp_path / "models.zip")
    be("kiosk")
    return tmp_path / "models.zip"


def test_packed_models_arrive_in_the_other_machines_caches(packed, tmp_path):
    assert packed.stat().st_mode & 0o004
    downloads.unpack(packed)
    downloads.unpack(packed)
    assert {name: (cache() / name).read_bytes() for name in FILES} == FILES
    assert (tmp_path / "kiosk/hub/voices/snapshots/1/voice.onnx").read_bytes() == b"graph" * 100


@pytest.mark.parametrize("spoil", [lambda whole: whole[:-50], lambda whole: whole.replace(b"{}", b"[]")])
def test_a_bad_copy_is_refused_whole(packed, spoil):
    packed.write_bytes(spoil(packed.read_bytes()))
    with pytest.raises(KioskError, match="copy it again"):
        downloads.unpack(packed)
    assert not list(cache().iterdir())


def test_another_zip_file_is_refused(packed):
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("holiday.jpg", "")
    with pytest.raises(KioskError, match="not made by"):
        downloads.unpack(packed)


@pytest.mark.parametrize("command, status, words", [("fetch", 1, "could not be downloaded"), ("ask", 0, "words alone")])
def test_a_hub_that_cannot_be_reached_is_not_waited_for(kiosk, tmp_path, monkeypatch, command, status, words):
    callers = []
    with TCPServer(("127.0.0.1", 0), lambda *caller: callers.append(caller)) as hangs_up:
        Thread(target=hangs_up.serve_forever, args=(0.05,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hangs_up.server_address[1]}")
        monkeypatch.setenv("HF_HUB_OFFLINE", "0")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"):
            monkeypatch.setenv(name, str(tmp_path / "cache"))
        done = kiosk(command)
        hangs_up.shutdown()
    [line] = done.stderr.splitlines()
    assert (done.returncode, words in line, len(callers)) == (status, True, 1)
