"""Fills in the two systemd units beside this file: the kiosk, and the compositor that gives it the whole screen."""

import os
import re
import shlex
import sys
from pathlib import Path

from kiosk.errors import KioskError
from kiosk.paths import cache
from kiosk.window import STAFF_EXIT

UNITS = ("hall-kiosk.service", "hall-kiosk-screen.service")
_LINK = "/run/hall-kiosk/screen"  # in the screen's RuntimeDirectory, which goes when the screen does
_HUB_FOLDERS = ("HF_HOME", "HF_HUB_CACHE")


def unit_texts(data: Path) -> dict[str, str]:
    """For this user, this Python and the caches that this shell would use."""
    environment = {"QT_QPA_PLATFORM": "wayland", "PYTHONSAFEPATH": "1", "XDG_CACHE_HOME": str(cache().parent)}
    environment |= {name: os.environ[name] for name in _HUB_FOLDERS if name in os.environ}
    blanks = {
        "UID": str(os.getuid()),
        "LINK": _LINK,
        "STAFF_EXIT": str(STAFF_EXIT),
        "PYTHON": _quoted(sys.executable),
        "DATA": _quoted(str(data.resolve())).replace("$", "$$"),
        "ENVIRONMENT": " ".join(_quoted(f"{name}={value}") for name, value in environment.items()),
    }
    templates = {name: Path(__file__).with_name(name).read_text(encoding="utf-8") for name in UNITS}
    return {name: re.sub("@([A-Z_]+)@", lambda blank: blanks[blank[1]], text) for name, text in templates.items()}


def write_units(texts: dict[str, str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")


def commands_to_enable(folder: Path) -> list[str]:
    return [
        shlex.join(["sudo", "install", "-m", "644", *(str(folder / name) for name in UNITS), "/etc/systemd/system"]),
        "sudo systemctl enable hall-kiosk",
        "sudo systemctl set-default multi-user.target",
        "sudo reboot",
    ]


def _quoted(word: str) -> str:
    """As systemd.syntax(7) reads it, with no specifier left in it."""
    if not word.isprintable():
        raise KioskError(f"{word!r}: systemd cannot take a name with such characters")
    return '"' + re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%") + '"'
