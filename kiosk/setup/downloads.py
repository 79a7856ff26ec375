"""The models that a site needs beyond the shipped ones: fetching them, and carrying them to a kiosk with no network."""

import io
import os
import shutil
import zipfile
from contextlib import redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory

from audition.hearing import Choices
from audition.neural.fetch import built_model
from audition.neural.loading import load_second_pass
from dialogue.encoder import DEFAULT_MODEL, load_encoder
from dialogue.site import Site
from kiosk.engine.content import site_choices
from kiosk.errors import KioskError
from kiosk.output import drafted, warn
from kiosk.paths import cache
from kiosk.voice.synthesizers import Piper, open_synthesizer

MOST_BYTES = 4 * 10**9
_CACHED = ("second-pass", "models")  # folders of our cache
_HUB = "hub"  # Hugging Face's cache, where Piper's voices are


def stay_offline() -> None:
    """Call it before anything has imported Hugging Face's client."""
    os.environ["HF_HUB_OFFLINE"] = "1"


def fetch_second_pass(site: Site) -> list[Path]:
    """Like the next two, it fetches what is missing, proves that it loads, and returns its files."""
    name = site_choices(site, Choices()).second_pass
    load_second_pass(cache(), warn, name, required=True)
    return _files(built_model(name, cache()))


def fetch_encoder(site: Site) -> list[Path]:
    name = site.settings.sentence_encoder or DEFAULT_MODEL
    with redirect_stderr(io.StringIO()):  # it would say that it goes on without
        encoder = load_encoder(site.settings.sentence_encoder, site.folder, cache())
    if encoder is None and name.lower() != "none":
        raise KioskError(f"the sentence encoder {name} is missing or damaged, and could not be downloaded")
    return _files(cache() / "models" / name.replace("/", "--"))


def fetch_voice(site: Site) -> list[Path]:
    kind, _, name = site.settings.voice.partition(":")
    if kind != "piper" or name.endswith(".onnx"):
        return []
    try:
        open_synthesizer(site.settings.voice)
    except KioskError:
        raise
    except Exception as error:  # the hub's client raises many kinds
        raise KioskError(f"the voice {site.settings.voice} could not be had ({type(error).__name__})") from error
    repository = _hub() / f"models--{Piper.REPOSITORY.replace('/', '--')}"
    return [*_files(repository / "refs"), *repository.glob(f"snapshots/**/{name or Piper.DEFAULT}.onnx*")]


def fetch_all(site: Site) -> list[Path]:
    return [*fetch_second_pass(site), *fetch_encoder(site), *fetch_voice(site)]


def pack(files: list[Path], target: Path) -> None:
    """A zip file, because it has checksums and needs no links, which a USB stick's file system lacks."""
    with drafted(target) as draft, zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
        for file in files:
            in_hub = file.is_relative_to(_hub())
            archive.write(file, _HUB / file.relative_to(_hub()) if in_hub else file.relative_to(cache()))
    target.chmod(0o644)  # nothing in it is private, and another user may unpack it


def unpack(source: Path) -> None:
    """Nothing is replaced until the whole file has proved sound."""
    cache().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=cache()) as scratch:
        try:
            with zipfile.ZipFile(source) as archive:
                _check(archive.infolist(), source)
                archive.extractall(scratch)
        except (zipfile.BadZipFile, EOFError) as error:
            raise KioskError(f"{source}: is damaged or cut short; copy it again ({error})") from error
        for file in _files(Path(scratch)):
            top, *rest = file.relative_to(scratch).parts
            target = (_hub() if top == _HUB else cache() / top).joinpath(*rest)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, target)


def _check(members: list[zipfile.ZipInfo], source: Path) -> None:
    tops = tuple(f"{top}/" for top in (*_CACHED, _HUB))
    if not members or not all(
        member.filename.startswith(tops) and member.compress_type == zipfile.ZIP_STORED for member in members
    ):
        raise KioskError(f"{source}: was not made by `kiosk fetch --to`")
    if sum(member.file_size for member in members) > MOST_BYTES:
        raise KioskError(f"{source}: holds more than the limit of {MOST_BYTES // 10**9} GB")


def _files(folder: Path) -> list[Path]:
    return [
        file for file in sorted(folder.rglob("*")) if file.is_file() and ".cache" not in file.relative_to(folder).parts
    ]


def _hub() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)
