from functools import cache

import numpy as np
import pytest
from scipy.signal import fftconvolve

from audition.archive import save_record
from audition.array.gomez.dereverberator import Dereverberator
from audition.array.gomez.equaliser import fit_equaliser
from audition.array.gomez.radial import Response, decay_response, fit_radial_gain
from audition.array.gomez.room_model import CANDIDATE_METRES, FILE_NAME, Spot, fit_room_model
from audition.array.gomez.subtraction import fit_band_weights
from audition.array.music import FRAMING
from audition.array.online_separation import Separated
from audition.array.stft import power
from audition.array.sweep import reverberation_time
from audition.errors import AuditionError
from audition.units import RATE
from tests.rooms import front_end, image, likeness, listen, mixture, voice

RT60 = 0.6


def hall(metres, seed=0):
    """The direct sound falls with distance; the tail does not."""
    time = np.arange(int(RT60 * RATE)) / RATE
    response = 0.012 * np.random.default_rng(seed).standard_normal(len(time)) * 1000 ** (-time / RT60)
    response[0] = 1 / metres
    return response


@cache
def model():
    speech = np.concatenate([np.pad(voice(n), RATE // 5) for n in range(1, 5)])
    return fit_room_model({Spot(metres, 0): hall(metres) for metres in (0.5, 1, 2)}, RT60, speech)


def dereverberate(metres):
    wet = FRAMING.analyse(fftconvolve(np.pad(voice(0), (0, RATE)), hall(metres, seed=1)))
    noise = np.broadcast_to(1e-3 * power(wet).mean(axis=0), wet.shape)
    dereverberator = Dereverberator(model())
    dry, _ = dereverberator.push(Separated(wet, noise, 0 * noise, 0))
    return wet, dry, CANDIDATE_METRES[dereverberator.candidate]


def test_the_radial_fit_recovers_its_law_and_predicts_a_distance_not_measured():
    assert fit_radial_gain([0.5, 1, 2.5], [3 / 0.5 + 1, 3 / 1 + 1, 3 / 2.5 + 1]) == pytest.approx((3, 1))
    slope, offset = model().alphas
    assert slope / 1.4 + offset == pytest.approx(Response.split(hall(1.4, seed=1)).mean_amplitude(), rel=0.1)


def test_the_decay_of_the_baseline_has_the_reverberation_time():
    response = decay_response(0.5)
    assert reverberation_time((response.early + response.late)[:, None]) == pytest.approx(0.5, rel=0.05)


def test_likelihood_tells_near_from_far():
    assert dereverberate(0.5)[2] <= 1 and dereverberate(3)[2] >= 2


def test_subtraction_takes_the_tail_and_leaves_the_speech():
    wet, dry, _ = dereverberate(2)
    end = len(voice(0)) // FRAMING.hop
    assert power(dry[end + 5 :]).sum() < 0.6 * power(wet[end + 5 :]).sum()
    assert power(dry[:end]).sum() > 0.7 * power(wet[:end]).sum()


def test_band_weights_and_equaliser_recover_a_colouring():
    estimate = np.random.default_rng(0).exponential(size=(100, len(FRAMING.frequencies)))
    step, tilt = np.where(FRAMING.frequencies < 1000, 2, 0.5), 3 / (1 + FRAMING.frequencies / 1500)
    assert np.allclose(fit_band_weights(estimate, estimate * step), step)
    assert np.allclose(fit_equaliser(estimate, estimate * tilt), tilt, rtol=0.15)


def test_the_pipeline_hears_a_distant_talker_better_than_one_microphone(tmp_path):
    save_record(tmp_path / FILE_NAME, model())
    scene = mixture((1, image(voice(1), -30, metres=2.5, rt60=0.6)))
    spell = max(listen(scene, pipeline="gomez", data=tmp_path), key=lambda spell: len(spell.heard))
    assert spell.heard[-1][1] == pytest.approx(-30, abs=5)
    assert likeness(spell.signal, spell.start, voice(1), 1) > likeness(scene[:, 0], 0, voice(1), 1) + 0.05


def test_a_missing_or_damaged_calibration_says_what_to_do(tmp_path):
    with pytest.raises(AuditionError, match="kiosk calibrate` first"):
        front_end(pipeline="gomez", data=tmp_path)
    (tmp_path / FILE_NAME).write_text("oops")
    with pytest.raises(AuditionError, match="damaged"):
        front_end(pipeline="gomez", data=tmp_path)
