"""Trains the state network by cross entropy.

Matrices move along their orthogonalised momentum (Muon, Jordan et al. 2024). With plain Adam, two fifths of the units
of this unnormalised network die.
"""

import dataclasses
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
from numpy.random import Generator

from audition.features.network_input import DIMENSIONS
from audition.mft.network import DELAY, DILATIONS, SPLICE, STRIDE, StateNetwork, bypass_tap
from audition.units import Floats, Frames, Integers

_TRAINED = ("entry", "expand", "expand_bias", "project", "exit", "exit_bias")
_CHUNK = 96  # steps
_LANES = 8  # chunks run together
_BATCHES = 6  # of them in one update
_PEAK_RATE = 7e-4  # the root mean square of a weight's step
_DECAY = 0.3
_MOMENTUM = 0.9


@dataclass(frozen=True)
class Optimiser:
    """The trained arrays end to end, with their momentum."""

    weights: Floats
    velocity: Floats
    epochs_done: Integers


def initial_network(rng: Generator, width: int, states: int) -> StateNetwork:
    def normal(*shape: int, gain: float) -> Floats:
        return rng.standard_normal(shape, np.float32) * np.float32(gain / np.sqrt(shape[-2]))

    blocks, inner = len(DILATIONS), width * 3 // 2
    return StateNetwork(
        entry=normal(SPLICE * DIMENSIONS, width, gain=1),
        expand=normal(blocks, 3 * width, inner, gain=1),
        expand_bias=np.zeros((blocks, inner), np.float32),
        project=normal(blocks, inner, width, gain=0.3),
        exit=normal(width, states, gain=0.3),
        exit_bias=np.zeros(states, np.float32),
        log_priors=np.zeros(states, np.float32),
    )


def start(network: StateNetwork) -> Optimiser:
    weights = np.concatenate([getattr(network, name).ravel() for name in _TRAINED])
    return Optimiser(weights, np.zeros_like(weights), np.zeros((), int))


def with_weights(network: StateNetwork, weights: Floats) -> StateNetwork:
    """A network of the same shape whose arrays are views into `weights`."""
    shapes = [getattr(network, name).shape for name in _TRAINED]
    parts = np.split(weights, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
    return dataclasses.replace(network, **{n: p.reshape(s) for n, p, s in zip(_TRAINED, parts, shapes, strict=True)})


def gradient(network: StateNetwork, spliced: Floats, targets: Integers) -> tuple[float, Floats]:
    """Mean cross entropy of (step, lane) `targets`, and its gradient laid out as `Optimiser.weights`."""
    steps, lanes = targets.shape
    run, rows = network.forward(spliced, network.silent_history(lanes)), np.arange(targets.size)
    error = np.exp(run.logits - run.logits.max(1, keepdims=True)) + np.float32(1e-12)  # no subnormals: they are slow
    error /= error.sum(1, keepdims=True)
    loss = -np.log(error[rows, targets.ravel()]).mean()
    error[rows, targets.ravel()] -= 1
    error /= targets.size

    flat = np.empty(sum(getattr(network, name).size for name in _TRAINED), error.dtype)
    slope = with_weights(network, flat)
    np.matmul(run.hidden[-1].T, error, out=slope.exit)
    slope.exit_bias[:] = error.sum(0)
    back = error @ network.exit.T
    for block in reversed(range(len(DILATIONS))):
        np.matmul(run.inner[block].T, back, out=slope.project[block])
        inner = back @ network.project[block].T
        inner *= run.inner[block] > 0
        np.matmul(run.taps[block].T, inner, out=slope.expand[block])
        slope.expand_bias[block] = inner.sum(0)
        tapped = inner @ network.expand[block].T
        tapped[:, bypass_tap(block, network.width)] += back
        oldest, middle, newest = np.split(tapped, 3, axis=1)
        lag, back = DILATIONS[block] * lanes, newest.copy()
        back[:-lag] += middle[lag:]
        back[: -2 * lag] += oldest[2 * lag :]
    np.matmul(spliced.reshape(steps * lanes, -1).T, back, out=slope.entry)
    return float(loss), flat


def train_epoch(
    network: StateNetwork,
    optimiser: Optimiser,
    examples: tuple[Frames, Integers],
    epochs: int,
    pool: Executor,
    advance: Callable[[float], None],
) -> float:
    """One pass over inputs laid end to end and their states. `network` views the optimiser's weights."""
    features, states = examples
    epoch, span = int(optimiser.epochs_done), _CHUNK * STRIDE
    batches = int(np.clip(len(states) // (100 * _LANES * span), 1, _BATCHES))  # little data takes smaller updates
    updates = max(len(states) // (batches * _LANES * span), 1)
    starts = (
        np.random.default_rng(epoch).permutation(updates * batches * _LANES).reshape(updates, batches, _LANES) * span
    )

    def batch_gradient(chunk_starts: Integers) -> tuple[float, Floats]:
        newest = chunk_starts + STRIDE * np.arange(_CHUNK)[:, None]
        spliced = features.take(newest[..., None] + np.arange(1 - SPLICE, 1), axis=0, mode="wrap")
        return gradient(network, spliced.reshape(_CHUNK, _LANES, -1), states.take(newest - DELAY, mode="wrap"))

    losses: list[float] = []
    for update, update_starts in enumerate(starts):
        batch_losses, slopes = zip(*pool.map(batch_gradient, update_starts), strict=True)
        slope = reduce(np.add, slopes)
        optimiser.velocity[:] = _MOMENTUM * optimiser.velocity + slope
        direction = with_weights(network, slope + _MOMENTUM * optimiser.velocity)
        done = (epoch + update / updates) / epochs
        rate = _PEAK_RATE * min((done + 1e-3) / 0.01, 1, (1 - done) / 0.8)
        list(pool.map(partial(_descend, rate), _layers(network), _layers(direction)))
        losses += batch_losses
        advance(1 / updates)
    optimiser.epochs_done[...] += 1
    return float(np.mean(losses))


def _layers(network: StateNetwork) -> list[Floats]:
    return [*network.expand, *network.project, network.entry, network.exit, *network.expand_bias, network.exit_bias]


def _descend(rate: float, weights: Floats, direction: Floats) -> None:
    step = direction / (np.linalg.norm(direction) + np.float32(1e-12))
    if step.ndim == 2:
        wide = step if len(step) < step.shape[1] else step.T
        for _ in range(5):  # Newton-Schulz: drives every singular value towards 1
            square = wide @ wide.T
            wide = 3.4445 * wide + (2.0315 * (square @ square.T) - 4.775 * square) @ wide
        step = wide if len(step) < step.shape[1] else wide.T
    weights *= 1 - rate * _DECAY
    weights -= step * float(rate * np.sqrt(max(step.shape)))
