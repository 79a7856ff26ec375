"""Starts the parts of a live kiosk, waits for its end, and takes them down again."""

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Thread
from typing import NoReturn

import numpy as np

from audition.errors import AuditionError
from audition.hearing import Choices
from audition.recordings import read_blocks
from audition.units import HOP, Channels
from dialogue.site import load_site
from kiosk.engine.announcer import Announcer
from kiosk.engine.content import Content, content_builder, warm_up
from kiosk.engine.live import LiveKiosk, Parts
from kiosk.engine.watcher import SiteWatcher
from kiosk.errors import KioskError
from kiosk.events import Notice, Sleep
from kiosk.microphones import Stream, resolve
from kiosk.output import describe, one_line
from kiosk.paths import DEMO_SITE, cache
from kiosk.settings import KioskSettings, load_settings
from kiosk.sound.link import SoundLink
from kiosk.sound.messages import Devices, Ready
from kiosk.sound.process import FRAMES_A_BLOCK
from kiosk.supervision.keeper import open_log
from kiosk.supervision.last_good_site import remember_site, site_or_last_good
from kiosk.supervision.lock import sole_kiosk
from kiosk.supervision.supervisor import Supervisor, tell_of_failed_start
from kiosk.supervision.watchdog import under_systemd
from kiosk.voice.voice import Voice
from logs_db.board import Board
from logs_db.records import Input


@dataclass(frozen=True)
class Setup:
    """The command line of `kiosk run`. What it leaves out comes from the data folder's settings."""

    site: Path | None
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
    settings = load_settings(setup.data)
    folder = setup.site or settings.site or DEMO_SITE
    try:
        return _run(setup, settings, folder)
    except Exception as error:
        if under_systemd():  # nobody is reading
            tell_of_failed_start(setup.data, settings, error)
        raise


def _run(setup: Setup, settings: KioskSettings, folder: Path) -> int:
    with ExitStack() as stack:
        kiosk, supervisor, ready = _assemble(setup, settings, folder, stack)
        gc.freeze()  # or a full collection would walk all that has been loaded, in the middle of some reply
        gc.enable()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: kiosk.stop())
        kiosk.start(ready)
        supervisor.start()
        status = 0
        if setup.window:
            status = _show_window(kiosk, supervisor, setup, folder)
            kiosk.stop()
        elif setup.recording:
            kiosk.stop_when_done()
        else:
            # With no microphone and none to wait for, the end of what is typed is the end of the kiosk.
            expected = settings.microphone or settings.array or setup.array or under_systemd()
            only_input = bool(ready.microphone_problem and not expected)
            Thread(target=_read_typing, args=(kiosk, only_input), name="typing", daemon=True).start()
        kiosk.wait()
        return status


def _assemble(
    setup: Setup, settings: KioskSettings, folder: Path, stack: ExitStack
) -> tuple[LiveKiosk, Supervisor, Ready]:
    """Whatever can be refused is tried before the models load; the two workers start meanwhile."""
    watcher = stack.enter_context(closing(SiteWatcher(folder, setup.data)))
    site = site_or_last_good(folder, setup.data, watcher.try_again) if under_systemd() else load_site(folder)
    microphones = resolve(setup.array or settings.array, site, setup.pipeline)
    if setup.recording:
        microphones.check_recording(setup.recording)
    if setup.window:
        from kiosk.window.application import application

        application()
    stack.enter_context(sole_kiosk(setup.data))
    names = setup.microphone or settings.microphone, setup.speaker or settings.speaker
    channels = 0 if setup.recording else microphones.channel_count
    devices = Devices(*names, channels, gain=settings.gain_factor, volume=settings.volume_factor)
    sound = stack.enter_context(closing(SoundLink(devices)))
    database = stack.enter_context(closing(open_log(setup.data)))
    announcer = Announcer()
    supervisor = stack.enter_context(closing(Supervisor(database, settings, announcer.emit)))
    announcer.subscribe(supervisor.follow)
    faults = supervisor.faults
    voice = stack.enter_context(closing(Voice(site, cache() / "speech", partial(faults.note, "voice failure"))))
    if setup.microphone or setup.speaker:
        _refuse_mistyped(setup, sound.wait_until_ready())

    def microphones_changed(text: str | None) -> None:
        announcer.emit(Notice("microphones", text))
        faults.set("array", text)

    def new_stream() -> Stream:
        microphones_changed(None)
        return microphones.stream("live", setup.recording, setup.data, microphones_changed)

    build = content_builder(setup.data, setup.hearing, microphones, partial(faults.set, "models"))

    def rebuild() -> Content:
        gc.unfreeze()  # the content that was loaded first is about to become garbage
        rebuilt = build(edited := load_site(folder))
        remember_site(edited, setup.data)
        return rebuilt

    content = build(site)
    remember_site(site, setup.data)
    warm_up(content, microphones.stream("live", None, setup.data, lambda _: None))
    recording = _in_blocks(setup.recording, stack) if setup.recording else None
    parts = Parts(
        supervisor, sound, voice, announcer, partial(_say_input, setup), partial(_say_state, setup), recording
    )
    kiosk = LiveKiosk(content, new_stream, parts)
    watcher.start(rebuild, kiosk.use, Board(database))
    return kiosk, supervisor, sound.wait_until_ready()


def _refuse_mistyped(setup: Setup, ready: Ready) -> None:
    """Only a name on the command line. A saved device is waited for, as USB may come late at power-on."""
    if problem := (setup.microphone and ready.microphone_problem) or (setup.speaker and ready.speaker_problem):
        raise KioskError(problem)


def _show_window(kiosk: LiveKiosk, supervisor: Supervisor, setup: Setup, site: Path) -> int:
    from PySide6.QtCore import QTimer

    from kiosk.window import show_window

    pulse = partial(supervisor.watchdog.pulse, "window")
    pulse()
    alive = QTimer(interval=1000)  # a frozen window starves the watchdog too
    alive.timeout.connect(pulse)
    alive.start()
    return show_window(kiosk, setup.fullscreen, setup.data, site)


def _in_blocks(file: str, stack: ExitStack) -> Iterator[Channels]:
    """Of the size that the sound process would deliver. A file that breaks off is complained of at the end."""
    size = FRAMES_A_BLOCK * HOP
    rest = None
    try:
        for block in read_blocks(Path(file)):
            joined = block if rest is None else np.concatenate([rest, block])
            *whole, rest = np.split(joined, range(size, len(joined) + 1, size))
            yield from whole
    except AuditionError as error:
        stack.callback(_raise, error)


def _raise(error: Exception) -> NoReturn:
    raise error


def _read_typing(kiosk: LiveKiosk, only_input: bool) -> None:
    if hasattr(signal, "SIGTTIN"):  # in a shell's background, reading then fails instead of stopping the kiosk
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
    # Not `sys.stdin`, whose lock Python needs as it exits.
    with suppress(OSError), open(0, errors="replace", closefd=False) as lines:
        for line in lines:
            kiosk.wait_for_room()
            if line.strip():
                kiosk.type_text(line)
            else:
                kiosk.end_visit()
    if only_input:
        kiosk.stop_when_done()


def _say_state(setup: Setup, sleep: Sleep, hears: bool) -> None:
    if sleep.asleep:
        until = f" until {sleep.opens:%A %H:%M}" if sleep.opens else ""
        _say(f"The kiosk is asleep{until}, by the [hours] of site.toml. Touch the screen or type to wake it.")
    elif hears:
        _say(f"The kiosk is listening to {setup.recording}." if setup.recording else "The kiosk is listening.")
    else:
        _say("The kiosk is ready for typing.")


def _say_input(setup: Setup, entry: Input) -> None:
    """Visitors' words stay out of files and of systemd's journal, which `kiosk forget` cannot reach."""
    own_words = setup.recording or not (setup.window or entry.source == "voice")
    if sys.stdout.isatty() or (own_words and not under_systemd()):
        _say(describe(entry))
    else:
        _say(describe(replace(entry, text=None, reply=entry.reply and "(replied)")))


def _say(line: str) -> None:
    with suppress(OSError):  # a closed terminal is no reason to stop serving visitors
        print(one_line(line), flush=True)


def _leave_at_once(*_: object) -> NoReturn:
    sys.exit(0)
