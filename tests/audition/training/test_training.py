"""Trains small models from eSpeak's voices and made-up sounds."""

import shutil

import numpy as np
import pytest
import soundfile

from audition.errors import AuditionError
from audition.expectation import Expectation
from audition.features.analysis import analyse
from audition.features.network_input import DIMENSIONS
from audition.heard import Sound
from audition.hearing import Choices, Hearing
from audition.mft.network import SPLICE
from audition.models import load_models
from audition.sound_judge import SoundJudge
from audition.training import network_trainer, pipeline
from audition.training.acoustic import Recipe
from audition.training.manifest import read_manifests
from audition.training.tying import tie_states
from audition.units import RATE
from tests.speech import hiss, knock, say, scene

WORDS = ["coffee", "sandwich", "lemonade", "biscuit", "yes", "no"]


def laugh(seed):
    return np.tile(scene(say("ha", "en-us+f4", 250 + seed), 0.05, noise=-80), 4)


def cough(seed):
    return np.tile(np.convolve(knock(seed), np.hanning(12) / 4), 2)


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    folder, rng, rows = tmp_path_factory.mktemp("corpus"), np.random.default_rng(0), ["path,label,transcript"]

    def add(label, signal, transcript=""):
        soundfile.write(folder / f"{len(rows)}.wav", scene(0.2, signal, 0.2, noise=-75), RATE)
        rows.append(f"{len(rows)}.wav,{label},{transcript}")

    for number in range(40):
        text, child = " ".join(rng.choice(WORDS, 3)), number % 2
        add("child" if child else "adult", say(text, "en-us+f4" if child else "en-us", 130 + number), text)
    for number in range(12):
        add("laughter", laugh(number))
        add("coughing", cough(number))
        add("noise", knock(number))
    add("ambience", hiss(10, -30))
    (folder / "manifest.csv").write_text("\n".join(rows))
    return folder / "manifest.csv"


@pytest.fixture(scope="module")
def trained(manifest, tmp_path_factory):
    """Interrupted in its third epoch, then run again."""
    folder, epochs, train_epoch = tmp_path_factory.mktemp("trained"), [], network_trainer.train_epoch

    def counted(network, optimiser, *others):
        epochs.append(int(optimiser.epochs_done))
        if epochs == [0, 1, 2]:
            raise KeyboardInterrupt
        return train_epoch(network, optimiser, *others)

    arguments = [manifest], folder / "models", Recipe(states=130, mixtures=2, width=32, epochs=12), folder, print
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(network_trainer, "train_epoch", counted)
        patch.setattr(pipeline, "load_second_pass", lambda *_: None)
        with pytest.raises(KeyboardInterrupt):
            pipeline.train_models(*arguments)
        pipeline.train_models(*arguments)
    return folder / "models", epochs


def test_training_goes_on_where_it_stopped(trained):
    assert trained[1] == [0, 1, 2, *range(2, 12)]


def test_a_minute_of_speech_teaches_most_of_six_words(trained, tmp_path):
    models, expectation = load_models(trained[0]), Expectation([(0, 1, word, 1 / 6) for word in WORDS], {1: 1.0})
    hearing = Hearing(models, expectation, tmp_path, Choices("mft"), pytest.fail)
    right = [
        hearing.decoded(models.scorer().finish(analyse(scene(0.6, say(word), 0.3, noise=noise))).scores)
        .best(1)[0]
        .words
        == (word,)
        for word in WORDS
        for noise in (-55, -50, -45)
    ]
    assert np.mean(right) > 0.6, right  # a guess gets a sixth


@pytest.mark.parametrize("features", ["network", "paper"])
def test_the_trained_rejectors_tell_speech_from_a_knock(trained, features):
    judge = SoundJudge(load_models(trained[0]), None, features)
    assert judge.classify(scene(0.4, say("lemonade sandwich"), 0.3, noise=-50)).sound == Sound.ADULT
    assert not judge.classify(scene(0.4, knock(99), 0.3, noise=-50)).accepted


def test_a_version_is_named_by_its_content_and_damage_is_reported(trained, tmp_path):
    copy = shutil.copytree(trained[0], tmp_path / "copy")
    assert load_models(copy).version == load_models(trained[0]).version
    (copy / "model.json").write_text((copy / "model.json").read_text().replace("0.05", "0.07"))
    assert load_models(copy).version != load_models(trained[0]).version
    (copy / "network.npz").write_bytes((copy / "network.npz").read_bytes()[:999])
    with pytest.raises(AuditionError, match="damaged"):
        load_models(copy)


def test_models_are_never_overwritten(kiosk, manifest, trained):
    done = kiosk("train", manifest, "--out", trained[0])
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "is not empty" in done.stderr


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("gone.wav,adult,hi", "row 79: there is no file"),
        ("1.wav,dog,", "row 79: the label 'dog'"),
        ("1.wav,adult,a,b", "quotes"),
    ],
)
def test_a_bad_row_is_named(manifest, row, cause):
    bad = manifest.with_name("bad.csv")
    bad.write_text(f"{manifest.read_text()}\n{row}")
    with pytest.raises(AuditionError, match=cause):
        read_manifests([bad])


def test_only_the_train_split_is_read(manifest):
    extra = manifest.with_name("extra.csv")
    extra.write_text("\ufeffPath, Label ,Split\r\n\r\n1.wav,Adult,test\r\n2.wav,Child,Train\r\n")
    assert [entry.path.name for entry in read_manifests([manifest, extra])[77:]] == ["2.wav"]


def test_the_gradient_is_the_slope_of_the_loss():
    rng = np.random.default_rng(0)
    shape = network_trainer.initial_network(rng, 8, 5)
    weights = network_trainer.start(shape).weights.astype(float)
    batch = rng.normal(size=(20, 2, SPLICE * DIMENSIONS)), rng.integers(5, size=(20, 2))
    loss, slope = network_trainer.gradient(network_trainer.with_weights(shape, weights), *batch)
    for step in rng.normal(0, 1e-7, (5, len(weights))):
        moved, _ = network_trainer.gradient(network_trainer.with_weights(shape, weights + step), *batch)
        assert moved - loss == pytest.approx(slope @ step, rel=1e-2)


def test_tying_splits_a_state_by_the_context_that_changes_its_sound():
    rng = np.random.default_rng(0)
    contexts = np.column_stack([np.zeros((3000, 2), int), rng.integers(3, size=(3000, 2))])
    tying = tie_states(contexts, rng.normal(size=(3000, 2)) + 5 * (contexts[:, 3:] == 1), 4 + 41 * 3 + 1)
    assert tying[0, 0, 0, 0] == tying[0, 0, 2, 2] != tying[0, 0, 0, 1] == tying[0, 0, 2, 1]
