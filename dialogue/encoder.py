"""A sentence encoder on ONNX Runtime, which remembers on disk the vector of each example."""

import hashlib
import json
import re
import sqlite3
import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialogue.english.text import normalise
from dialogue.errors import SiteError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 64
_STORES, _LEARNT = "embeddings", ".learnt"
_LAYER_OUTPUT = re.compile(r"layer\.\d+/output/LayerNorm/(?:Add_1|LayerNormalization)$")

Vectors = NDArray[np.float32]
_Stored = NDArray[np.float16]


class Encoder:
    """Gives each text two vectors: the last layer's, for its meaning, and the upper middle layers', for its form.

    The second tells "how do I" from "why did you", which the first is trained to ignore.
    """

    def __init__(self, model: Path, tokenizer: Path, cache_folder: Path) -> None:
        from tokenizers import Tokenizer

        source = model.resolve(), model.stat().st_mtime_ns
        self._session = _open_session(model, cache_folder / "models" / f"{_digest(source)}.onnx")
        last, *inner = (output.name for output in self._session.get_outputs())
        self._outputs = [last, *(inner or [last])]
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._store = cache_folder / _STORES / f"{_digest((*source, self._outputs))}.sqlite"
        self._recent = lru_cache(maxsize=8)(self._encode)  # a turn asks the answers, then the phrases
        self._known: dict[str, _Stored] = {}

    def encode(self, text: str) -> Vectors:
        """(2, dimension)."""
        return self._recent(text).astype(np.float32)

    def _encode(self, text: str) -> _Stored:
        """One sentence a run: a quantised model scales a batch as a whole, so neighbours would change the result."""
        encoding = self._tokenizer.encode(text)
        ids = np.array([encoding.ids[: min(sum(encoding.attention_mask), _MOST_TOKENS)]], np.int64)
        feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        last, *inner = self._session.run(self._outputs, {name: feeds[name] for name in self._inputs})
        return np.array([last[0].mean(0), np.mean(inner, axis=(0, 1, 2))], np.float16)

    def encode_examples(self, texts: Sequence[str]) -> Vectors:
        """(text, 2, dimension). Only texts that were never seen are computed."""
        self._know(texts, self._store)
        return np.array([self._known[text] for text in texts], np.float32)

    def learn(self, texts: Sequence[str]) -> None:
        """Ahead of `encode_examples`, for visitors' own words: they are stored apart, for `forget_learnt`."""
        self._know([*texts, *map(normalise, texts)], self._store.with_suffix(_LEARNT))

    def _know(self, texts: Sequence[str], file: Path) -> None:
        if missing := set(texts) - self._known.keys():
            with suppress(OSError, sqlite3.Error):  # without the store it is only slower
                self._fill_from_store(missing, file)
            self._known |= {text: self._encode(text) for text in missing - self._known.keys()}

    def _fill_from_store(self, missing: set[str], file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(file)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
            wanted = "SELECT text, vector FROM vectors WHERE text IN (SELECT value FROM json_each(?))"
            for text, stored in store.execute(wanted, (json.dumps(list(missing)),)):
                self._known[text] = np.frombuffer(stored, np.float16).reshape(2, -1)
            for batch in _in_batches(list(missing - self._known.keys())):
                self._known |= {text: self._encode(text) for text in batch}
                with store:
                    rows = [(text, self._known[text].tobytes()) for text in batch]
                    store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)


def _digest(identity: object) -> str:
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


def _open_session(model: Path, kept: Path) -> Any:
    """With the upper middle layers as further outputs. That graph is kept, since importing onnx is slow."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    with suppress(Exception):  # missing or damaged; ONNX Runtime has no common error class
        return onnxruntime.InferenceSession(kept, options, ["CPUExecutionProvider"])
    import onnx

    loaded = onnx.load(model)
    layers = [node.output[0] for node in loaded.graph.node if _LAYER_OUTPUT.search(node.name)]
    del loaded.graph.output[1:]
    loaded.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, layers[len(layers) // 2 : -1]))
    graph = loaded.SerializeToString()
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(graph)
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _in_batches(texts: list[str]) -> Iterable[list[str]]:
    """With a progress bar where there are many."""
    batches = [texts[start : start + 500] for start in range(0, len(texts), 500)]
    if len(batches) < 4:
        return batches
    from rich.console import Console
    from rich.progress import track

    return track(batches, "Learning the questions", console=Console(stderr=True))


def forget_learnt(cache_folder: Path, kept: Collection[str]) -> None:
    """Remove from the disk every text that an encoder has learnt, with its vector, but these."""
    for file in (cache_folder / _STORES).glob(f"*{_LEARNT}"):
        try:
            with closing(sqlite3.connect(file)) as store:
                gone = [row for row in store.execute("SELECT text FROM vectors") if row[0] not in kept]
                with store:
                    store.executemany("DELETE FROM vectors WHERE text = ?", gone)
                store.execute("VACUUM")
        except sqlite3.Error:  # damaged, or in use: it is only a cache
            file.unlink(missing_ok=True)


@cache
def load_encoder(setting: str | None, site_folder: Path, cache_folder: Path) -> Encoder | None:
    """From a folder, or by its Hugging Face name. None, with a line on standard error, where it cannot be had."""
    name = setting or DEFAULT_MODEL
    if name.lower() == "none":
        return None
    if (folder := site_folder / name).is_dir():
        try:
            model = next(folder / file for file in _MODEL_FILES if (folder / file).is_file())
            return Encoder(model, folder / "tokenizer.json", cache_folder)
        except Exception:  # neither ONNX Runtime nor tokenizers has a common error class
            raise SiteError(folder, "a sentence encoder needs a readable model.onnx and tokenizer.json") from None
    try:
        return Encoder(*_fetch(name, cache_folder / "models"), cache_folder)
    except Exception as error:
        print(
            f"The sentence encoder {name} could not be had ({type(error).__name__}); "
            "questions are matched by their words alone.",
            file=sys.stderr,
        )
        return None


def _fetch(name: str, models: Path) -> tuple[Path, Path]:
    """The network is used only while a file is missing."""
    folder = models / name.replace("/", "--")
    model = next((folder / file for file in _MODEL_FILES if (folder / file).is_file()), None)
    if not (model and (folder / "tokenizer.json").is_file()):
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
        from huggingface_hub.errors import EntryNotFoundError

        get_hf_file_metadata(hf_hub_url(name, "tokenizer.json"))  # with no network, a download would retry for long
        hf_hub_download(name, "tokenizer.json", local_dir=folder)
        try:
            model = Path(hf_hub_download(name, _MODEL_FILES[0], local_dir=folder))
        except EntryNotFoundError:
            model = Path(hf_hub_download(name, _MODEL_FILES[1], local_dir=folder))
    return model, folder / "tokenizer.json"
