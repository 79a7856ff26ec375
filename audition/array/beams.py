"""The default separator: spatial masks, then one beam for each talker, which learn from the sound they separate."""

from collections.abc import Sequence

import numpy as np

from audition.array.cacgmm import SpatialMixture
from audition.array.geometry import Geometry, turn
from audition.array.history import History
from audition.array.kernels import add_covariances, add_projections, each_frame
from audition.array.mvdr import Mvdr
from audition.array.planes import Planes, no_triangles, plane_power, to_complex, to_planes
from audition.array.stft import TINY, Complex, Framing
from audition.array.tracker import Track
from audition.units import HOP, Degrees, Floats, Samples

COARSE = Framing(8 * HOP, 4 * HOP)  # for the live streams, which need only show when someone talks
FINE = Framing(8 * HOP, 2 * HOP)
FREQUENCIES = FINE.frequencies[:-1]  # the last carries nothing, and without it the bins fill whole registers
DRIFT: Degrees = 3.0  # that a talker may move from where their beam was begun
SPEECH_BAND = FINE.band(200, 6000)
EMPHASIS = 1 / (FREQUENCIES[SPEECH_BAND].astype(np.float32) + 500)  # roughly equal weight for each mel
EMPHASIS /= EMPHASIS.sum()
LEAST_SHARE = 0.35  # of a beam's sound that is its talker's own
LEAST_CONTRAST = 0.9  # against the beam's usual residue
LEAST_GAIN = 0.4
RANGE = 2e-3  # below a talker's loudest, sound is the room's tail


def beam_spectra(history: History, framing: Framing, start: Samples, end: Samples) -> Planes:
    """(frame, microphone). A few frames at a time, so that the transform's arrays stay in the cache."""
    planes = np.empty(((end - start) // framing.hop, history.channels, 2, len(FREQUENCIES)), np.float32)
    for first in range(0, len(planes), 16):
        piece, at = planes[first : first + 16], start + first * framing.hop
        to_planes(history.spectra(framing, at, at + len(piece) * framing.hop)[:, :-1].mT, into=piece)
    return planes


class Beams:
    def __init__(self, geometry: Geometry, tracks: Sequence[Track], framing: Framing) -> None:
        self._stride = COARSE.hop // framing.hop  # frames between would tell the mixture nothing new
        self._azimuths = {track.talker: track.azimuth for track in tracks}
        self.talkers = list(self._azimuths)
        steering = geometry.steering(FREQUENCIES, [t.azimuth for t in tracks], [t.elevation for t in tracks])
        paths = to_planes(steering.transpose(1, 2, 0))
        self._mixture, self._mvdr = SpatialMixture(paths, geometry.diffuse(FREQUENCIES)), Mvdr(paths)
        self._covariances = no_triangles(len(tracks) + 1, len(geometry), len(FREQUENCIES))
        self._foreign = np.ones((len(tracks), len(FREQUENCIES)), np.float32)  # frames learnt that were not the talker's
        self._weights, self._residue = paths, self._foreign
        self._loudest = np.zeros(
            (1, len(tracks), len(EMPHASIS)), np.float32
        )  # the own power in each one's loudest frame

    def follow(self, tracks: Sequence[Track]) -> bool:
        """Whether there is a beam for each of these, about where they are now."""
        return all(self.has(t) and abs(turn(self._azimuths[t.talker], t.azimuth)) <= DRIFT for t in tracks)

    def has(self, track: Track) -> bool:
        return track.talker in self._azimuths

    def separate(self, spectra: Planes, learn: bool = True) -> tuple[Complex, Floats]:
        """The outputs (talker, frame, bin), and a clarity (frame, talker) that is above 1 where one surely sounds.

        Beams separate much better what they were fitted to, so they learn from it first.
        """
        rows = each_frame(spectra)
        if learn:
            self._mixture.learn(spectra, rows[:: self._stride])
        masks = self._mixture.masks(spectra)
        if learn:
            add_covariances(self._covariances, spectra, rows, masks)
            self._foreign += len(masks) - masks[:, :-1].sum(axis=0)
            self._weights, passed = self._mvdr.weights(self._covariances)
            self._residue = passed / self._foreign + np.float32(TINY)
        outputs = np.zeros((len(spectra), len(self.talkers), *spectra.shape[2:]), np.float32)
        add_projections(outputs, spectra, rows, self._weights)
        clarity = self._clarity(outputs, masks)
        # Turns down the bins that other talkers own, but not the room's: that would only distort a lone talker.
        outputs *= np.sqrt(np.maximum(masks[:, :-1] + masks[:, -1:], LEAST_GAIN**2))[:, :, None]
        return to_complex(outputs).swapaxes(0, 1), clarity

    def _clarity(self, outputs: Planes, masks: Floats) -> Floats:
        """From each beam's power over its residue: the talker's own part, against the whole and their loudest."""
        whole, scale = plane_power(outputs[..., SPEECH_BAND]), EMPHASIS / self._residue[:, SPEECH_BAND]
        own = np.concatenate([self._loudest, whole * masks[:, :-1, SPEECH_BAND]])
        contrast = np.vecdot(own, scale)
        self._loudest = np.take_along_axis(own, contrast.argmax(axis=0)[None, :, None], axis=0)
        least = np.maximum(LEAST_CONTRAST, RANGE * contrast.max(axis=0))
        return np.asarray(contrast[1:] / np.maximum(LEAST_SHARE * np.vecdot(whole, scale), least))
