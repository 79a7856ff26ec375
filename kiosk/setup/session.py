"""One run of `kiosk setup`. Nothing is saved until every choice has proved good."""

import os
from collections.abc import Mapping
from pathlib import Path

from kiosk.errors import KioskError
from kiosk.output import one_line, warn
from kiosk.pin import forget_misses, hash_pin, read_pin
from kiosk.settings import FILE_NAME, KioskSettings, load_settings, save_settings
from kiosk.setup.choices import FOREVER, chosen
from kiosk.setup.units import commands_to_enable, unit_texts, write_units
from kiosk.supervision.lock import is_running


def set_up(data: Path, given: Mapping[str, object], pin: bool | None, units: Path | None) -> None:
    before = settings = load_settings(data)
    texts, running = unit_texts(data), is_running(data)
    try:
        if not given and pin is None and units is None:
            from kiosk.setup.questions import interview  # slow to import

            settings = interview(settings, running)
        for setting, typed in given.items():
            settings = chosen(settings, setting, typed)
        if pin is not None:
            settings = settings.changed(pin_hash=hash_pin(read_pin()) if pin else None)
    except EOFError:
        raise KioskError("the answers ended early, so nothing was saved; a script can give options instead") from None
    save_settings(data, **settings.model_dump(exclude_unset=True))
    if settings.pin_hash != before.pin_hash:
        forget_misses(data)
    units = (units or data / "systemd").resolve()
    write_units(texts, units)

    print(f"\nSaved in {data / FILE_NAME}:")
    for what, value in _summary(settings).items():
        print(f"  {what:11} {one_line(str(value))}")
    if not running:
        print("\nRun `kiosk fetch` and `kiosk doctor` next. Then, to start at power-on in place of any desktop:")
        print("".join(f"  {command}\n" for command in commands_to_enable(units)), end="")
    elif settings.changed(pin_hash=None).model_dump() != before.changed(pin_hash=None).model_dump():
        print("\nThe running kiosk takes these when it next starts: sudo systemctl restart hall-kiosk")
    if os.getuid() == 0:
        warn("these units would run the kiosk as root, which cage refuses; run `kiosk setup` as the kiosk's own user")


def _summary(settings: KioskSettings) -> dict[str, object]:
    """The two addresses may hold passwords."""
    days = settings.retention_days
    return {
        "Name": settings.name,
        "Site": settings.site or "the demo",
        "Array": settings.array or "as the site says, or one microphone",
        "Microphone": f"{settings.microphone or 'the default'}, gain {settings.gain:+g} dB",
        "Speaker": f"{settings.speaker or 'the default'}, volume {settings.volume}%",
        "PIN": "set" if settings.pin_hash else "none, so the screen offers neither console nor exit",
        "Logged": "sound and words" if settings.log_audio else "words only",
        "Kept": f"{days} day{'s' * (days != 1)}; anything older is deleted" if days else FOREVER,
        "Alerts": "to a webhook" if settings.alert_webhook else "in the console only",
        "Fleet": "with a central database" if settings.central else "none",
    }
