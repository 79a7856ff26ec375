"""Starts the parts of a live kiosk, waits for its end, and takes them down again."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Thread
from typing import NoReturn

import numpy as np

from audition.hearing import Choices
from audition.recordings import read_blocks
from audition.units import HOP, Channels
from dialogue.site import load_site
from kiosk.engine.announcer import Announcer
from kiosk.engine.content import content_builder, warm_up
from kiosk.engine.live import LiveKiosk, Parts
from kiosk.engine.watcher import SiteWatcher
from kiosk.errors import KioskError
from kiosk.events import Event, Notice
from kiosk.microphones import resolve
from kiosk.output import describe, one_line, warn
from kiosk.paths import cache
from kiosk.sound.link import SoundLink
from kiosk.sound.messages import Devices, Ready
from kiosk.sound.process import FRAMES_A_BLOCK
from kiosk.voice.voice import Voice
from logs_db.board import Board
from logs_db.database import Database


@dataclass(frozen=True)
class Setup:
    """The command line of `kiosk run`."""

    site: Path
    data: Path
    array: str | None
    pipeline: str | None
    hearing: Choices
    microphone: str | None
    speaker: str | None
    recording: str | None
    window: bool
    fullscreen: bool


def run_kiosk(setup: Setup) -> int:
    """Returns the exit status."""
    signal.signal(signal.SIGTERM, _leave_at_once)
    with ExitStack() as stack:
        kiosk, ready = _assemble(setup, stack)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: kiosk.stop())
        kiosk.start(ready)
        if ready.microphone_problem:
            _say("The kiosk is ready for typing.")
        else:
            _say(f"The kiosk is listening to {setup.recording}." if setup.recording else "The kiosk is listening.")
        status = 0
        if setup.window:
            from kiosk.window import show_window

            status = show_window(kiosk, setup.fullscreen)
            kiosk.stop()
        elif setup.recording:
            kiosk.stop_when_done()
        else:
            Thread(target=_read_typing, args=(kiosk, bool(ready.microphone_problem)), daemon=True).start()
        kiosk.wait()
        return status


def _assemble(setup: Setup, stack: ExitStack) -> tuple[LiveKiosk, Ready]:
    """Whatever can be refused is tried before the models load; the two workers start meanwhile."""
    watcher = stack.enter_context(closing(SiteWatcher(setup.site, setup.data)))
    site = load_site(setup.site)
    microphones = resolve(setup.array, site, setup.pipeline)
    if setup.recording:
        microphones.check_recording(setup.recording)
    if setup.window:
        from kiosk.window.application import application

        application()
    database = stack.enter_context(closing(Database(setup.data)))
    devices = Devices(setup.microphone, setup.speaker, 0 if setup.recording else microphones.channel_count)
    sound = stack.enter_context(closing(SoundLink(devices)))
    voice = stack.enter_context(closing(Voice(site, cache() / "speech", warn)))
    ready = sound.wait_until_ready()
    if ready.microphone_problem and (setup.microphone or setup.array):
        raise KioskError(ready.microphone_problem)
    if ready.speaker_problem and setup.speaker:
        raise KioskError(ready.speaker_problem)

    build = content_builder(setup.data, setup.hearing, microphones)
    content = build(site)
    warm_up(content, microphones.stream("live", None, setup.data, lambda _: None))
    announcer = Announcer()
    announcer.subscribe(_print_notice)
    stream = microphones.stream("live", setup.recording, setup.data, partial(_microphones_changed, announcer))
    recording = _in_blocks(setup.recording) if setup.recording else None
    parts = Parts(database, sound, voice, announcer, lambda entry: _say(describe(entry)), recording)
    kiosk = LiveKiosk(content, stream, parts)
    watcher.start(lambda: build(load_site(setup.site)), kiosk.use, Board(database))
    return kiosk, ready


def _in_blocks(file: str) -> Iterator[Channels]:
    """Of the size that the sound process would deliver."""
    size = FRAMES_A_BLOCK * HOP
    rest = None
    for block in read_blocks(Path(file)):
        joined = block if rest is None else np.concatenate([rest, block])
        *whole, rest = np.split(joined, range(size, len(joined) + 1, size))
        yield from whole


def _read_typing(kiosk: LiveKiosk, only_input: bool) -> None:
    if hasattr(signal, "SIGTTIN"):  # in a shell's background, reading then fails instead of stopping the kiosk
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
    # Not `sys.stdin`, whose lock Python needs as it exits.
    with suppress(OSError), open(0, errors="replace", closefd=False) as lines:
        for line in lines:
            if line.strip():
                kiosk.type_text(line)
            else:
                kiosk.end_visit()
    if only_input:
        kiosk.stop_when_done()


def _microphones_changed(announcer: Announcer, text: str | None) -> None:
    announcer.emit(Notice("microphones", text))


def _print_notice(event: Event) -> None:
    if isinstance(event, Notice) and event.text:
        warn(event.text)


def _say(line: str) -> None:
    with suppress(OSError):  # a closed terminal is no reason to stop serving visitors
        print(one_line(line), flush=True)


def _leave_at_once(*_: object) -> NoReturn:
    sys.exit(0)
