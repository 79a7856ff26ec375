"""This machine's own settings: a private file in the data folder, since several kiosks may share one site."""

import socket
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from kiosk.errors import KioskError
from logs_db.files import private_folder, write_privately

FILE_NAME = "kiosk.toml"
MOST_GAIN = 30  # decibels, either way
_MOST_BYTES = 100_000
_EXAMPLES = {
    "alert_webhook": 'write it like "https://alerts.example/kiosk"',
    "central": 'write it like "postgresql://kiosk@server.example/hall"',
    "pin_hash": "is damaged; delete that line, and run `kiosk setup` to set a new PIN",
}

Text = Annotated[str, Field(min_length=1, max_length=4096)]


class KioskSettings(BaseModel):
    """None means that nothing was chosen. The command line goes before all of these."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, hide_input_in_errors=True)

    name: str = Field(default_factory=socket.gethostname, min_length=1, max_length=80)
    site: Annotated[Path, Field(strict=False)] | None = None
    array: Text | None = None
    microphone: Text | None = None
    speaker: Text | None = None
    gain: float = Field(default=0, ge=-MOST_GAIN, le=MOST_GAIN)  # decibels, on what is captured
    volume: int = Field(default=100, ge=1, le=100)  # per cent, on what is played
    retention_days: int | None = Field(default=None, ge=1, le=36500)  # None keeps everything
    log_audio: bool = True
    alert_webhook: str | None = Field(default=None, pattern=r"^https?://\S+$", repr=False)
    central: str | None = Field(default=None, pattern=r"^postgres(ql)?(\+psycopg)?://\S*$", repr=False)
    pin_hash: str | None = Field(default=None, pattern=r"^scrypt:[0-9a-f]{32}:[0-9a-f]{64}$", repr=False)

    @property
    def gain_factor(self) -> float:
        return 10 ** (self.gain / 20)

    @property
    def volume_factor(self) -> float:
        """Squared, so that equal steps sound about equal."""
        return (self.volume / 100) ** 2

    def changed(self, **changes: object) -> KioskSettings:
        """A checked copy."""
        try:
            return KioskSettings.model_validate(self.model_dump(exclude_unset=True) | changes)
        except ValidationError as error:
            raise KioskError(_first_problem(error)) from None


def load_settings(data: Path) -> KioskSettings:
    """The defaults where there is no file. One that cannot be read is refused: the defaults would record audio."""
    path = data / FILE_NAME
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise KioskError(f"{path}: larger than the limit of 100 kB")
        return KioskSettings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except FileNotFoundError, NotADirectoryError:
        return KioskSettings()
    except OSError as error:
        raise KioskError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise KioskError(f"{path}: not UTF-8 text; save it again as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise KioskError(f"{path}: {error}") from None
    except ValidationError as error:
        raise KioskError(f"{path}: {_first_problem(error)}") from None


def save_settings(data: Path, **changes: object) -> KioskSettings:
    """Changes the settings that are named and keeps the rest; None takes a choice back. Safe against a power cut."""
    import tomlkit

    settings = load_settings(data).changed(**changes)
    private_folder(data)
    text = tomlkit.dumps(settings.model_dump(mode="json", exclude_unset=True, exclude_none=True))
    write_privately(data / FILE_NAME, text)
    return settings


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    setting = str(problem["loc"][0])
    if problem["type"] == "extra_forbidden":
        hint = "".join(f"; did you mean {name}?" for name in get_close_matches(setting, KioskSettings.model_fields, 1))
        return f"there is no setting {setting}{hint}"
    return f"{setting}: {_EXAMPLES.get(setting, problem['msg'])}"
