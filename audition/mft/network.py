"""A small time-delay network that scores the HMM's tied states from half a second of context.

It steps every third frame. Recognition runs the three phases side by side, which gives a score for every frame.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from audition.runtime import Product
from audition.units import Floats, Frames

STRIDE = 3
SPLICE = 5  # frames that the first layer sees
DILATIONS = (1, 1, 1, 2, 3, 2)  # steps between the three taps of each block
CENTRED_BLOCKS = 3  # these look one step ahead; the others only back
DELAY = SPLICE // 2 + STRIDE * CENTRED_BLOCKS  # frames


def splice(rows: Frames) -> Frames:
    """Each run of SPLICE rows as one."""
    return sliding_window_view(rows, (SPLICE, rows.shape[1])).reshape(len(rows) - SPLICE + 1, -1)


def taps(padded: Floats, dilation: int) -> Floats:
    """(step, lane, 3 * width), oldest tap first, from (2 * dilation + step, lane, width)."""
    return np.concatenate([padded[: -2 * dilation], padded[dilation:-dilation], padded[2 * dilation :]], axis=2)


def bypass_tap(block: int, width: int) -> slice:
    """The tap that a block's output is added to."""
    tap = 1 if block < CENTRED_BLOCKS else 2
    return slice(tap * width, (tap + 1) * width)


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(-1, keepdims=True)))


@dataclass(frozen=True)
class Activations:
    """What one forward run computed; rows are (step, lane) flattened."""

    taps: list[Floats]
    inner: list[Floats]
    hidden: list[Floats]  # before the first block and after each
    logits: Floats


@dataclass(frozen=True)
class StateNetwork:
    entry: Floats  # (SPLICE * feature, width)
    expand: Floats  # (block, 3 * width, inner)
    expand_bias: Floats  # (block, inner)
    project: Floats  # (block, inner, width)
    exit: Floats  # (width, state)
    exit_bias: Floats  # (state,)
    log_priors: Floats  # (state,)

    @property
    def width(self) -> int:
        return len(self.exit)

    def silent_history(self, lanes: int) -> list[Floats]:
        return [np.zeros((2 * dilation, lanes, self.width), np.float32) for dilation in DILATIONS]

    @property
    def _matrices(self) -> list[Floats]:
        """In the order of their use."""
        return [self.entry, *(m for block in zip(self.expand, self.project, strict=True) for m in block), self.exit]

    @cached_property
    def products(self) -> list[Product]:
        return [Product(matrix) for matrix in self._matrices]

    def forward(self, spliced: Floats, history: list[Floats], quick: bool = False) -> Activations:
        """Run (step, lane, SPLICE * feature) on from `history`, which is brought up to date.

        `quick` is in 8 bits, for weights that no longer change.
        """
        steps, lanes = spliced.shape[:2]
        exact = (matrix.__rmatmul__ for matrix in self._matrices)
        products: Iterator[Callable[[Floats], Floats]] = iter(self.products) if quick else exact
        hidden: list[Floats] = [next(products)(spliced.reshape(steps * lanes, -1))]
        all_taps: list[Floats] = []
        inner: list[Floats] = []
        for block, dilation in enumerate(DILATIONS):
            padded = np.concatenate([history[block], hidden[-1].reshape(steps, lanes, -1)])
            history[block] = padded[-2 * dilation :]
            all_taps.append(taps(padded, dilation).reshape(steps * lanes, -1))
            inner.append(np.maximum(next(products)(all_taps[-1]) + self.expand_bias[block], 0))
            hidden.append(next(products)(inner[-1]) + all_taps[-1][:, bypass_tap(block, self.width)])
        return Activations(all_taps, inner, hidden, next(products)(hidden[-1]) + self.exit_bias)


class NetworkStream:
    """One input's run. Each frame in gives one out, which describes the frame DELAY before it."""

    def __init__(self, network: StateNetwork) -> None:
        self._network = network
        self._history = network.silent_history(STRIDE)
        self._rows: Frames | None = None

    def push(self, features: Frames) -> Activations:
        """Takes a multiple of STRIDE frames."""
        rows = np.vstack([features[:1].repeat(SPLICE - 1, 0) if self._rows is None else self._rows, features])
        self._rows = rows[1 - SPLICE :]
        spliced = splice(rows).reshape(len(features) // STRIDE, STRIDE, -1)
        self._history = list(self._history)  # a copy of this stream keeps its own
        return self._network.forward(spliced, self._history, quick=True)


def log_posteriors(network: StateNetwork, features: Frames) -> Frames:
    """(frame, state) for a whole input, in step with its frames."""
    padding = DELAY + -(len(features) + DELAY) % STRIDE
    logits = NetworkStream(network).push(np.vstack([features, features[-1:].repeat(padding, 0)])).logits
    return log_softmax(logits[DELAY : DELAY + len(features)])
