"""The icon that starts the console, as the freedesktop.org Desktop Entry Specification has it."""

import re
import sys
from pathlib import Path

from platformdirs import user_data_path, user_desktop_path

from kiosk.errors import KioskError
from kiosk.paths import ASSETS

NAME = "hall-kiosk-console"
PICTURE = ASSETS / "console.svg"


def install_icon(site: Path | None, data: Path, central: bool = False) -> list[Path]:
    """In the menu of applications, and on the desktop if there is one. With no site, it follows the saved one."""
    if sys.platform != "linux":
        raise KioskError("the icon can be made only on Linux; here, make a shortcut to `kiosk console`")
    named = ("--site", str(site.resolve())) if site else ()
    words = (sys.executable, "-m", "kiosk", "console", *named, "--data", str(data.resolve()))
    entry = {
        "Type": "Application",
        "Name": "Kiosk console, all kiosks" if central else "Kiosk console",
        "Comment": "Label what the kiosk heard, edit its answers and retrain it",
        "Exec": " ".join(map(_quoted, (*words, *["--central"] * central))),
        "Icon": str(PICTURE),
        "Terminal": "false",
        "Categories": "Office;",
    }
    lines = [f"{key}={_escaped(value)}\n" for key, value in entry.items()]
    menu = user_data_path() / "applications"
    menu.mkdir(parents=True, exist_ok=True)
    paths = [
        folder / f"{NAME}{'-central' * central}.desktop" for folder in (menu, user_desktop_path()) if folder.is_dir()
    ]
    for path in paths:
        path.write_text("[Desktop Entry]\n" + "".join(lines), encoding="utf-8")
        path.chmod(0o755)
    return paths


def _quoted(word: str) -> str:
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t")
