"""`kiosk import`"""

import functools
import getpass
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, DataOption, JsonOption
from kiosk.output import results, warn
from kiosk.paths import cache, models_folder

if TYPE_CHECKING:
    from audition.sound_judge import SoundJudge
    from kiosk.importing import Judge


def import_(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="CSV or XLSX: path, label and optionally transcript.")],
    data: DataOption = DEFAULT_DATA,
    author: Annotated[str | None, typer.Option(help="Who made the labels. Default: the user's login.")] = None,
    scores: Annotated[bool, typer.Option(help="Log the rejector's verdict on each too, for the report.")] = True,
    as_json: JsonOption = False,
) -> None:
    """Add labelled recordings to the log. Those that are there already are passed over."""
    from kiosk.importing import add_recordings, read_recordings
    from logs_db.database import Database

    database = Database(data)
    recordings = read_recordings(table, database)
    counts = Counter({"added": 0, "relabelled": 0, "known": 0})
    with results(as_json) as show:
        stored = add_recordings(database, recordings, author or getpass.getuser(), _judge(data) if scores else None)
        counts.update(outcome for _, outcome in stored)
        sentence = "Added {added} recordings and relabelled {relabelled}; {known} were in the log already."
        show({**counts, "summary": sentence.format_map(counts)}, sentence.format_map(counts))


def _judge(data: Path) -> Judge:
    """Loads the models when the first new recording comes."""

    @functools.cache
    def loaded() -> tuple[SoundJudge, str]:
        from audition.models import load_models
        from audition.neural.loading import load_second_pass
        from audition.sound_judge import SoundJudge

        models = load_models(models_folder(data))
        return SoundJudge(models, load_second_pass(cache(), warn)), models.version

    return lambda signal: (loaded()[0].classify(signal), loaded()[1])
