"""What calibration needs from the outside: the spots, the sweep as heard from each, and some clean speech."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
import soxr

from audition.array.gomez.room_model import Spot
from audition.array.layout import ArrayLayout
from audition.array.sweep import TAIL, impulse_responses, sweep
from audition.recordings import open_recording, read_blocks, read_mono
from audition.units import RATE, Channels, Signal
from dialogue.site import Site
from kiosk.errors import KioskError
from kiosk.output import warn
from kiosk.paths import cache
from kiosk.sound.devices import Device, find_device
from kiosk.voice.voice import Voice

MOST_SPOTS = 24
NEAREST_METRES, FURTHEST_METRES = 0.2, 20
LONGEST_RECORDING_SECONDS = 60
SHORTEST_SPEECH_SECONDS, LONGEST_SPEECH_SECONDS = 10, 40
SENTENCES = (
    "Good morning, and welcome. The library is on the first floor, just past the stairs.",
    "Could I have two cups of tea, a cheese sandwich and a slice of chocolate cake?",
    "The swimming pool closes at half past six on Thursdays.",
    "Which bus goes to the station, and how much is a ticket for a child?",
    "Thank you very much. Please take your number and wait by the yellow counter.",
)


def read_spots(texts: Iterable[str]) -> dict[Spot, Path | None]:
    spots: dict[Spot, Path | None] = {}
    for text in texts:
        parts = text.split(",", 2)
        try:
            metres, azimuth = map(float, parts[:2])
        except ValueError as error:
            raise KioskError(f"--at {text}: give metres and degrees, such as 1.5,-45") from error
        if not (NEAREST_METRES <= metres <= FURTHEST_METRES and abs(azimuth) <= 360):
            raise KioskError(f"--at {text}: give {NEAREST_METRES} to {FURTHEST_METRES} metres and -360 to 360 degrees")
        if (spot := Spot(metres, azimuth)) in spots:
            raise KioskError(f"--at {text}: this spot is given twice")
        spots[spot] = Path(parts[2]).expanduser() if parts[2:] else None
    if len(spots) > MOST_SPOTS:
        raise KioskError(f"{len(spots)} spots are more than the limit of {MOST_SPOTS}")
    return spots


def write_sweep(path: Path) -> None:
    with path.open("xb") as file:
        soundfile.write(file, np.pad(sweep(), (RATE // 2, TAIL)), RATE, format="WAV")


def clean_speech(path: Path | None, site: Site) -> Signal:
    if path:
        speech = read_mono(path)
    else:
        voice = Voice(site, cache(), warn)
        clips = [voice.render(sentence).result() for sentence in SENTENCES]
        voice.close()
        speech = np.concatenate([np.zeros(0), *(soxr.resample(c.signal, c.rate, RATE) for c in clips if c)])
    if len(speech) < SHORTEST_SPEECH_SECONDS * RATE or not speech[: LONGEST_SPEECH_SECONDS * RATE].any():
        source = path or "the kiosk's voice"
        raise KioskError(
            f"{source} gave less than {SHORTEST_SPEECH_SECONDS} s of speech; name a recording with --speech"
        )
    return speech[: LONGEST_SPEECH_SECONDS * RATE].astype(np.float32)


def measure(
    spots: dict[Spot, Path | None], layout: ArrayLayout, microphone: str | None, speaker: str | None
) -> dict[Spot, Channels]:
    """The responses at each spot: from its recording, or else live."""
    responses = {}
    for spot, path in spots.items():
        if path:
            source, recording = str(path), _read(path)
        else:
            devices = find_device(microphone, "input"), find_device(speaker, "output")
            source = f'the microphone "{devices[0].name}"'
            layout.check_channels(min(devices[0].channels, layout.channel_count), source)
            _ask_for(spot)
            recording = _play_and_record(*devices, layout.channel_count)
        responses[spot] = impulse_responses(layout.split(recording, source)[0], source)
    return responses


def _read(path: Path) -> Channels:
    with open_recording(path) as recording:
        if not 0 < recording.frames <= LONGEST_RECORDING_SECONDS * recording.samplerate:
            raise KioskError(f"{path}: a recording of the sweep must hold sound, at most {LONGEST_RECORDING_SECONDS} s")
    return np.concatenate(list(read_blocks(path, LONGEST_RECORDING_SECONDS)))


def _ask_for(spot: Spot) -> None:
    side = "right" if spot.azimuth > 0 else "left"
    where = (
        f"{abs(spot.azimuth):g} degrees to the {side} as you face the screen" if spot.azimuth else "straight in front"
    )
    try:
        input(f"Put the loudspeaker level with the array, {spot.metres:g} m away, {where}, and press Enter. ")
    except EOFError as error:
        raise KioskError("nobody is there to place the loudspeaker; give recordings with --at") from error


def _play_and_record(microphone: Device, speaker: Device, channels: int) -> Channels:
    import sounddevice

    signal = np.pad(sweep(), (RATE // 2, 0))
    try:
        with sounddevice.InputStream(
            microphone.rate, device=microphone.index, channels=channels, latency=0.2
        ) as stream:
            sounddevice.play(soxr.resample(signal, RATE, speaker.rate), speaker.rate, device=speaker.index, latency=0.2)
            recording, overflowed = stream.read((len(signal) + TAIL + RATE) * microphone.rate // RATE)
            sounddevice.stop()
    except sounddevice.PortAudioError as error:
        raise KioskError(f"the sweep could not be played and recorded; is the kiosk running? ({error})") from error
    if overflowed:
        raise KioskError("some of the sweep was lost while recording; close other programs and try again")
    return np.asarray(soxr.resample(recording, microphone.rate, RATE))
