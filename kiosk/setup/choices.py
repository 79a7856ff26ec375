"""From what an installer types, as an option or an answer, to a setting that is known to work."""

import re
from pathlib import Path
from typing import Literal

from audition.array.layout import find_layout
from dialogue.site import load_site
from kiosk.errors import KioskError
from kiosk.paths import ASSETS
from kiosk.settings import KioskSettings
from kiosk.sound.devices import find_device

NONE, FOREVER = "none", "forever"
PRESETS = ASSETS / "arrays"
_OPTIONAL = ("site", "array", "microphone", "speaker", "alert_webhook", "central")


def chosen(settings: KioskSettings, setting: str, typed: object) -> KioskSettings:
    return settings.changed(**{setting: _read(setting, typed.strip()) if isinstance(typed, str) else typed})


def _read(setting: str, typed: str) -> object:
    if setting in _OPTIONAL and typed.lower() == NONE:
        return None
    if not typed:
        raise KioskError(f"{setting}: nothing was given")
    match setting:
        case "site":
            return load_site(Path(typed).expanduser()).folder.resolve()
        case "array":
            file = Path(typed).expanduser()
            find_layout(str(file), PRESETS)
            return typed if (PRESETS / f"{typed.lower()}.json").exists() else str(file.resolve())
        case "microphone" | "speaker":
            return lasting_name(typed, "input" if setting == "microphone" else "output")
        case "retention_days" if typed.lower() == FOREVER:
            return None
        case "retention_days":
            return _number(int, typed.removesuffix("days"), f'the retention period is a number of days, or "{FOREVER}"')
        case "gain":
            return _number(float, typed.removesuffix("dB"), "the gain is a number of decibels, such as 6 or -3")
        case "volume":
            return _number(int, typed.removesuffix("%"), "the volume is a whole number from 1 to 100")
    return typed


def lasting_name(part: str, kind: Literal["input", "output"]) -> str:
    """Without ALSA's card number, which can differ at the next power-on, unless only that tells two devices apart."""
    name = find_device(part, kind).name
    short = re.sub(r" \(hw:\d+,\d+\)$", "", name)
    try:
        return short if find_device(short, kind).name == name else name
    except KioskError:
        return name


def _number(kind: type[int] | type[float], typed: str, advice: str) -> float:
    try:
        return kind(typed)
    except ValueError:
        raise KioskError(advice) from None
