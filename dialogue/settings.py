"""The settings in `site.toml`."""

import tomllib
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from dialogue.errors import SiteError
from dialogue.hours import Hours
from dialogue.money import CURRENCIES

Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
_MOST_BYTES = 1_000_000


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Colours(_Section):
    primary: Colour = "#0f5c63"
    accent: Colour = "#f2a33c"
    background: Colour = "#f7f3ea"
    text: Colour = "#1c2a2d"


class Settings(_Section):
    name: str = Field(min_length=1)
    language: str = "en"
    agent_name: str = "Pip"
    colours: Colours = Colours()
    logo: str | None = None  # these three are pictures, relative to the site folder
    backdrop: str | None = None
    artwork: str | None = None  # replaces the agent
    welcome: str | None = None  # the headline of the attract loop
    voice: str = "pyttsx3"  # "pyttsx3", "pyttsx3:VOICE" or "piper:VOICE"
    recording_notice: str = "Speech is recorded here to improve this service."
    suggestions: tuple[str, ...] = ()
    help_message: str | None = None
    hours: dict[str, str] = {}

    order_openers: tuple[str, ...] = ()
    currency: str = "USD"
    how_to_pay: str | None = None
    max_quantity: int = Field(default=20, ge=1, le=99)
    max_total: Decimal | None = Field(default=None, gt=0)
    webhook: Annotated[str, Field(pattern=r"^https?://\S+$")] | None = None

    second_pass: str | None = None  # a Hugging Face name or a folder; None is the recogniser's default
    sentence_encoder: str | None = None  # likewise; "none" matches by words alone
    strictness: Literal["lenient", "normal", "strict"] = "normal"
    array: dict[str, object] = {}  # checked by the array front end

    @field_validator("language")
    @classmethod
    def _english_only(cls, language: str) -> str:
        if language.lower().replace("_", "-").split("-")[0] != "en":
            raise ValueError(f'"{language}" is not supported; the kiosk speaks only English ("en")')
        return language

    @field_validator("voice")
    @classmethod
    def _known_voice(cls, voice: str) -> str:
        if voice.partition(":")[0] not in ("pyttsx3", "piper"):
            raise ValueError('write "pyttsx3", "pyttsx3:VOICE", "piper" or "piper:VOICE"')
        return voice

    @field_validator("currency")
    @classmethod
    def _known_currency(cls, code: str) -> str:
        if code.upper() not in CURRENCIES:
            raise ValueError(f'"{code}" is not one of {", ".join(CURRENCIES)}')
        return code.upper()

    @field_validator("hours")
    @classmethod
    def _readable_hours(cls, hours: dict[str, str]) -> dict[str, str]:
        Hours.parse(hours)
        return hours


def load_settings(path: Path, with_pictures: bool = True) -> Settings:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise SiteError(path, "larger than the limit of 1 MB")
        settings = Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except FileNotFoundError:
        raise SiteError(path, "not found; `kiosk init FOLDER` starts a site") from None
    except OSError as error:
        raise SiteError(path, error.strerror or str(error)) from None
    except UnicodeDecodeError:
        raise SiteError(path, "not UTF-8 text; save it again as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise SiteError(path, str(error)) from None
    except ValidationError as error:
        raise SiteError(path, _first_problem(error)) from None
    for picture in filter(None, (settings.logo, settings.backdrop, settings.artwork)):
        if with_pictures and not (path.parent / picture).is_file():
            raise SiteError(path, f"the picture {picture} is not in the site folder")
    return settings


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    keys = [str(key) for key in problem["loc"]]
    setting = ".".join(keys)
    if len(keys) > 1 and keys[-1] in Settings.model_fields:
        return f"{keys[-1]} must stand above the first [section]"
    if problem["type"] == "extra_forbidden":
        known = [*Settings.model_fields, *Colours.model_fields]
        hint = "".join(f"; did you mean {name}?" for name in get_close_matches(keys[-1], known, n=1))
        return f"there is no setting {setting}{hint}"
    if problem["type"] == "string_pattern_mismatch":
        example = "#0f5c63" if keys[0] == "colours" else "https://till.example/orders"
        return f'{setting}: write it like "{example}"'
    return f"{setting}: {problem['msg'].removeprefix('Value error, ')}"
