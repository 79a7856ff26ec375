import zipfile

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
