"""With its downloads done and nothing configured, the kiosk has no use for a network."""

import os
import shutil
import subprocess
import sys

import pytest
import soundfile

from audition.neural.loading import load_second_pass
from audition.units import RATE
from dialogue.encoder import load_encoder
from kiosk.paths import DEMO_SITE
from kiosk.paths import cache as user_cache
from kiosk.settings import save_settings
from tests.kiosk.privacy.visits import ago, holding, recordings, visit
from tests.speech import say, scene

DOWNLOADS = user_cache()


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_a_run_opens_no_network_socket_and_keeps_only_what_the_settings_allow(tmp_path, cache, database):
    if not (load_second_pass(DOWNLOADS, print) and load_encoder(None, DEMO_SITE, DOWNLOADS)):
        pytest.skip("the models cannot be downloaded")
    for name in ("models", "second-pass", "embeddings"):
        (DOWNLOADS / name).mkdir(exist_ok=True)
        (cache / name).symlink_to(DOWNLOADS / name)
    soundfile.write(tmp_path / "visitor.wav", scene(0.5, say("Where is the library?"), 1.0), RATE)
    save_settings(database.folder, retention_days=30, log_audio=False)
    visit(database, "zebedee", ago(days=31))
    bare = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "HF_", "CI"))}
    bare |= {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path), "PULSE_SERVER": f"unix:{tmp_path}/none"}
    trace = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=socket,execve", "--output", tmp_path / "trace"]
    run = ["-m", "kiosk", "run", "--no-window", "--data", database.folder, "--input", tmp_path / "visitor.wav"]
    done = subprocess.run([*trace, sys.executable, *run], env=bare, capture_output=True, text=True, timeout=300)
    assert (done.returncode, "library" in done.stdout) == (0, True), done.stderr
    calls = (tmp_path / "trace").read_text().splitlines()
    assert sum(".process" in call for call in calls) >= 2  # the workers were followed
    assert [call for call in calls if "AF_INET" in call or "AF_PACKET" in call] == []
    assert list(tmp_path.rglob("Microsoft")) == []
    assert (holding("zebedee", database.folder), recordings(database.folder)) == ([], set())
