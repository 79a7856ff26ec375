"""Finds the second pass's model: built in the cache, or else in a folder or on Hugging Face."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from audition.errors import AuditionError

DEFAULT_MODEL = "onnx-community/moonshine-base-ONNX"
SOURCES = ("config.json", "onnx/encoder_model.onnx", "onnx/decoder_model_merged.onnx", "tokenizer.json")
_BUILD = 2  # raise when the graphs change


def built_model(name: str, cache: Path) -> Path:
    """The folder of the runnable graphs. The network is used only while there is none."""
    local = Path(name).is_dir()
    if local and (missing := [source for source in SOURCES if not (Path(name) / source).is_file()]):
        raise AuditionError(f"{name}: not a Moonshine model, as it lacks {', '.join(missing)}")
    stamps = [(Path(name) / source).stat().st_mtime_ns for source in SOURCES] if local else []
    folder = cache / "second-pass" / hashlib.sha256(repr((name, stamps, _BUILD)).encode()).hexdigest()[:16]
    if not folder.is_dir():
        sources = [Path(name) / source if local else _download(name, source) for source in SOURCES]
        _build(name, sources, folder)
    return folder


def hub_file(repository: str, file: str) -> Path:
    """From Hugging Face's cache, or else downloaded."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, file), str):
        return Path(cached)
    get_hf_file_metadata(hf_hub_url(repository, file))  # with no network this fails at once; a download retries long
    return Path(hf_hub_download(repository, file))


def _download(name: str, source: str) -> Path:
    try:
        return hub_file(name, source)
    except Exception as error:  # the hub's client raises many kinds, its HTTP library's among them
        raise AuditionError(f"{name} is no folder and could not be downloaded ({type(error).__name__})") from error


def _build(name: str, sources: list[Path], folder: Path) -> None:
    from audition.neural import graphs

    config, encoder, decoder, tokenizer = sources
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / "model"
        draft.mkdir()
        try:
            graphs.build(config, encoder, decoder, draft)
        except Exception as error:  # whatever a foreign or damaged file makes protobuf or the rebuild raise
            raise AuditionError(f"{name}: not a Moonshine model in ONNX form ({error!r})") from error
        shutil.copyfile(tokenizer, draft / "tokenizer.json")
        if not folder.is_dir():  # another kiosk command may have been quicker
            draft.rename(folder)
