"""All that Gomez et al. fit offline, from a few measured responses and some clean speech."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from scipy.signal import fftconvolve

from audition.archive import load_record
from audition.array.gomez.equaliser import fit_equaliser
from audition.array.gomez.radial import Response, decay_response, fit_radial_gain, radial_gain
from audition.array.gomez.selection import fit_candidates
from audition.array.gomez.subtraction import LateEstimator, fit_band_weights
from audition.array.music import FRAMING
from audition.array.stft import Spectra, power
from audition.errors import AuditionError
from audition.units import Degrees, Floats, Frames, Seconds, Signal

FILE_NAME = "calibration.npz"
CANDIDATE_METRES = 1 / (0.25 * np.arange(1, 9))  # steps of k delta in 1 / r: from 4 m to 0.5 m


@dataclass(frozen=True)
class Spot:
    metres: float
    azimuth: Degrees


@dataclass(frozen=True)
class RoomModel:
    rt60: Seconds
    alphas: Floats  # of Eq. 4
    decay_weights: Floats  # (bin,): the band weights when only the reverberation time is known
    band_weights: Floats  # (candidate, bin)
    azimuths: Floats
    equalisers: Floats  # (azimuth, candidate, bin)
    mixture_weights: Floats  # (mixture,)
    means: Floats  # (candidate, mixture, feature)
    variances: Floats


def fit_room_model(responses: dict[Spot, Signal], rt60: Seconds, speech: Signal) -> RoomModel:
    """Each response is the one heard through a beam towards its spot."""
    parts = {spot: Response.split(response) for spot, response in responses.items()}
    alphas = fit_radial_gain([spot.metres for spot in parts], [part.mean_amplitude() for part in parts.values()])
    gains = radial_gain(alphas, CANDIDATE_METRES)

    def through(response: Signal) -> Spectra:
        return FRAMING.analyse(fftconvolve(speech, response)[: len(speech)])

    def examples(response: Response, early_gains: Floats) -> list[tuple[Frames, Frames, Frames]]:
        """Eqs. 3 and 7: the power of the reverberant speech, and its late part as estimated and as it truly is."""
        early, late = through(response.early), through(response.late)
        levels = [power(gain * early + late) for gain in early_gains]
        return [(level, LateEstimator(rt60).push(level), power(late)) for level in levels]

    # At each azimuth the reference is the response measured nearest to one metre; the one most in front leads.
    nearest_last = sorted(parts, key=lambda spot: -abs(np.log(spot.metres)))
    references = dict(sorted({s.azimuth: parts[s] for s in nearest_last}.items(), key=lambda item: abs(item[0])))
    candidates = [examples(response, gains / response.mean_amplitude()) for response in references.values()]
    [(_, decay_estimate, decay_late)] = examples(decay_response(rt60), np.ones(1))
    weights, means, variances = fit_candidates(power(FRAMING.analyse(speech)), [level for level, _, _ in candidates[0]])
    return RoomModel(
        rt60=rt60,
        alphas=np.array(alphas),
        decay_weights=fit_band_weights(decay_estimate, decay_late),
        band_weights=np.array([fit_band_weights(estimate, late) for _, estimate, late in candidates[0]]),
        azimuths=np.array(list(references), float),
        equalisers=np.array([[fit_equaliser(estimate, late) for _, estimate, late in row] for row in candidates]),
        mixture_weights=weights,
        means=means,
        variances=variances,
    )


def load_room_model(data: Path | None) -> RoomModel:
    if data is None or not (data / FILE_NAME).exists():
        raise AuditionError("the gomez pipeline needs the room's responses: run `kiosk calibrate` first")
    try:
        return load_record(data / FILE_NAME, RoomModel)
    except (OSError, EOFError, ValueError, TypeError, BadZipFile) as error:
        raise AuditionError(f"{data / FILE_NAME} is damaged: run `kiosk calibrate` again") from error
