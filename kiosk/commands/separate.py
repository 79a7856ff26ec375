"""`kiosk separate`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.chosen_site import SiteOption, chosen_site
from kiosk.commands.options import DEFAULT_DATA, ArrayOption, DataOption, JsonOption, PipelineOption
from kiosk.errors import KioskError
from kiosk.output import results

OutOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", show_default="FILE's name with -talkers", help="A new folder for the results."),
]


def separate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording of all the array's channels.")],
    out: OutOption = None,
    array: ArrayOption = None,
    pipeline: PipelineOption = None,
    site: SiteOption = None,
    data: DataOption = DEFAULT_DATA,
    as_json: JsonOption = False,
) -> None:
    """Write one recording for each talker, in step with the original, and a picture of their directions."""
    from dialogue.site import load_site
    from kiosk.microphones import resolve
    from kiosk.settings import load_settings

    microphones = resolve(array or load_settings(data).array, load_site(chosen_site(site, data)), pipeline)
    if microphones.layout is None or len(microphones.layout.mics) < 2:
        raise KioskError("separating talkers takes two or more microphones: name their array with --array")
    microphones.check_recording(str(file))
    out = out or Path(f"{file.stem}-talkers")
    if out.exists() and any(out.iterdir()):
        raise KioskError(f"{out} already holds files; choose another folder with --out")

    import numpy as np
    import soundfile

    from audition.array.pictures import draw_directions
    from audition.array.spells import spells
    from audition.recordings import open_recording, read_blocks
    from audition.units import HOP, RATE

    front_end = microphones.stream("replay", str(file), data).front_end
    out.mkdir(parents=True, exist_ok=True)
    heard: dict[int, list[tuple[float, float]]] = {}
    for spell in spells(front_end, (microphones.split(block, str(file))[0] for block in read_blocks(file))):
        path = out / f"talker-{spell.talker}.wav"
        if not path.exists():
            soundfile.write(path, [], RATE)
        with soundfile.SoundFile(path, "r+") as recording:
            for position in range(recording.seek(0, soundfile.SEEK_END), spell.start, RATE):
                recording.write(np.zeros(min(RATE, spell.start - position)))
            recording.write(spell.signal.clip(-1, 1))
        heard.setdefault(spell.talker, []).extend((at / RATE, np.nan if a is None else a) for at, a in spell.heard)
    with open_recording(file) as original:
        draw_directions(out / "directions.png", dict(sorted(heard.items())), original.frames / original.samplerate)
    with results(as_json) as show:
        for talker, points in sorted(heard.items()):
            path, seconds, last = out / f"talker-{talker}.wav", len(points) * HOP / RATE, points[-1][1]
            azimuth = None if np.isnan(last) else round(last)
            fields = {"talker": talker, "file": path, "azimuth": azimuth, "start": points[0][0], "end": points[-1][0]}
            show(fields, f"{path}: {seconds:.1f} s of sound" + ("" if azimuth is None else f" at {azimuth} degrees"))
        print(f"{len(heard) or 'No'} talker{'' if len(heard) == 1 else 's'}; see {out / 'directions.png'}")
