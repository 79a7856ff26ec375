"""Thousands of inputs through the running window, faster than real time: `python -m benchmarks.soak CORPUS`.

It is `kiosk run` on the demo site, off screen, but for the microphone: visits of real orders, questions, coughs,
laughter and noise over ambience are handed over as fast as they are heard, with typing and taps in between. Replies are
rendered and sent to the sound process, and cut short there.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from unittest.mock import patch

import numpy as np
import soundfile
import soxr
from threadpoolctl import threadpool_limits

from audition.hearing import Choices
from benchmarks.idle import family, resident_mb
from benchmarks.scenes import RATE, SPEECH_DB, Studio, at_level, report
from dialogue.site import load_site
from kiosk import running
from kiosk.cli import set_threads
from kiosk.engine.live import LiveKiosk
from kiosk.paths import DEMO_SITE
from kiosk.sound.link import SoundLink
from kiosk.sound.messages import Block, Clear, Play
from logs_db.database import Database
from logs_db.health import recent_faults

BLOCK = RATE // 10
REST = 5  # seconds
SAMPLES = 20  # of the measures; the first two are the warm-up


class HurriedLink(SoundLink):
    """With no devices, so that its own blocks can be left out."""

    def __init__(self, devices):
        super().__init__(replace(devices, channels=0, plays=False))
        self.finished = 0

    def start(self, deliver):
        self.deliver = deliver
        super().start(lambda _: None)

    def send(self, command):
        super().send(command)
        if isinstance(command, Play):
            self.finished = command.number
            super().send(Clear())


def espeak(text):
    signal, rate = soundfile.read(io.BytesIO(subprocess.check_output(["espeak-ng", "--stdout", "--", text])))
    return soxr.resample(np.trim_zeros(signal), rate, RATE)


class Crowd:
    def __init__(self, studio, count, out):
        self.studio, self.count, self.out, self.rng = studio, count, out, studio.rng("soak")
        site = load_site(DEMO_SITE)
        self.questions = [question for answer in site.answers for question in answer.questions]
        self.items = [item.name for item in site.menu.items]
        self.sounds = [row for row in studio.table("sounds.csv", split="test") if row["label"] != "ambience"]
        self.bed = studio.bed(self.rng, 60 * RATE, SPEECH_DB - 35).astype(np.float32)
        self.inputs = self.samples = self.highest = 0
        self.latencies, self.measures = [], []

    def come(self, kiosk, link):
        self.kiosk, self.link = kiosk, link
        try:
            while len(self.measures) < SAMPLES:
                self.visit()
                if self.inputs >= (len(self.measures) + 1) * self.count / SAMPLES:
                    self.measure()
        finally:
            kiosk.stop()

    def one(self, rows):
        return rows[self.rng.integers(len(rows))]

    def visit(self):
        self.hear(espeak(self.one(self.questions)))
        for _ in range(2):
            self.hear(self.studio.audio(self.one(self.sounds))[:RATE])
        if self.rng.random() < 0.5:
            self.hear(self.studio.audio(self.one(self.studio.table("orders.csv"))))
        self.kiosk.end_visit()
        self.kiosk.type_text(self.one(self.questions))
        for text in (f"a {self.one(self.items)}", "that's all"):
            self.drain()
            self.kiosk.tap(text)
        self.hear(espeak("yes please"), timed=True)
        self.kiosk.end_visit()

    def hear(self, signal, timed=False):
        """The same words are timed in every visit: the engine's processor time for the block that closes them."""
        scene = np.pad(at_level(signal, SPEECH_DB), (RATE // 5, RATE + -len(signal) % BLOCK)).astype(np.float32)
        scene += self.bed.take(self.samples + np.arange(len(scene)), mode="wrap")
        self.samples += len(scene)
        spent = self.drain()
        for block in scene.reshape(-1, BLOCK, 1):
            before = self.inputs
            self.link.deliver(Block(block, np.zeros(BLOCK, np.float32), self.link.finished))
            earlier, spent = spent, self.drain()
            if timed and self.inputs > before:
                self.latencies.append(1000 * (spent - earlier))
        self.highest = max(self.highest, resident_mb(os.getpid()))

    def drain(self):
        """Waits for the engine. Returns its thread's processor time."""
        done = SimpleQueue()
        self.kiosk._jobs.put(lambda: done.put(time.thread_time()))
        return done.get()

    def logged(self, *_):
        self.inputs += 1

    def measure(self):
        """At rest, after a few seconds of the empty hall at its real pace."""
        for block in self.bed[: REST * RATE].reshape(-1, BLOCK, 1):
            self.link.deliver(Block(block, np.zeros(BLOCK, np.float32), self.link.finished))
            time.sleep(BLOCK / RATE)
        processes = family(os.getpid())
        threads, files = (sum(getattr(p, count)() for p in processes) for count in ("num_threads", "num_fds"))
        self.measures.append((resident_mb(os.getpid()), threads, files, np.median(self.latencies or [np.nan])))
        self.latencies = []
        line = "{} inputs: {:.0f} MB, {} threads, {} files, {:.0f} ms".format(self.inputs, *self.measures[-1])
        print(line, file=self.out, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-n", type=int, default=5000, help="inputs")
    arguments = parser.parse_args()
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    threadpool_limits(1)  # as the command does before numpy loads
    set_threads()
    with tempfile.TemporaryDirectory() as work, Path(os.devnull).open("w") as nowhere:
        crowd, data = Crowd(Studio(arguments.corpus, Path(work), 0), arguments.n, sys.stdout), Path(work, "data")

        class Visited(LiveKiosk):
            def __init__(self, content, new_stream, parts):
                super().__init__(content, new_stream, replace(parts, logged=crowd.logged))

            def start(self, ready):
                super().start(ready)
                Thread(target=crowd.come, args=(self, self._parts.sound), daemon=True).start()

        setup = running.Setup(None, data, None, None, Choices(), None, None, None, window=True, fullscreen=False)
        with patch.multiple(running, SoundLink=HurriedLink, LiveKiosk=Visited), redirect_stdout(nowhere):
            running.run_kiosk(setup)
        errors = [fault for fault in recent_faults(Database(data)) if fault.topic not in ("microphone", "loudspeaker")]
    measures = np.array(crowd.measures)
    report("inputs", crowd.inputs)
    report("hours_of_audio", crowd.samples / RATE / 3600)
    report("faults", len(errors))
    for column, name in enumerate(("resident_mb", "threads", "files", "closing_cpu_ms")):
        report(f"{name}.after_warm_up", measures[1, column])
        report(f"{name}.at_the_end", measures[-1, column])
    report("resident_mb.highest", crowd.highest)


if __name__ == "__main__":
    main()
