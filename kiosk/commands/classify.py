"""`kiosk classify`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, DataOption, Features, FeaturesOption, JsonOption
from kiosk.output import results, warn
from kiosk.paths import cache, models_folder


def classify(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Recordings; each is one input.")],
    data: DataOption = DEFAULT_DATA,
    features: FeaturesOption = Features.AUTO,
    as_json: JsonOption = False,
) -> None:
    """Say whether each recording is an adult, a child, laughter, coughing or noise."""
    from audition.models import load_models
    from audition.neural.loading import load_second_pass
    from audition.recordings import check_length, read_mono
    from audition.sound_judge import LONGEST, SoundJudge

    for file in files:
        check_length(Path(file), LONGEST)
    with results(as_json) as show:
        second_pass = load_second_pass(cache(), warn) if features is Features.AUTO else None
        judge = SoundJudge(load_models(models_folder(data)), second_pass, features.value)
        for file in files:
            verdict = judge.classify(read_mono(Path(file), LONGEST))
            outcome = "accepted" if verdict.accepted else "rejected"
            show({"file": file} | vars(verdict), f"{file}: {verdict.sound}, {outcome} ({verdict.speech_score:+.1f})")
