"""Devices, levels and echo."""

from collections.abc import Iterator

import numpy as np

from audition.array.health import Health
from audition.units import RATE, Channels, Decibels, Signal
from kiosk.doctor.findings import Finding, guarded
from kiosk.microphones import Microphones
from kiosk.settings import KioskSettings
from kiosk.setup.bench import Bench
from kiosk.setup.levels import SILENCE, SPEECH, STANDS_OUT, clips, frame_levels, measure_echo
from kiosk.sound.messages import Clip

LISTENING_SECONDS = 1.5
FAINT: Decibels = -85.0  # a room so quiet is a microphone that is turned far down
MOST_MISTAKEN = 0.25
_PLUG = "Plug it in, close other programs that use it, or choose another with `kiosk setup`."
_STALLED = "Plug the devices in again, and restart PipeWire or PulseAudio if there is one."


def check_sound(settings: KioskSettings, microphones: Microphones, speech: Clip | None) -> Iterator[Finding]:
    bench = Bench(settings, microphones)
    devices = {
        "microphone": (settings.microphone, bench.microphone_problem),
        "loudspeaker": (settings.speaker, bench.speaker_problem),
    }
    for device, (name, problem) in devices.items():
        opens = Finding(device, "ok", f"""{f'"{name}"' if name else "the default device"} opens""")
        yield Finding(device, "fault", problem, _PLUG) if problem else opens
    if bench.microphone_problem:
        yield from (Finding(check, "skipped", "it needs the microphone") for check in ("levels", "echo"))
    else:
        yield from guarded("levels", _STALLED, _listen(bench, settings, speech))


def _listen(bench: Bench, settings: KioskSettings, speech: Clip | None) -> Iterator[Finding]:
    quiet = bench.listen(LISTENING_SECONDS).microphones
    yield (levels := judge_levels(quiet, settings))
    if bench.speaker_problem or speech is None or levels.status == "fault":
        yield Finding("echo", "skipped", "it needs the loudspeaker, the voice and sound levels")
    else:
        take = bench.play(speech, settings.volume_factor)
        yield judge_echo(take.microphones, take.playback, _room(quiet) + settings.gain, settings)


def judge_levels(quiet: Channels, settings: KioskSettings) -> Finding:
    room = _room(quiet) + settings.gain
    if frame_levels(quiet).max() < SILENCE:
        mend = "Unmute it, by its own switch or in `alsamixer`, or choose another with `kiosk setup`."
        return Finding("levels", "fault", "the microphone gives only silence", mend)
    if _overloaded(quiet, settings):
        mend = "Turn its level down in `alsamixer`, then measure the gain again with `kiosk setup`."
        return Finding("levels", "fault", "the microphone is overloaded", mend)
    if dead := _dead(quiet):
        message = f"microphone {', '.join(map(str, dead))} of the array (counted from 0) is dead or hums"
        return Finding("levels", "fault", message, "Clear its opening and check its cable, or correct the array file.")
    message = f"the room is at {room:.0f} dB, where a visitor should reach {SPEECH:.0f} dB"
    if room > SPEECH - STANDS_OUT:
        mend = "If nobody was talking, move the microphone away from the noise, or lower the gain with `kiosk setup`."
        return Finding("levels", "warning", message, mend)
    if room < FAINT:
        return Finding("levels", "warning", message, "That is very faint. Measure the gain with `kiosk setup`.")
    return Finding("levels", "ok", message)


def judge_echo(microphones: Channels, playback: Signal, room: Decibels, settings: KioskSettings) -> Finding:
    mend = "Lower the volume with `kiosk setup`, or move the loudspeaker further from the microphone."
    if _overloaded(microphones, settings):
        return Finding("echo", "fault", "the kiosk's own voice overloads the microphone", mend)
    echo = measure_echo(microphones * settings.gain_factor, playback, room)
    if echo.loudness < STANDS_OUT:
        advice = (
            "If you heard the test sentence, all is well. If not, switch the loudspeaker on, unmute it in "
            "`alsamixer`, or choose another with `kiosk setup`."
        )
        return Finding("echo", "warning", "the microphone hardly hears the loudspeaker", advice)
    message = f"its own voice is {echo.loudness:.0f} dB above the room, and {echo.cancelled:.0f} dB of it is cancelled"
    if echo.mistaken > MOST_MISTAKEN:
        advice = f"If the room was quiet meanwhile: {mend} Switch off any sound effects or automatic gain."
        return Finding("echo", "fault", f"{message}; it would interrupt itself", advice)
    return Finding("echo", "ok", message)


def _room(quiet: Channels) -> Decibels:
    return float(np.median(frame_levels(quiet)))


def _overloaded(microphones: Channels, settings: KioskSettings) -> bool:
    return clips(microphones * max(1.0, settings.gain_factor))


def _dead(quiet: Channels) -> list[int]:
    health = Health(quiet.shape[1])
    return sorted([health.push(part) for part in np.array_split(quiet, len(quiet) * 10 // RATE)][-1])
