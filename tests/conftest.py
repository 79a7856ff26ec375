import os
import subprocess
import sys

import pytest
from hypothesis import settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # as the package `kiosk` does, which not every test imports
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(name, "1")

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("repeatable")


@pytest.fixture
def kiosk(tmp_path):
    """Runs the real command in a process of its own, away from the user's data folder."""

    def run(*words, stdin=""):
        return subprocess.run(
            [sys.executable, "-m", "kiosk", *map(str, words)],
            input=stdin,
            capture_output=True,
            text=True,
            env=os.environ | {"XDG_DATA_HOME": str(tmp_path / "user-data")},
            timeout=180,
        )

    return run
