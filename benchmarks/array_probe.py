"""The kiosk's command line with two stopwatches in it: python -m benchmarks.array_probe NOTES.json run ...

It notes when the window's thread could have drawn a frame, and when each block of sound reached the ear.
"""

import json
import sys
import time
from pathlib import Path


def main():
    from kiosk.cli import main as command_line  # first, since it gives BLAS one thread

    # isort: split
    from PySide6.QtCore import Qt, QTimer

    from audition.ear import Ear
    from kiosk.window.application import application
    from kiosk.window.motion import FRAME

    notes, frames, blocks = Path(sys.argv.pop(1)), [], []
    push = Ear.push

    def noted_push(ear, microphones, *rest):
        blocks.append((time.monotonic(), len(microphones)))
        return push(ear, microphones, *rest)

    Ear.push = noted_push
    timer = QTimer(application(), interval=round(1000 * FRAME), timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: frames.append(time.monotonic()))
    timer.start()
    try:
        command_line()
    finally:
        notes.write_text(json.dumps({"frames": frames, "blocks": blocks}))


if __name__ == "__main__":
    main()
