import subprocess
import sys

from tests.kiosk.supervision.conftest import ROOT

HARMLESS = ("answered", "confirmed", "files_cut_off", "rows_waiting")


def test_kills_at_random_moments_lose_nothing():
    printed = subprocess.check_output([sys.executable, "-m", "benchmarks.kills", "-n", "6"], cwd=ROOT, text=True)
    counts = {name: int(value) for name, value in map(str.split, printed.splitlines())}
    assert min(counts["answered"], counts["confirmed"]) > 0
    losses = {name: value for name, value in counts.items() if name not in HARMLESS}
    assert len(losses) == 8
    assert not any(losses.values()), losses
