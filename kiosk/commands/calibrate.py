"""`kiosk calibrate`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.chosen_site import SiteOption, chosen_site
from kiosk.commands.options import (
    DEFAULT_DATA,
    ArrayOption,
    DataOption,
    JsonOption,
    MicrophoneOption,
    SpeakerOption,
)
from kiosk.errors import KioskError
from kiosk.output import results

USUAL_SPOTS = ("0.5,0", "1,0", "2,0", "1,45", "1,-45")
NOTABLE_TURN = 10  # degrees; a loudspeaker placed by eye is off by less

AtOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="METRES,DEGREES[,FILE]",
        show_default=" ".join(USUAL_SPOTS),
        help="Where the loudspeaker stands; repeat for each spot. With FILE, a recording of the sweep made there.",
    ),
]
SpeechOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", show_default="the kiosk's voice", help="Clean speech to fit the models on."),
]
SweepOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Only write the sweep, to play it elsewhere.")]


def calibrate(
    at: AtOption = None,
    array: ArrayOption = None,
    site: SiteOption = None,
    data: DataOption = DEFAULT_DATA,
    microphone: MicrophoneOption = None,
    speaker: SpeakerOption = None,
    speech: SpeechOption = None,
    save_sweep: SweepOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play a sweep from a few spots, check the array's wiring, and measure the room."""
    from audition.archive import save_record
    from audition.array.calibration import calibrate as fit
    from audition.array.geometry import Geometry, turn
    from audition.array.gomez.room_model import FILE_NAME
    from audition.array.pictures import draw_calibration
    from dialogue.site import load_site
    from kiosk.microphones import resolve
    from kiosk.settings import load_settings
    from kiosk.sweeps import clean_speech, measure, read_spots, write_sweep

    if save_sweep:
        return write_sweep(save_sweep)
    loaded, saved = load_site(chosen_site(site, data)), load_settings(data)
    microphones = resolve(array or saved.array, loaded)
    microphone, speaker = microphone or saved.microphone, speaker or saved.speaker
    if (layout := microphones.layout) is None or len(layout.mics) < 2:
        raise KioskError("calibration takes two or more microphones: name their array with --array")
    spots, angle = read_spots(at or USUAL_SPOTS), microphones.settings.mounting_angle
    voice = clean_speech(speech, loaded)
    data.mkdir(parents=True, exist_ok=True)
    with results(as_json) as show:
        found = fit(Geometry(layout.mics, angle), measure(spots, layout, microphone, speaker), voice)
        wiring, channels, picture = found.wiring, layout.microphone_channels, data / "calibration.png"
        save_record(data / FILE_NAME, found.room)
        draw_calibration(picture, found, channels)
        dead, order = [channels[i] for i in wiring.dead], [channels[i] for i in wiring.order]
        swapped = sorted(channel for channel, listed in zip(order, channels, strict=True) if channel != listed)
        true_angle = round(float(turn(0, angle + wiring.turned)))
        lines = [f"The reverberation time is {found.room.rt60:.2f} s."]
        if dead:
            lines.append(f"Dead channels: {', '.join(map(str, dead))}.")
        if swapped:
            mended = layout.model_copy(update={"channels": tuple(order)})
            (data / "array.json").write_text(mended.model_dump_json(exclude_defaults=True) + "\n")
            lines.append(f"Swapped channels: {', '.join(map(str, swapped))}; use --array {data / 'array.json'}.")
        if not wiring.fits:
            lines.append("The arrivals do not fit the array file: check its positions, and the loudspeaker's spots.")
        elif abs(wiring.turned) > NOTABLE_TURN:
            lines.append(f"The array is turned: set mounting_angle = {true_angle} under [array] in site.toml.")
        lines += ["The wiring and the mounting angle are right."] * (len(lines) == 1) + [f"See {picture}"]
        fields = {"rt60": found.room.rt60, "dead": dead, "swapped": swapped, "channels": order, "fits": wiring.fits}
        show(fields | {"mounting_angle": true_angle, "picture": picture}, " ".join(lines))
    return None
