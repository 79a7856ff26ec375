"""Where the bundled assets, the user's data and the cache are."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from logs_db.files import private_folder

_PACKAGE = Path(__file__).parent
# A wheel carries the assets inside this package; a checkout keeps them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
DEMO_SITE = ASSETS / "sites" / "demo"
SHIPPED_MODELS = ASSETS / "models"


def default_data() -> Path:
    return user_data_path("hall-kiosk")


def cache() -> Path:
    """For downloads and whatever can be rebuilt. It is private, since retraining leaves visitors' words in it."""
    folder = user_cache_path("hall-kiosk")
    with suppress(OSError):  # without a cache, things are only slower
        private_folder(folder)
    return folder


def models_folder(data: Path) -> Path:
    """The models that were trained for this kiosk, or else the shipped ones."""
    own = data / "models" / "current"
    return own.resolve() if own.is_dir() else SHIPPED_MODELS
