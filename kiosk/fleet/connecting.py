"""Finds the central database through a data folder's settings."""

from pathlib import Path

from kiosk.errors import KioskError
from kiosk.settings import FILE_NAME, load_settings
from logs_db.central import Central
from logs_db.files import private_folder


def central_url(data: Path) -> str:
    if url := load_settings(data).central:
        return url
    raise KioskError(f'{data / FILE_NAME}: names no central database; add central = "postgresql://USER@SERVER/NAME"')


def open_central(data: Path) -> Central:
    central = Central(data, central_url(data))
    private_folder(central.folder)
    if (central.folder / "models").is_dir():  # erasures may have been made elsewhere since these were retrained
        from kiosk.learning.unlearning import unlearn

        unlearn(central)
    return central
