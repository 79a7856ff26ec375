"""The acoustic model's training, stage by stage. Each stage leaves a file, from which a later run goes on."""

import dataclasses
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rich.progress import Progress

from audition import english
from audition.archive import load_record, save_record
from audition.errors import AuditionError
from audition.features.analysis import analyse
from audition.features.network_input import NetworkInput
from audition.mft.alignment import Chain
from audition.mft.gmm_hmm import STATES_PER_PHONE, GmmHmm
from audition.mft.lexicon import Lexicon
from audition.mft.network import StateNetwork, log_posteriors
from audition.training import examples, network_trainer
from audition.training.bootstrap import ROUNDS, Utterance, bootstrap
from audition.training.halls import Clip
from audition.training.mixtures import fit_states
from audition.units import HOP, Integers


@dataclass(frozen=True)
class Recipe:
    states: int = 1200
    mixtures: int = 16
    width: int = 256
    epochs: int = 14


@dataclass(frozen=True)
class _Alignment:
    tying: Integers
    states: Integers  # of every utterance, end to end


class AcousticTrainer:
    def __init__(self, clips: Sequence[Clip], recipe: Recipe, work: Path, pool: Executor, progress: Progress) -> None:
        self._clips, self._recipe, self._work, self._pool, self._progress = clips, recipe, work, pool, progress
        words = [english.spoken_words(clip.entry.transcript) for clip in clips]
        lexicon = Lexicon(work).pronounce({word for sentence in words for word in sentence})
        self._speech: list[tuple[Clip, Chain]] = []
        for clip, sentence in zip(clips, words, strict=True):
            if len(clip.signal) // HOP < STATES_PER_PHONE * sum(len(lexicon[word][0]) for word in sentence):
                raise AuditionError(f"{clip.entry.path}: too short to hold its transcript")
            if sentence:
                self._speech.append((clip, Chain.of([lexicon[word] for word in sentence])))
        events = [clip for clip in clips if clip.entry.label in examples.EVENT_STATES and not clip.entry.held_out]
        self._events = [examples.aligned_event(clip) for clip in events]

    def train(self) -> tuple[GmmHmm, StateNetwork]:
        first = self._first_alignment()
        network, alignment = self._network(first)
        file = self._work / "mixtures.npz"
        if not file.exists():
            task = self._progress.add_task("Fitting mixtures", total=1)
            seed, aligned = self._recipe.epochs, self._aligned(alignment)
            features, states = examples.epoch_examples(seed, aligned, self._clips, examples.for_mixtures, self._pool)
            save_record(file, fit_states(first.tying, features, states, self._recipe.mixtures))
            self._progress.advance(task)
        return load_record(file, GmmHmm), network

    def _first_alignment(self) -> _Alignment:
        file = self._work / "alignment.npz"
        if not file.exists():
            task = self._progress.add_task("Aligning transcripts", total=ROUNDS)
            utterances = list(self._pool.map(lambda pair: Utterance(analyse(pair[0].signal), pair[1]), self._speech))
            tying, paths = bootstrap(utterances, self._recipe.states, self._pool, lambda: self._progress.advance(task))
            states = [chain.states(tying)[path] for (_, chain), path in zip(self._speech, paths, strict=True)]
            save_record(file, _Alignment(tying, np.concatenate(states)))
        return load_record(file, _Alignment)

    def _second_alignment(self, tying: Integers, network: StateNetwork) -> _Alignment:
        """The half-trained network aligns better than the mixtures that taught it."""

        def align(pair: tuple[Clip, Chain]) -> Integers:
            clip, chain = pair
            scores = log_posteriors(network, NetworkInput().push(analyse(clip.signal))) - network.log_priors
            states = chain.states(tying)
            return states[chain.align(scores, states)[1]]

        file = self._work / "realignment.npz"
        if not file.exists():
            save_record(file, _Alignment(tying, np.concatenate(list(self._pool.map(align, self._speech)))))
        return load_record(file, _Alignment)

    def _aligned(self, alignment: _Alignment) -> list[examples.Aligned]:
        states = np.split(alignment.states, np.cumsum([len(clip.signal) // HOP for clip, _ in self._speech])[:-1])
        pairs = zip(self._speech, states, strict=True)
        return [examples.Aligned(clip.signal, part).trimmed() for (clip, _), part in pairs] + self._events

    def _network(self, alignment: _Alignment) -> tuple[StateNetwork, _Alignment]:
        file, epochs, count = self._work / "network.npz", self._recipe.epochs, int(alignment.tying.max()) + 1
        network = network_trainer.initial_network(np.random.default_rng(0), self._recipe.width, count)
        optimiser = load_record(file, network_trainer.Optimiser) if file.exists() else network_trainer.start(network)
        network = network_trainer.with_weights(network, optimiser.weights)
        task = self._progress.add_task("Training the network", total=epochs, completed=int(optimiser.epochs_done))
        while True:
            epoch = int(optimiser.epochs_done)
            if epoch > epochs // 4:
                alignment = self._second_alignment(alignment.tying, _with_priors(network, self._aligned(alignment)))
            aligned = self._aligned(alignment)
            if epoch >= epochs:
                return _with_priors(network, aligned), alignment
            batch = examples.epoch_examples(epoch, aligned, self._clips, examples.for_network, self._pool)
            loss = network_trainer.train_epoch(
                network, optimiser, batch, epochs, self._pool, lambda share: self._progress.advance(task, share)
            )
            save_record(file, optimiser)
            self._progress.console.print(f"Epoch {epoch + 1} of {epochs}: cross entropy {loss:.3f}")


def _with_priors(network: StateNetwork, aligned: Sequence[examples.Aligned]) -> StateNetwork:
    counts = np.bincount(np.concatenate([part.states for part in aligned]), minlength=len(network.log_priors)) + 10
    return dataclasses.replace(network, log_priors=np.log(counts / counts.sum()).astype(np.float32))
