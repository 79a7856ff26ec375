"""Sound devices, by name: their numbers change whenever one is plugged in."""

import sys
from dataclasses import dataclass
from typing import Literal

from audition.units import FRAME_RATE
from kiosk.errors import KioskError


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    rate: int
    channels: int


def rescan() -> None:
    """PortAudio looks for devices only as it starts, and sounddevice has no public way to start it again."""
    if sounddevice := sys.modules.get("sounddevice"):
        sounddevice._terminate()
        sounddevice._initialize()


def find_device(name: str | None, kind: Literal["input", "output"]) -> Device:
    """The device with this name or this part of a name, or else the system's default."""
    try:
        import sounddevice
    except OSError as error:
        raise KioskError("PortAudio is not installed (on Debian and Ubuntu: libportaudio2)") from error

    noun = "microphone" if kind == "input" else "loudspeaker"
    devices = [device for device in sounddevice.query_devices() if device[f"max_{kind}_channels"]]
    if not devices:
        raise KioskError(f"no {noun} was found" + (f', so none is called "{name}"' if name else ""))
    if name is None:
        matches = [device for device in devices if device["index"] == sounddevice.default.device[kind]] or devices[:1]
    else:
        matches = [device for device in devices if device["name"].lower() == name.lower()]
        matches = matches or [device for device in devices if name.lower() in device["name"].lower()]
    if len(matches) != 1:
        known = ", ".join(f'"{device["name"]}"' for device in matches or devices)
        raise KioskError(f'{"more than one" if matches else "no"} {noun} is called "{name}"; choose from {known}')
    [device] = matches
    rate = round(device["default_samplerate"])
    whole_frames = rate % FRAME_RATE == 0
    return Device(device["index"], device["name"], rate if whole_frames else 48000, device[f"max_{kind}_channels"])
