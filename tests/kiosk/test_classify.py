import json

import soundfile

from audition.units import RATE
from tests.speech import knock, say, scene


def test_each_file_gets_a_verdict_in_order(kiosk, tmp_path):
    files = [tmp_path / name for name in ("knock.flac", "speech.wav", "empty.wav")]
    for file, signal in zip(
        files, (scene(0.3, knock(), 0.3), scene(0.3, say("where is the pool"), 0.3), []), strict=True
    ):
        soundfile.write(file, signal, RATE)
    lines = [
        json.loads(line) for line in kiosk("classify", "--json", "--features", "network", *files).stdout.splitlines()
    ]
    assert [(line["file"], line["accepted"]) for line in lines] == list(
        zip(map(str, files), (False, True, False), strict=True)
    )
    assert (lines[0]["sound"], lines[0]["speech_score"] < 0 < lines[1]["speech_score"]) == ("noise", True)


def test_a_missing_file_is_named_before_any_work(kiosk, tmp_path):
    soundfile.write(tmp_path / "a.wav", knock(), RATE)
    done = kiosk("classify", tmp_path / "a.wav", tmp_path / "gone.wav")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == f"kiosk: {tmp_path / 'gone.wav'}: No such file or directory\n"
