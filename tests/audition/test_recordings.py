import numpy as np
import pytest
import soundfile

from audition.errors import AuditionError
from audition.recordings import read_blocks, read_mono
from audition.units import RATE


def tone(rate, seconds=2.5):
    return 0.3 * np.sin(2 * np.pi * 440 * np.arange(int(seconds * rate)) / rate)


@pytest.mark.parametrize(
    ("name", "rate", "channels"), [("a.wav", 8000, 1), ("a.flac", 44100, 2), ("a.aiff", 16000, 6), ("é.ogg", 48000, 1)]
)
def test_any_format_rate_and_channel_count_gives_the_same_signal(tmp_path, name, rate, channels):
    soundfile.write(tmp_path / name, np.tile(tone(rate)[:, None], channels), rate)
    assert np.vstack(list(read_blocks(tmp_path / name))).shape == (2.5 * RATE, channels)
    np.testing.assert_allclose(read_mono(tmp_path / name)[500:-500], tone(RATE)[500:-500], atol=0.03)


def test_bad_recordings_are_named_with_the_cause(tmp_path):
    (tmp_path / "text.wav").write_text("not sound")
    soundfile.write(tmp_path / "nan.wav", [0, np.nan], RATE, "FLOAT")
    soundfile.write(tmp_path / "long.wav", tone(RATE), RATE)
    causes = {"gone.wav": "No such file", "text.wav": "not a readable", "nan.wav": "not numbers", "long.wav": "limit"}
    for name, cause in causes.items():
        with pytest.raises(AuditionError, match=f"{name}: .*{cause}"):
            read_mono(tmp_path / name, longest=2)
