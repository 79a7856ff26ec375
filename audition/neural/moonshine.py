"""Moonshine (Jeffries et al. 2024) on ONNX Runtime: encode an input once, then ask about any beginnings of text."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from audition.errors import AuditionError
from audition.neural.fetch import built_model
from audition.runtime import session
from audition.units import RATE, Floats, Frames, Signal

type Tokens = tuple[int, ...]

BEGIN, END = 1, 2
STEP = 384  # samples between the encoder's frames
_SHORTEST = RATE // 4
_PEAK = 0.5


class Moonshine:
    def __init__(self, name: str, cache: Path) -> None:
        self.name, folder = name, built_model(name, cache)
        try:
            self._load(folder)
        except AuditionError:
            shutil.rmtree(folder, ignore_errors=True)
            self._load(built_model(name, cache))

    def _load(self, folder: Path) -> None:
        try:
            self._encoder, self._memory = session(folder / "encoder.onnx"), session(folder / "memory.onnx")
            self._decoder = session(folder / "decoder.onnx")
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        except Exception as error:  # neither library's errors share a narrower base
            raise AuditionError(f"{folder} is damaged; `kiosk fetch` builds it again") from error

    def encode(self, signal: Signal) -> Frames:
        """(frame, width). The first layer saturates, so gain would matter if it were not evened out."""
        padded = np.pad(signal, (0, max(_SHORTEST - len(signal), 0)))
        values = (padded * (_PEAK / (np.abs(padded).max() + 1e-9))).astype(np.float32)
        return np.asarray(self._encoder.run(None, {"input_values": values[None]})[0][0])

    def text_tree(self, states: Frames) -> TextTree:
        names = [output.name for output in self._memory.get_outputs()]
        return TextTree(self._decoder, dict(zip(names, self._memory.run(None, {"states": states}), strict=True)))


class TextTree:
    """The beginnings of text that have been read against one input. None is read twice."""

    def __init__(self, decoder: onnxruntime.InferenceSession, memory: dict[str, Floats]) -> None:
        self._decoder, self._memory = decoder, memory
        self._pasts = [f"past_{output.name}" for output in decoder.get_outputs()[1:]]
        empty = {name: value[..., :0] if "keys" in name else value[:, :0] for name, value in memory.items()}
        self._past = {name: empty[name.replace("past", "memory")] for name in self._pasts}
        self._lineage: dict[Tokens, list[int]] = {(): []}
        self.following: dict[Tokens, Floats] = {}  # the log probability of each token after these

    def read(self, beginnings: Iterable[Tokens]) -> None:
        """Fill in `following` for these and their own beginnings, in one call of the decoder."""
        new: list[Tokens] = []
        for tokens in beginnings:
            known = len(tokens)
            while tokens[:known] not in self._lineage:
                known -= 1
            for length in range(known + 1, len(tokens) + 1):
                self._lineage[tokens[:length]] = [*self._lineage[tokens[: length - 1]], len(self._lineage) - 1]
                new.append(tokens[:length])
        if not new:
            return
        mask = np.full((len(new), len(self._lineage) - 1), -1e9, np.float32)
        for row, tokens in zip(mask, new, strict=True):
            row[self._lineage[tokens]] = 0
        step = {
            "tokens": np.array([t[-1] for t in new]),
            "positions": np.array([len(t) - 1 for t in new]),
            "mask": mask,
        }
        following, *past = self._decoder.run(None, step | self._memory | self._past)
        self._past = dict(zip(self._pasts, past, strict=True))
        self.following.update(zip(new, following, strict=True))
