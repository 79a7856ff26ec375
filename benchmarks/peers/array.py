"""The array's front end beside pyroomacoustics and nara_wpe, on the same scenes.

CPU is seconds per second of audio, transforms included, imports not. The peers get every advantage: they see the whole
scene at once, are told how many talk, and their outputs are matched to the talkers by the truth. Ours streams, and is
told nothing.
"""

import time
from collections import defaultdict
from dataclasses import astuple
from functools import partial
from itertools import islice

import numpy as np
from scipy.linalg import solve_toeplitz
from scipy.signal import correlate

from audition.array.array_front_end import STEP
from audition.array.beams import FINE, FREQUENCIES
from audition.array.front_end import build_front_end
from audition.array.geometry import Geometry, turn
from audition.array.hindsight import wpe_for
from audition.array.planes import to_complex, to_planes
from audition.array.spells import spells
from audition.array.stft import Framing
from audition.array.tracker import Tracker
from audition.array.votes import VoteLocaliser
from benchmarks.array_scenes import ArrayStudio
from benchmarks.peers.environment import borrow
from benchmarks.scenes import RATE, report

BLOCK = RATE // 50
SIZE, HOP = 1024, 256
SHORT = 512  # the frame for locating


def contest(name, takes, entrants, score):
    """Each entrant is a function of a take. `score` turns its result into lists of figures, which are averaged."""
    figures, cpu, seconds = defaultdict(lambda: defaultdict(list)), defaultdict(float), 0
    for take in takes:
        for who, entrant in entrants.items():
            if not seconds:
                entrant(take)  # compiles and fills caches
            began = time.process_time()
            result = entrant(take)
            cpu[who] += time.process_time() - began
            for figure, values in score(take, result).items():
                figures[who][figure].extend(values)
        seconds += len(take.scene) / RATE
    for who in entrants:
        for figure, values in figures[who].items():
            report(f"{name}.{who}.{figure}", np.mean(values))
        report(f"{name}.{who}.cpu", cpu[who] / seconds)


def _spectra(scene, size=SIZE, hop=HOP):
    """(frame, bin, microphone)."""
    return Framing(size, hop).analyse(np.pad(scene, ((0, size), (0, 0))))


def _signals(spectra):
    return [Framing(SIZE, HOP).synthesise(channel.T) for channel in spectra.T]


def our_directions(layout, take):
    localiser, tracker, tracks = VoteLocaliser(Geometry(layout.mics)), Tracker(), []
    for start in range(0, len(take.scene) - STEP, STEP):
        tracks = tracker.update(localiser.push(take.scene[start : start + STEP], start), start + STEP)
    return [track.azimuth for track in tracks]


def their_directions(method, layout, take):
    from pyroomacoustics import doa

    finder = doa.algorithms[method](np.array(layout.mics).T[:2], RATE, SHORT, num_src=len(take.rows), n_grid=180)
    finder.locate_sources(_spectra(take.scene, SHORT, SHORT // 2).T, freq_range=[800, 5000])
    return np.degrees(finder.azimuth_recon)


def score_directions(take, found):
    near = np.abs(turn(take.azimuths[:, None], found)) <= min(8, np.diff(take.azimuths).min() / 2)
    return {"found": 100 * near.any(axis=1), "ghosts": 100 * ~near.any(axis=0)}


def localisation(studio):
    """Three at once: talkers found within 8 degrees or half their spacing, and directions that are nobody's."""
    studio = ArrayStudio(*astuple(studio))
    entrants = {"ours": partial(our_directions, studio.layout)}
    entrants |= {name: partial(their_directions, name, studio.layout) for name in ("NormMUSIC", "MUSIC", "SRP")}
    for name in ("20", "measured45"):
        contest(f"localisation.{name}", studio.trios(name), entrants, score_directions)


def our_voices(layout, take):
    """The whole front end, fed as the kiosk feeds it: locating, the live streams, and each separated again."""
    voices = defaultdict(lambda: np.zeros(len(take.scene)))
    for spell in spells(build_front_end(layout), np.split(take.scene, range(BLOCK, len(take.scene), BLOCK))):
        voices[spell.talker][spell.start :][: len(spell.signal)] = spell.signal
    return list(voices.values())


def auxiva(take):
    from pyroomacoustics import bss

    return _signals(bss.auxiva(_spectra(take.scene.astype(float)), n_src=len(take.rows)))


def one_microphone(take):
    return [take.scene[:, 0]]


def score_voices(take, outputs):
    """For each talker, the output that has most of them."""
    from pystoi import stoi

    outputs = [output[: len(take.scene)] for output in outputs] or [np.zeros(len(take.scene))]
    best = [max((_sdr(voice, output), n) for n, output in enumerate(outputs)) for voice in take.voices.T]
    return {
        "sdr": [sdr for sdr, _ in best],
        "stoi": [stoi(voice, outputs[n], RATE) for voice, (_, n) in zip(take.voices.T, best, strict=True)],
    }


def _sdr(voice, output, taps=512, early=32):
    """BSS Eval's: decibels of what a filter of 32 ms can make of the dry voice, over the rest."""
    own = correlate(voice, voice)[len(voice) - 1 :][:taps]
    cross = correlate(output, voice)[len(voice) - 1 - early :][:taps]
    own[0] *= 1 + 1e-9
    explained = cross @ solve_toeplitz(own, cross)
    return 10 * np.log10((explained + 1e-12) / (output @ output - explained + 1e-9))


def separation(studio):
    """Three at once: SDR and STOI of each against the dry voice, beside pyroomacoustics' AuxIVA."""
    borrow("pystoi")
    studio = ArrayStudio(*astuple(studio))
    entrants = {"ours": partial(our_voices, studio.layout), "AuxIVA": auxiva, "microphone": one_microphone}
    for name in ("30", "measured45"):
        contest(f"separation.{name}", studio.trios(name), entrants, score_voices)


def our_wpe(take):
    planes = to_planes(_spectra(take.scene, FINE.size, FINE.hop)[:, : len(FREQUENCIES)].mT)
    wpe_for(take.scene.shape[1]).dry(planes)
    return [FINE.synthesise(to_complex(planes[:, 0]))]


def their_wpe(take, **settings):
    from nara_wpe.wpe import wpe

    return _signals(wpe(_spectra(take.scene).transpose(1, 2, 0), **settings).transpose(2, 0, 1)[..., :1])


def dereverberation(studio):
    """One talker across a live room, ambience 20 dB down: our WPE alone, the whole front end, and nara_wpe."""
    borrow("pystoi", "nara_wpe")
    studio = ArrayStudio(*astuple(studio))
    entrants = {
        "ours": partial(our_voices, studio.layout),
        "ours-wpe": our_wpe,
        "nara_wpe": their_wpe,
        "nara_wpe-short": partial(their_wpe, taps=4, delay=2, iterations=1),
        "microphone": one_microphone,
    }
    for name in ("medium", "rt640"):
        takes = islice(studio.lone_talkers(name, snr=20), max(studio.count // 3, 1))
        contest(f"dereverberation.{name}", takes, entrants, score_voices)


SUITES = (localisation, separation, dereverberation)
